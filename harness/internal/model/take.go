package model

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"earmark/harness/audio"
	"earmark/harness/feature"
	"earmark/harness/internal/source"
)

// Take is what is presented to a model: one item for each input that its parts have.
type Take struct {
	Name  string   // of its first item
	With  []string // the others
	items map[Input]item
}

// item is a file, or a row of a table.
type item struct {
	name string
	row  []float32
}

var wanted = map[Input]string{Audio: "recordings", Files: "feature files", Table: "rows of a .csv table"}

// Takes sorts files by kind, and pairs the n-th of each kind that the model needs. Each row of a table counts as one.
func (m *Model) Takes(files []string) ([]Take, error) {
	items := map[Input][]item{}
	for _, file := range files {
		input := m.inputOf(file)
		if input != Audio && audio.HasSoundName(file) {
			return nil, fmt.Errorf("%s is a recording, but this model takes %s", file, wanted[input])
		} else if input != Table {
			items[input] = append(items[input], item{name: file})
			continue
		}
		rows, err := m.rows(file)
		if err != nil {
			return nil, err
		}
		items[Table] = append(items[Table], rows...)
	}
	first := m.Parts[0].Input
	takes := make([]Take, len(items[first]))
	for _, part := range m.Parts {
		if len(items[part.Input]) != len(takes) {
			return nil, fmt.Errorf("this model pairs %s with %s, but got %d and %d", wanted[first], wanted[part.Input], len(takes), len(items[part.Input]))
		}
		for i, each := range items[part.Input] {
			if takes[i].items == nil {
				takes[i] = Take{Name: each.name, items: map[Input]item{}}
			} else if _, known := takes[i].items[part.Input]; !known {
				takes[i].With = append(takes[i].With, each.name)
			}
			takes[i].items[part.Input] = each
		}
	}
	return takes, nil
}

func (m *Model) has(input Input) bool {
	return slices.ContainsFunc(m.Parts, func(p Part) bool { return p.Input == input })
}

func (m *Model) inputOf(file string) Input {
	isTable := slices.Contains([]string{".csv", ".tsv", ".txt"}, strings.ToLower(filepath.Ext(file)))
	switch {
	case m.has(Table) && (isTable || !m.has(Audio) && !m.has(Files)):
		return Table
	case m.has(Audio) && (audio.HasSoundName(file) || !m.has(Files)):
		return Audio
	}
	return Files
}

func (m *Model) rows(file string) ([]item, error) {
	columns := m.Parts[slices.IndexFunc(m.Parts, func(p Part) bool { return p.Input == Table })].Columns
	takes, err := source.ReadVectors(file, columns)
	items := make([]item, len(takes))
	for i, take := range takes {
		items[i] = item{name: take.Path, row: take.Values}
	}
	return items, err
}

func (i item) values() (feature.Matrix, error) {
	if i.row != nil {
		return feature.Vector(i.row), nil
	}
	return feature.ReadFile(i.name)
}
