package store

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"earmark/harness/audio"
	"earmark/harness/classifier"
	"earmark/harness/feature"
	"earmark/harness/internal/pipeline"
	"earmark/harness/internal/store/codec"
)

// A model file of format 1 is a magic line; the format and an XXH3 of the rest, both as big-endian
// 64-bit numbers; and a model1 in encoding/gob. Gob goes by the names of fields, so those in this
// file must never change. Their tags give the same values' names in format 2.
const (
	format1Magic       = "earmark model\n"
	format1HeaderBytes = len(format1Magic) + 16
)

// migrateFormat1 returns the same model in format 2.
func migrateFormat1(file []byte) ([]byte, error) {
	content := file[min(format1HeaderBytes, len(file)):]
	if !bytes.HasPrefix(file, format1Header(content)) {
		return nil, errors.New("is damaged: its checksum does not match")
	}
	types := registerFormat1()
	var old model1
	if err := gob.NewDecoder(bytes.NewReader(content)).Decode(&old); err != nil {
		return nil, foreignModel(err)
	}
	m := &pipeline.Model{
		Earmark: old.Earmark, Experiment: old.Experiment, Simulated: old.Simulated, Users: old.Users, FAR: old.FAR,
		Fusion:         pipeline.Fusion{Weights: old.Fusion.Weights, Offset: old.Fusion.Offset},
		ClaimThreshold: old.Claim, IdentifyThreshold: old.Identify,
	}
	for _, part := range old.Parts {
		migrated, err := part.migrate()
		if err != nil {
			return nil, foreignModel(err)
		}
		m.Parts = append(m.Parts, migrated)
	}
	return encodeArchive(types, modelDocument, modelFormat, m)
}

func format1Header(content []byte) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64([]byte(format1Magic), 1), xxh3.Hash(content))
}

// registerFormat1 makes the stored types known to gob: those below, and a plug-in's as they are.
var registerFormat1 = sync.OnceValue(func() map[string]reflect.Type {
	types := maps.Clone(codec.Types)
	for name, zero := range map[string]classifier.Transform{
		"scaling": &scaling1{}, "affine": &affine1{}, "neighbours": &neighbours1{}, "template": &template1{},
		"plda": &plda1{}, "plda space": &pldaSpace1{}, "student-t": &student1{}, "student-t space": &studentSpace1{},
		"hmm": &hmm1{}, "gmm-ubm": &ubm1{}, "gmm-ubm background": &ubmBackground1{},
	} {
		types[name] = reflect.TypeOf(zero)
	}
	for name, t := range types {
		gob.RegisterName(name, reflect.Zero(t).Interface())
	}
	types["gallery"] = reflect.TypeFor[*gallery1]()
	return types
})

type model1 struct {
	Earmark, Experiment string
	Simulated           bool
	Users               []string
	Parts               []part1
	Fusion              struct {
		Weights []float64
		Offset  float64
	}
	FAR, Claim, Identify float64
}

type part1 struct {
	Input, Settings string
	Raw             *struct {
		Rate, Channels int
		Encoding       string
	}
	Columns    []string
	Width      int
	Recogniser struct {
		Transforms []classifier.Transform // a projection, the classifier's own, or both
		Models     []classifier.Model
		Cohort     *struct {
			Models  []classifier.Model
			Share   float64
			Spreads []struct{ Mean, SD float64 }
		}
	}
	LeastSeconds, LeastSwing float32
}

func (p part1) migrate() (pipeline.ModelPart, error) {
	old := p.Recogniser
	scorer := &gallery1{Models: old.Models}
	r := pipeline.Recogniser{Enrolled: slices.Repeat([]bool{true}, len(old.Models)), Scorer: scorer}
	if len(old.Transforms) > 0 {
		scorer.Transform = old.Transforms[len(old.Transforms)-1]
	}
	if len(old.Transforms) > 1 {
		r.Projection = old.Transforms[0]
	}
	if old.Cohort != nil {
		scorer.Models = slices.Concat(old.Models, old.Cohort.Models)
		r.Cohort = &pipeline.Cohort{Users: len(old.Cohort.Models), Share: old.Cohort.Share}
		for _, spread := range old.Cohort.Spreads {
			r.Cohort.Spreads = append(r.Cohort.Spreads, pipeline.Spread{Mean: spread.Mean, SD: spread.SD})
		}
	}
	front, err := readSettings[pipeline.FrontSettings](p.Settings)
	front.Audio.Offset, front.Audio.Bumps, front.Audio.BadTakes = "keep", "keep", "keep" // as it was trained
	part := pipeline.ModelPart{
		Input: pipeline.InputKind(p.Input), Front: front, Columns: p.Columns, Width: p.Width, Recogniser: r,
		Limits: pipeline.Limits{Seconds: p.LeastSeconds, PeakToPeak: p.LeastSwing},
	}
	if p.Raw != nil {
		part.Raw = &audio.RawFormat{Rate: p.Raw.Rate, Channels: p.Raw.Channels, Encoding: p.Raw.Encoding}
	}
	return part, err
}

