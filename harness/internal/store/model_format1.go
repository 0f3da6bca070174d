package store

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"reflect"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"earmark/harness/audio"
	"earmark/harness/classifier"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/store/codec"
	"earmark/harness/setting"
)

// A model file of format 1 is a magic line; the format and an XXH3 of the rest, both as big-endian
// 64-bit numbers; and a model1 in encoding/gob. Gob goes by the names of fields, so those in this
// file must never change, nor those of the types that it names or that classifiers stored in that format.
const (
	format1Magic       = "earmark model\n"
	format1HeaderBytes = len(format1Magic) + 16
)

func parseFormat1(file []byte) (*pipeline.Model, error) {
	content := file[min(format1HeaderBytes, len(file)):]
	if !bytes.HasPrefix(file, format1Header(content)) {
		return nil, errors.New("is damaged: its checksum does not match")
	}
	registerFormat1()
	var old model1
	if err := gob.NewDecoder(bytes.NewReader(content)).Decode(&old); err != nil {
		return nil, foreignModel(err)
	}
	m := &pipeline.Model{
		Earmark: old.Earmark, Experiment: old.Experiment, Simulated: old.Simulated, Users: old.Users, FAR: old.FAR,
		Fusion: old.Fusion, ClaimThreshold: old.Claim, IdentifyThreshold: old.Identify,
	}
	for _, part := range old.Parts {
		migrated, err := part.migrate()
		if err != nil {
			return nil, foreignModel(err)
		}
		m.Parts = append(m.Parts, migrated)
	}
	return m, nil
}

func format1Header(content []byte) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64([]byte(format1Magic), 1), xxh3.Hash(content))
}

// registerFormat1 makes the stored types known to gob.
var registerFormat1 = sync.OnceFunc(func() {
	for name, t := range codec.Types {
		gob.RegisterName(name, reflect.Zero(t).Interface())
	}
})

type model1 struct {
	Earmark, Experiment  string
	Simulated            bool
	Users                []string
	Parts                []part1
	Fusion               pipeline.Fusion
	FAR, Claim, Identify float64
}

type part1 struct {
	Input, Settings string
	Raw             *audio.RawFormat
	Columns         []string
	Width           int
	Recogniser      struct {
		Transforms []classifier.Transform // a projection, the classifier's own, or both
		Models     []classifier.Model
		Cohort     *struct {
			Models  []classifier.Model
			Share   float64
			Spreads []pipeline.Spread
		}
	}
	LeastSeconds, LeastSwing float32
}

func (p part1) migrate() (pipeline.ModelPart, error) {
	old := p.Recogniser
	r := pipeline.Recogniser{Enrolled: slices.Repeat([]bool{true}, len(old.Models))}
	var own classifier.Transform
	if len(old.Transforms) > 0 {
		own = old.Transforms[len(old.Transforms)-1]
	}
	if len(old.Transforms) > 1 {
		r.Projection = old.Transforms[0]
	}
	if old.Cohort != nil {
		old.Models = append(old.Models, old.Cohort.Models...)
		r.Cohort = &pipeline.Cohort{Users: len(old.Cohort.Models), Share: old.Cohort.Share, Spreads: old.Cohort.Spreads}
	}
	r.Scorer = classifier.Gallery(own, old.Models)
	front, err := readSettings[pipeline.FrontSettings](p.Settings)
	front.Audio.Offset, front.Audio.Bumps, front.Audio.BadTakes = "keep", "keep", "keep" // as it was trained
	if err == nil && p.Raw != nil {
		_, err = readSettings[audio.RawFormat](setting.Key(*p.Raw)) // for its checks
	}
	return pipeline.ModelPart{
		Input: pipeline.InputKind(p.Input), Front: front, Raw: p.Raw, Columns: p.Columns, Width: p.Width, Recogniser: r,
		Limits: pipeline.Limits{Seconds: p.LeastSeconds, PeakToPeak: p.LeastSwing},
	}, err
}
