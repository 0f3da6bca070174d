package experiment

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"earmark/experiments"
	"earmark/harness/internal/store"
	"earmark/harness/setting"
)

// Overrides are changes from the command line. Their paths start from the working folder.
type Overrides struct {
	Set  []string // KEY=VALUE
	Data string

	// OnlyRecord reads the record section and the title alone, as the rest need not be written yet.
	OnlyRecord bool
}

// Load reads and checks a file, a run.json or a shipped experiment. Mistakes in it
// come as [setting.Problems].
func Load(nameOrPath string, overrides Overrides) (*Experiment, error) {
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(nameOrPath)
	isFile := err == nil && !info.IsDir()
	if text, shipped := experiments.Read(nameOrPath); shipped && !isFile {
		return Parse(nameOrPath, text, setting.Source{Name: nameOrPath + ".yaml", Dir: here}, overrides)
	}
	path, err := filepath.Abs(nameOrPath)
	if err != nil {
		return nil, err
	}
	source := setting.Source{Name: nameOrPath, Dir: filepath.Dir(path)}
	if isFile && filepath.Base(path) == store.RecordName {
		return repeat(source, overrides)
	}
	text, err := readAtMost(nameOrPath, setting.MaxBytes+1)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		local, _ := filepath.Glob("*.y*ml")
		suggestion := setting.Suggest(nameOrPath, append(local, experiments.Names()...))
		return nil, problem(source, "no such file, and no shipped experiment of that name; "+suggestion)
	case info != nil && info.IsDir():
		return nil, problem(source,
			"is a folder, not an experiment file; \"earmark init\" writes one for a folder of recordings")
	case err != nil:
		return nil, err
	}
	name := filepath.Base(path)
	name = strings.Trim(strings.TrimSuffix(name, filepath.Ext(name)), ".")
	return Parse(cmp.Or(name, "experiment"), text, source, overrides)
}

func problem(source setting.Source, message string) error {
	return setting.Problems{{Position: setting.Position{Source: source}, Message: message}}
}

func readAtMost(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, limit))
}

func repeat(source setting.Source, overrides Overrides) (*Experiment, error) {
	record, err := store.ReadRecord(source.Name)
	if err != nil {
		return nil, problem(source, err.Error())
	}
	if record.Experiment == nil || !filepath.IsLocal(record.Name) {
		return nil, problem(source, "holds no experiment to repeat")
	}
	e, err := Parse(record.Name, record.Experiment, source, overrides)
	if err == nil {
		e.Repeats, e.RepeatsFormat = record.Data, record.Format
		if record.Kernels == nil { // earmark report has rewritten a record of format 1
			e.RepeatsFormat = 1
		}
	}
	return e, err
}

// Parse checks an experiment's YAML.
func Parse(name string, text []byte, source setting.Source, overrides Overrides) (*Experiment, error) {
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	typed, problems := setting.Parse(text, source)
	if typed == nil {
		return nil, problems.Err()
	}
	if typed.Kind != setting.Mapping {
		const message = "expected an experiment, with the keys dataset and system"
		return nil, setting.Problems{{Position: typed.Position, Message: message}}
	}
	c := checker{Decoder: setting.Decoder{Problems: problems}, typed: typed, root: typed}
	for _, assignment := range overrides.Set {
		c.set(assignment, here)
	}
	if overrides.Data != "" {
		c.moveData(overrides.Data, here)
	}
	if overrides.OnlyRecord {
		return c.onlyRecord(name)
	}
	e := c.experiment()
	e.Name, e.Title = name, cmp.Or(e.Title, name)
	if err := c.Err(); err != nil {
		return nil, err
	}
	e.Resolved = c.resolved()
	return e, nil
}

// resolved is the experiment with absolute paths, so that it runs from anywhere. A swept path keeps its name.
func (c *checker) resolved() *setting.Node {
	root := c.root.Rewrite(func(scalar *setting.Node) string {
		return cmp.Or(filepath.ToSlash(c.Paths[scalar]), scalar.Text)
	})
	typed := axesOf(c.root)
	for i, a := range axesOf(root) {
		a.names = typed[i].names
		root = root.With([]string{"sweep", a.key.Text}, a.node(), a.key.Position)
	}
	return root
}

// checker gathers every mistake of one experiment.
type checker struct {
	setting.Decoder
	typed *setting.Node // the file
	root  *setting.Node // the file with the overrides
}

func (c *checker) experiment() *Experiment {
	study, setup := &setting.Node{Kind: setting.Mapping, Position: c.root.Position}, c.root
	for i, key := range c.root.Keys {
		if setting.Has[Study](key.Text) {
			study = study.With([]string{key.Text}, c.root.Values[i], key.Position)
		} else if !setting.Has[Setup](key.Text) {
			c.Add(key.Position, "unknown key %q; %s", key.Text, setting.Suggest(key.Text, setting.Keys[File]()))
		}
		if !setting.Has[Setup](key.Text) {
			setup = setup.With([]string{key.Text}, nil, key.Position)
		}
	}
	e := &Experiment{Study: *setting.Decode[Study](&c.Decoder, study, "")}
	axes := c.axes(c.root)
	for _, axis := range axes {
		e.Keys = append(e.Keys, axis.key.Text)
	}
	c.checkReferences(e, axes)
	e.Points = c.points(setup, axes, e)
	c.checkFigures(e)
	return e
}

// ReadPlot reads the settings of figures from KEY=VALUE pairs, for results that come from no experiment.
func ReadPlot(set []string) (Plot, error) {
	c := checker{root: &setting.Node{Kind: setting.Mapping}}
	for _, assignment := range set {
		c.set(assignment, "")
	}
	type onlyPlot struct {
		Plot Plot `key:"plot"`
	}
	return setting.Decode[onlyPlot](&c.Decoder, c.root, "").Plot, c.Err()
}