// placeholder lets the types below stand where a model or a transform will. They are
// only ever stored again, so its methods are never called.
type placeholder struct {
	classifier.Model
	classifier.Transform
}

type scorerPlaceholder struct{ classifier.Scorer }

type gallery1 struct {
	scorerPlaceholder
	Transform classifier.Transform `stored:"transform"`
	Models    []classifier.Model   `stored:"models"`
}

type scaling1 struct {
	placeholder
	Centre []float32 `stored:"centre"`
	Gain   []float32 `stored:"gain"`
}

type affine1 struct {
	placeholder
	Centre []float32   `stored:"centre"`
	Axes   [][]float32 `stored:"axes"`
}

type distance1 int

func init() { codec.RegisterForm(distance1.name, nil) }

func (d distance1) name() string {
	return map[distance1]string{0: "manhattan", 1: "euclidean", 2: "cosine", 3: "normed", 4: "outliers", 5: "cauchy"}[d]
}

type neighbours1 struct {
	placeholder
	Space    classifier.Transform `stored:"space"`
	Takes    []feature.Matrix     `stored:"takes"` // plug-ins use its fields, which therefore keep their names
	K        int                  `stored:"k"`
	Distance distance1            `stored:"distance"`
	Extends  bool                 `stored:"extends"` // never in format 1
}

type template1 struct {
	placeholder
	Centre neighbours1 `stored:"centre"`
}

type pldaSpace1 struct {
	placeholder
	Sphere   *affine1 `stored:"whitening"`
	Diagonal *affine1 `stored:"diagonal"`
}

type plda1 struct {
	placeholder
	Square   []float32 `stored:"square"`
	Linear   []float32 `stored:"linear"`
	Constant float64   `stored:"constant"`
}

type studentSpace1 struct {
	placeholder
	Units    []float32 `stored:"units"`
	Standard *scaling1 `stored:"standard"`
}

type student1 struct {
	placeholder
	Centre   []float64 `stored:"centre"`
	Gain     []float64 `stored:"gain"`
	Freedom  float64   `stored:"freedom"`
	Constant float64   `stored:"constant"`
}

type hmm1 struct {
	placeholder
	HMM struct {
		Markov [][]float64 `stored:"transitions"`
		States []mixture1  `stored:"states"`
	} `stored:"hmm"`
}

type ubm1 struct {
	placeholder
	Mixture mixture1 `stored:"mixture"`
}

type ubmBackground1 ubm1

type mixture1 struct {
	Scales    [][]float32 `stored:"scales"`
	Shifts    [][]float32 `stored:"shifts"`
	Constants []float32   `stored:"constants"`
}

// UnmarshalBinary reads the width as a little-endian uint32 and then, for each Gaussian,
// a scale and a shift for every dimension, and its constant, all as float32.
func (m *mixture1) UnmarshalBinary(data []byte) error {
	values := make([]float32, len(data)/4)
	if _, err := binary.Decode(data, binary.LittleEndian, values); err != nil || len(values) < 2 {
		return errors.New("a Gaussian mixture is empty")
	}
	width := int(binary.LittleEndian.Uint32(data))
	for gaussian := range slices.Chunk(values[1:], 2*width+1) {
		if len(gaussian) != 2*width+1 {
			return errors.New("a Gaussian mixture is cut short")
		}
		scales, shifts := make([]float32, width), make([]float32, width)
		for i := range width {
			scales[i], shifts[i] = gaussian[2*i], gaussian[2*i+1]
		}
		m.Scales, m.Shifts = append(m.Scales, scales), append(m.Shifts, shifts)
		m.Constants = append(m.Constants, gaussian[2*width])
	}
	return nil
}
