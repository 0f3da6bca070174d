package pipeline

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"earmark/harness/classifier"
	"earmark/harness/dataset"
	"earmark/harness/feature"
	"earmark/harness/internal/base/slice"
	"earmark/harness/setting"
)

// The sets of a join that read the sound are extracted together. The others come from further inputs,
// which go with the take's own.

// KindOf says what features read of a take. A join reads the sound if any set does, and else what its first set reads.
func KindOf(s feature.Settings) InputKind {
	switch {
	case s.Join != nil:
		if kinds := slice.Map(s.Join, KindOf); !slices.Contains(kinds, Audio) {
			return kinds[0]
		}
		return Audio
	case s.Traits().Needs == feature.KeyLog:
		return Keys
	case s.Preset.Name != "":
		return Audio
	case s.Files != "":
		return Files
	}
	return Table
}

// Joined lists the sets of a join that are not computed from the sound.
func Joined(s *feature.Settings) []feature.Settings {
	if s == nil {
		return nil
	}
	return slice.Filter(s.Join, func(set feature.Settings) bool { return KindOf(set) != Audio })
}

func joinedInputs(data *dataset.Dataset, s feature.Settings) ([]Input, error) {
	own := s.Join[slices.IndexFunc(s.Join, func(set feature.Settings) bool { return KindOf(set) == KindOf(s) })]
	inputs, err := InputsOf(data, Part{System: System{Features: &own}})
	if err != nil {
		return nil, err
	}
	for _, set := range Joined(&s) {
		further, err := InputsOf(data, Part{System: System{Features: &set}})
		if err != nil {
			return nil, err
		}
		for i := range inputs {
			inputs[i].Joined = append(inputs[i].Joined, further[i])
		}
	}
	return inputs, nil
}

// LoadJoined reads the further inputs of a join.
func (in Input) LoadJoined() (values []feature.Matrix, err error) {
	for _, further := range in.Joined {
		content, err := further.Load()
		if err != nil {
			return nil, err
		}
		values = append(values, content.Values)
	}
	return values, nil
}

// joinedExtractor leaves an empty place for each set that is not computed from the sound.
func (f *Front) joinedExtractor(sets []feature.Settings, rate int) (extractor, error) {
	together, shared, err := feature.Share(sets, rate)
	alone := make([]extractor, len(sets))
	for s, set := range sets {
		if err == nil && !shared[s] && KindOf(set) == Audio {
			if alone[s], err = f.newExtractor(set, rate); err != nil {
				err = setting.Errorf("join", "in the set %s, %v", set.Name, err)
			}
		}
	}
	return func(samples []float32, lengths []int) ([]feature.Matrix, []error) {
		bySet, errs := together(samples, lengths), make([]error, len(lengths))
		for s, extract := range alone {
			if extract == nil {
				continue
			}
			var failures []error
			bySet[s], failures = extract(samples, lengths)
			for i := range errs {
				errs[i] = cmp.Or(errs[i], failures[i])
			}
		}
		joined := make([]feature.Matrix, len(lengths))
		for i := range joined {
			if errs[i] == nil {
				joined[i], errs[i] = joinCut(sets, bySet, i)
			}
		}
		return joined, errs
	}, err
}

// joinCut has no frames if the cut is too short for one of the sets.
func joinCut(sets []feature.Settings, bySet [][]feature.Matrix, cut int) (feature.Matrix, error) {
	pooled := make([]feature.Matrix, len(bySet))
	for s, cuts := range bySet {
		if cuts == nil {
			continue
		}
		if pooled[s] = sets[s].Pooled(cuts[cut]); pooled[s].Frames == 0 {
			return feature.Matrix{}, nil
		}
	}
	return feature.Join(pooled)
}

// joinFurther fills the places of the sets that come from further inputs.
func (f *Front) joinFurther(in Input, content Content, a *Acquired) (err error) {
	sets := a.Features.Split()
	if in.Kind != Audio {
		*a, sets = Acquired{}, make([]feature.Matrix, len(f.Features.Join))
	}
	further := 0
	for s, set := range f.Features.Sets() {
		if KindOf(set) == Audio || a.Failure != "" {
			continue
		}
		own := withoutSound(set, in.Joined[further].Take, content.Joined[further])
		sets[s], a.Failure = own.Features, own.Failure
		further++
	}
	notes := a.Features.Notes
	if a.Features = (feature.Matrix{}); a.Failure != "" {
		return nil //nolint:nilerr // a failure to acquire is a result
	}
	if a.Features, err = feature.Join(sets); err != nil {
		return fmt.Errorf("%s: %w", in.Name(), err)
	}
	a.Features.Notes = notes
	return nil
}

// Readers returns a model's parts, with one for each set in place of a join. They say how files are read.
func (m *Model) Readers() (parts []ModelPart) {
	for _, part := range m.Parts {
		joins := part.Front.Features.Join != nil
		for _, set := range part.Front.Features.Sets() {
			if joins {
				part.Input, part.Front.Features = KindOf(set), set
			}
			parts = append(parts, part)
		}
	}
	return parts
}

// inputFor picks what a part reads.
func (inputs Presentation) inputFor(part *ModelPart) Input {
	ofKind := func(kind InputKind) Input {
		return inputs[slices.IndexFunc(inputs, func(in Input) bool { return in.Kind == kind })]
	}
	in := ofKind(part.Input)
	for _, set := range Joined(&part.Front.Features) {
		in.Joined = append(in.Joined, ofKind(KindOf(set)))
	}
	return in
}

// Joins reports whether the part's features are several sets, whose scales have to be learnt.
func (p Part) Joins() bool { return p.Features != nil && p.Features.Join != nil }

// scalesOf learns to give each value a mean of 0 and an SD of 1. One that does not vary beyond its
// rounding is set to 0, since any other scale for it would depend on its unit.
func scalesOf(users []classifier.User) classifier.Transform {
	var takes []feature.Matrix
	for _, user := range users {
		takes = append(takes, user.Takes...)
	}
	const rounding = 1e-6
	means, gains := make([]float32, takes[0].Width), make([]float32, takes[0].Width)
	for j := range means {
		first := float64(takes[0].At(0, j))
		var count, sum, squares float64
		for _, take := range takes {
			for _, value := range take.Column(j) {
				offset := float64(value) - first
				count, sum, squares = count+1, sum+offset, squares+offset*offset
			}
		}
		mean, sd := first+sum/count, math.Sqrt(squares/count-sum*sum/(count*count))
		if means[j] = float32(mean); sd > rounding*math.Abs(mean) {
			gains[j] = float32(1 / sd)
		}
	}
	return classifier.Scaling(means, gains)
}
