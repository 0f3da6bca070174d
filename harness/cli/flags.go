package cli

import (
	"strings"

	"earmark/harness/setting"
)

// fromFlags checks flags that stand for settings as an experiment's would be. Each is a
// dotted KEY=VALUE, with the value in YAML.
func fromFlags[T any](assignments ...string) (*T, error) {
	var decoder setting.Decoder
	at := setting.Position{Source: setting.Source{Name: "earmark"}}
	root := &setting.Node{Position: at}
	for _, assignment := range assignments {
		key, text, _ := strings.Cut(assignment, "=")
		value, problems := setting.ParseFlag(text, at.Source)
		decoder.Problems = append(decoder.Problems, problems...)
		if value != nil {
			root = root.With(strings.Split(key, "."), value, at)
		}
	}
	settings := setting.Decode[T](&decoder, root, "")
	return settings, decoder.Err()
}
