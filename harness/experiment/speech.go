package experiment

import (
	"os"
	"path/filepath"

	"earmark/datasets"
	"earmark/harness/audio"
	"earmark/harness/setting"
)

// findSpeech gives each noise of speech the folder of fsdd: where earmark fetch puts it, or else beside
// the experiment's own data. Where there is none, the noise says so when it is needed.
func (s *Setup) findSpeech() {
	speech := datasets.Entry{Name: "fsdd"}
	folders := []string{speech.Dir()}
	if s.Dataset.Path != "" {
		folders = append(folders, filepath.Join(string(s.Dataset.Path), "..", speech.Name))
	}
	setting.Each(s, func(noise *audio.Noise) {
		for _, folder := range folders {
			if _, err := os.Stat(folder); err == nil && noise.Type == "speech" && noise.File == "" {
				noise.File = setting.Path(folder)
			}
		}
	})
}
