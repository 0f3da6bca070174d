package pipeline

import (
	"fmt"
	"slices"

	"earmark/harness/audio"
	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/data/keylog"
	"earmark/harness/internal/data/source"
)

// Presentation is what a model gives one answer for: an input of each kind that its parts read.
type Presentation []Input

var kindNames = map[InputKind]string{
	Audio: "recordings", Files: "feature files", Table: "rows of a .csv table", Keys: "takes of a key log",
}

// Present sorts files by kind, and pairs the n-th inputs of all kinds. Each row of a table counts as one.
func (m *Model) Present(files []string) ([]Presentation, error) {
	inputs := map[InputKind][]Input{}
	for _, file := range files {
		kind := m.kindOf(file)
		if kind != Audio && audio.HasSoundName(file) {
			return nil, fmt.Errorf("%s is a recording, but this model takes %s", file, kindNames[kind])
		}
		more, err := m.partFor(kind).inputs(file)
		if err != nil {
			return nil, err
		}
		inputs[kind] = append(inputs[kind], more...)
	}
	source.ReadTogether(slice.Map(inputs[Audio], func(in Input) dataset.Take { return *in.Take }))
	kinds := slice.Distinct(slice.Map(m.Readers(), func(p ModelPart) InputKind { return p.Input }))
	presentations := make([]Presentation, len(inputs[kinds[0]]))
	for _, kind := range kinds {
		if len(inputs[kind]) != len(presentations) {
			return nil, fmt.Errorf("this model pairs %s with %s, but got %d and %d",
				kindNames[kinds[0]], kindNames[kind], len(presentations), len(inputs[kind]))
		}
		for i, in := range inputs[kind] {
			presentations[i] = append(presentations[i], in)
		}
	}
	return presentations, nil
}

// partFor returns the first part that reads that kind of input, or nil.
func (m *Model) partFor(kind InputKind) *ModelPart {
	parts := m.Readers()
	if i := slices.IndexFunc(parts, func(p ModelPart) bool { return p.Input == kind }); i >= 0 {
		return &parts[i]
	}
	return nil
}

// kindOf is one of the kinds that the model reads.
func (m *Model) kindOf(file string) InputKind {
	table, sound, files := m.partFor(Table) != nil, m.partFor(Audio) != nil, m.partFor(Files) != nil
	isTable := source.HasTableName(file) || !sound && !files
	switch {
	case m.partFor(Keys) != nil && isTable && (!table || keylog.Recognise(file) != nil):
		return Keys
	case table && isTable:
		return Table
	case sound && (audio.HasSoundName(file) || !files):
		return Audio
	}
	return Files
}

func (p *ModelPart) inputs(file string) ([]Input, error) {
	if p.Input == Keys {
		takes, err := source.ReadKeys(file)
		return slice.Map(takes, func(take dataset.Take) Input { return Input{Kind: Keys, Take: &take} }), err
	}
	if p.Input != Table {
		take := &dataset.Take{Path: file, Audio: source.File(file, p.Raw)}
		return []Input{{Kind: p.Input, Take: take, File: file, Layout: p.Front.Features.Layout}}, nil
	}
	rows, err := source.ReadVectors(file, p.Columns)
	return slice.Map(rows, func(row dataset.Take) Input { return Input{Kind: Table, Take: &row} }), err
}
