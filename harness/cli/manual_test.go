package cli_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"earmark/experiments"
	"earmark/harness/cli"
	"earmark/harness/experiment"
	"earmark/harness/setting"
)

var update = flag.Bool("update", false, "rewrite the generated parts of the manual")

const root = "../.."

func schema(t *testing.T) []byte {
	t.Helper()
	var out bytes.Buffer
	if status := cli.Run(t.Context(), []string{"schema"}, &out, &out); status != 0 {
		t.Fatal(out.String())
	}
	return out.Bytes()
}

func TestGeneratedPagesAreUpToDate(t *testing.T) {
	const preface = "# Settings\n\nEvery key of an experiment file, generated from its declaration. " +
		"[Experiments](experiments.md) says how they combine.\n" +
		"A time has a unit, as in `500ms`; a number may be a percentage; one value stands for a list of one.\n"
	for name, want := range map[string][]byte{
		"experiment.schema.json": schema(t),
		"settings.md":            []byte(preface + setting.Reference[experiment.File]()),
	} {
		path := filepath.Join(root, "docs", name)
		if *update {
			must(t, os.WriteFile(path, want, 0o666))
		}
		if got, _ := os.ReadFile(path); !bytes.Equal(got, want) {
			t.Errorf("docs/%s is out of date: go test ./harness/cli -run Generated -update", name)
		}
	}
}

func TestTheSchemaJudgesAsEarmarkDoes(t *testing.T) {
	var parsed jsonschema.Schema
	must(t, json.Unmarshal(schema(t), &parsed))
	resolved, err := parsed.Resolve(nil)
	must(t, err)
	validate := func(text []byte) error {
		node, _ := setting.Parse(text, setting.Source{})
		asJSON, _ := json.Marshal(node)
		var instance map[string]any
		must(t, json.Unmarshal(asJSON, &instance))
		return resolved.Validate(instance)
	}
	for _, name := range experiments.Names() {
		if text, _ := experiments.Read(name); validate(text) != nil {
			t.Errorf("%s: %v", name, validate(text))
		}
	}
	for _, wrong := range []string{
		"protocl: {}", "protocol: {test_share: 0.5}", "system: {classifier: {type: knn, mixtures: 2}}",
		"system: {classifier: {type: hmm, mixtures: 2.5}}", "system: {fuse: {a: {features: {preset: hkt}}}}",
	} {
		if validate([]byte(wrong)) == nil {
			t.Errorf("the schema admits %s", wrong)
		}
	}
}

var (
	codeBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```")
	link      = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInSlug = regexp.MustCompile(`[^\w -]`)
)

// checkLinks finds the file of each link on a page, and the heading that its anchor names.
func checkLinks(t *testing.T, page, text string) {
	t.Helper()
	for _, match := range link.FindAllStringSubmatch(text, -1) {
		file, anchor := cmp.Or(match[1], filepath.Base(page)), match[2]
		path := filepath.Join(filepath.Dir(page), file)
		_, err := os.Stat(path)
		must(t, err)
		target, _ := os.ReadFile(path) // a folder has no headings
		isNamed := func(title []string) bool {
			return anchor == strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-")
		}
		if anchor != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(string(target), -1), isNamed) {
			t.Errorf("%s has no heading #%s", file, anchor)
		}
	}
}

// TestTheManual runs each page's sh blocks in order in an empty folder, and each yaml block. An output block
// quotes what the block before it printed. The commands of a text block need a download, a cluster, a microphone
// or minutes; they are only checked.
func TestTheManual(t *testing.T) {
	if runtime.GOOS == "windows" || testing.Short() {
		t.Skip("needs sh, and some time")
	}
	t.Parallel()
	pages, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	for _, page := range append(pages, filepath.Join(root, "README.md"), filepath.Join(root, "CHANGELOG.md")) {
		t.Run(strings.TrimPrefix(page, root+"/"), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(page)
			must(t, err)
			checkLinks(t, page, string(text))
			dir, printed := t.TempDir(), ""
			for _, block := range codeBlock.FindAllStringSubmatch(string(text), -1) {
				if block[1] == "output" {
					checkQuoted(t, block[2], printed)
				}
				printed = tryBlock(t, dir, block[1], block[2])
			}
		})
	}
}

var (
	namedFile   = regexp.MustCompile(`^# (\S+\.yaml)\n`)
	textCommand = regexp.MustCompile(`(?m)^earmark [^#|>&\n]*`)
)

func checkQuoted(t *testing.T, quoted, printed string) {
	t.Helper()
	for line := range strings.Lines(quoted) {
		if !strings.Contains(printed, strings.TrimSpace(line)) {
			t.Errorf("%sis not in\n%s", line, printed)
		}
	}
}

func tryBlock(t *testing.T, dir, language, code string) (printed string) {
	t.Helper()
	shell := func(script string) {
		output, err := command(dir, "sh", "-ec", script).CombinedOutput()
		if err != nil {
			t.Errorf("%s\n%v\n%s", script, err, output)
		}
		printed += string(output)
	}
	switch name := namedFile.FindStringSubmatch(code); {
	case language == "yaml" && name != nil: // a later command runs it
		must(t, os.WriteFile(filepath.Join(dir, name[1]), []byte(code), 0o666))
	case language == "yaml":
		tryExperiment(t, code)
	case language == "sh": // the go tool's own commands are what CI runs
		code = strings.ReplaceAll(code, "go run ./harness/cmd/earmark", "earmark")
		shell(regexp.MustCompile(`(?m)^(go |export PATH=).*`).ReplaceAllString(code, ""))
	case language == "text":
		for _, line := range textCommand.FindAllString(strings.ReplaceAll(code, "\\\n", ""), -1) {
			shell(strings.Replace(line+" -- ", " -- ", " --help -- ", 1))
		}
	case language == "go":
		example, _ := os.ReadFile(filepath.Join(root, "harness/example/main.go"))
		if !strings.Contains(string(example), code) {
			t.Errorf("not in the example:\n%s", code)
		}
	}
	return printed
}

// tryExperiment completes a fragment and checks it, then runs it on a little simulated data.
func tryExperiment(t *testing.T, code string) {
	t.Helper()
	for section, filler := range map[string]string{
		"dataset": "{simulate: skull}",
		"system":  "{features: {preset: skullconduct}, classifier: {type: knn}}",
	} {
		if !strings.Contains("\n"+code, "\n"+section+":") {
			code += section + ": " + filler + "\n"
		}
	}
	e, err := experiment.Parse("example", []byte(code), setting.Source{Name: "example"}, experiment.Overrides{})
	if err != nil {
		t.Fatalf("%s\n%v", code, err)
	}
	dir, setup := t.TempDir(), e.Points[0].Setup
	must(t, os.WriteFile(filepath.Join(dir, "example.yaml"), []byte(code), 0o666))
	kind := cmp.Or(setup.Dataset.Simulate, "keystroke")
	if strings.Contains(code, "files:") {
		return // the features are the reader's own
	}
	args := []string{"run", "example.yaml", "--no-report", "--no-cache", "--set",
		fmt.Sprintf("dataset={simulate: %s, users: %d}", kind, max(2, 4*setup.Protocol.UserFolds))}
	if setup.System.Parts()[0].ReadsAudio() && !strings.Contains(code, "length") {
		args = append(args, "--set", "audio.length=1s")
	}
	if output, err := command(dir, "earmark", args...).CombinedOutput(); err != nil {
		t.Errorf("%s\n%v\n%s", code, err, output)
	}
}
