package feature

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/slice"
	"earmark/harness/setting"
)

// Sets lists the settings themselves, or else the sets that they join, each with a name of its own and its pooling.
func (s Settings) Sets() []Settings {
	if s.Join == nil {
		return []Settings{s}
	}
	sets, taken := slices.Clone(s.Join), map[string]int{}
	for i, set := range sets {
		if set.Pool == "none" {
			sets[i].Pool = s.Pool
		}
		name := cmp.Or(set.Name, set.Preset.Name, set.Input, "files")
		if taken[name]++; taken[name] > 1 {
			name = fmt.Sprint(name, "-", taken[name])
		}
		sets[i].Name = name
	}
	return sets
}

// Check implements [setting.Checker].
func (s *Settings) Check() error {
	switch {
	case s.Input != "" && (s.Preset.Name != "" || s.Files != ""):
		return setting.Errorf("input", "a table's values are the features; leave out preset and files")
	case s.Join == nil:
		return s.checkPool()
	case s.sources() > 0:
		return setting.Errorf("join", "takes the place of preset, files and input, which belong inside each set")
	case len(s.Join) < 2:
		return setting.Errorf("join", "needs at least two sets, as in [{preset: htk}, {preset: spectral}]")
	}
	learners := 0
	for _, set := range s.Sets() {
		if set.sources() != 1 {
			return setting.Errorf("join", "each set has one of preset, files and input: table, and no join of its own")
		}
		if set.Traits().Learn != nil {
			learners++
		}
		if err := set.checkPool(); err != nil {
			return err
		}
	}
	if learners > 1 {
		return setting.Errorf("join", "can hold only one set that learns from the training takes; use system.fuse")
	}
	return nil
}

func (s *Settings) sources() int {
	given := func(source string) bool { return source != "" }
	return len(slice.Filter([]string{s.Preset.Name, string(s.Files), s.Input}, given))
}

// ForData applies [Traits].ForData to each set.
func (s Settings) ForData(data *dataset.Dataset) Settings {
	if s.Join != nil {
		s.Join = slice.Map(s.Join, func(set Settings) Settings { return set.ForData(data) })
	} else if complete := s.Traits().ForData; complete != nil {
		s.Preset.Value = complete(data)
	}
	return s
}

const poolRemedy = "add pool: mean-sd beside join, or give all sets the same frames"

// Join sets a take's matrices side by side. One without values keeps its place. It is an error if the
// others differ in their number of frames.
func Join(sets []Matrix) (joined Matrix, err error) {
	for _, m := range sets {
		if joined.Width > 0 && m.Width > 0 && m.Frames != joined.Frames {
			return Matrix{}, fmt.Errorf("the joined sets have %d and %d frames, which do not line up; %s",
				joined.Frames, m.Frames, poolRemedy)
		}
		joined.Frames, joined.Width = max(joined.Frames, m.Frames), joined.Width+m.Width
		joined.Data, joined.Notes = append(joined.Data, m.Data...), append(joined.Notes, m.Notes...)
		joined.Widths = append(joined.Widths, m.Width)
	}
	return joined, nil
}

// Split undoes [Join]. The sets share the matrix's memory, and have no notes.
func (m Matrix) Split() (sets []Matrix) {
	rest := m.Data
	for _, width := range m.Widths {
		sets = append(sets, Matrix{Frames: m.Frames, Width: width, Data: rest[:width*m.Frames]})
		rest = rest[width*m.Frames:]
	}
	return sets
}

// joinedTraits are those of the sets that hold for the whole.
func (s Settings) joinedTraits() (joined Traits) {
	for i, set := range s.Sets() {
		traits := set.Traits()
		if traits.Needs == Probe {
			joined.Needs = Probe
		}
		joined.Sought, joined.Remedy = cmp.Or(joined.Sought, traits.Sought), cmp.Or(joined.Remedy, traits.Remedy)
		if traits.Learn == nil {
			continue
		}
		own := func(take Matrix) Matrix {
			m := take.Split()[i]
			m.Notes = take.Notes
			return m
		}
		joined.Learn = func(training []Matrix) []float32 { return traits.Learn(slice.Map(training, own)) }
		joined.Revise = func(learnt []float32, take Matrix) (Matrix, Failure) {
			revised, failure := set.Revised(learnt, own(take))
			if failure != "" {
				return Matrix{}, failure
			}
			take.Data, take.Notes = slices.Clone(take.Data), nil
			copy(take.Split()[i].Data, revised.Data)
			return take, ""
		}
	}
	return joined
}

// Share prepares those of the sets that are earmark's own presets of plain sound, so that all with the same
// frames share their spectra. It says which those are; extract gives them a matrix for each length, and the others nil.
func Share(
	sets []Settings, rate int,
) (extract func(samples []float32, lengths []int) [][]Matrix, shared []bool, err error) {
	shared = make([]bool, len(sets))
	var groups []*sharing
	var members [][]int // of each group
	var unpooled []stages
	for i, set := range sets {
		own, isOwn := set.Preset.Value.(staged)
		if !isOwn {
			continue
		}
		s, err := own.stages(rate)
		if err != nil {
			return nil, nil, setting.Errorf("join", "in the set %s, %v", set.Name, err)
		}
		if s.preset != set.Preset.Value { // a plug-in that embeds one has a ForRate of its own
			continue
		}
		shared[i] = true
		if set.Pool == "none" && !s.averaged {
			if unpooled = append(unpooled, s); !s.linesUpWith(unpooled[0]) {
				return nil, nil, errors.New("the frames of the joined sets do not line up; " + poolRemedy)
			}
		}
		g := slices.IndexFunc(groups, func(g *sharing) bool { return s.whole == nil && g.framer == s.frames })
		if g < 0 {
			groups, members = append(groups, newSharing(s)), append(members, []int{i})
		} else {
			groups[g].add(s)
			members[g] = append(members[g], i)
		}
	}
	return func(samples []float32, lengths []int) [][]Matrix {
		features := make([][]Matrix, len(sets))
		for g, group := range groups {
			for i, cuts := range group.extract(samples, lengths) {
				features[members[g][i]] = cuts
			}
		}
		return features
	}, shared, nil
}

// linesUpWith reports whether two presets always give frames for the same moments.
func (s stages) linesUpWith(other stages) bool {
	a, b, dropped := s.frames, other.frames, s.dynamics.DropQuiet
	return a.hop == b.hop && a.least == b.least && a.start+a.frame/2 == b.start+b.frame/2 &&
		dropped == other.dynamics.DropQuiet && (dropped == 0 || a.frame == b.frame && a.removeDC == b.removeDC)
}
