package press

import (
	"flag"
	"fmt"
	"go/format"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tphakala/simd/f32"
	"gonum.org/v1/gonum/floats"

	"earmark/harness/audio"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/signal/synth"
)

// lesson is a take to fit the weights on.
type lesson struct {
	presses, releases []float64
	impacts           []impact
}

var refit = flag.Bool("fit", false, "fit the weights again, and rewrite weights.go")

// TestMain fits the weights if asked to: EARMARK_DATA=... go test ./harness/internal/signal/press -fit
func TestMain(m *testing.M) {
	flag.Parse()
	if !*refit {
		os.Exit(m.Run())
	}
	random := rand.New(rand.NewPCG(1, 1))
	var t testing.B
	recorded, assembled := lessons(&t, random)
	drawAssembled := func() lesson { return assembled[random.IntN(len(assembled))] }
	drawEither := func() lesson {
		if random.IntN(10) < 7 {
			return recorded[random.IntN(len(recorded))]
		}
		return drawAssembled()
	}
	phrases := fit(len(phraseKeys), drawAssembled)
	anyTyping := fit(anyCount, drawEither)
	if err := writeWeights(anyTyping, phrases); err != nil {
		panic(err)
	}
}

// lessons are the real recordings, also with louder releases and in noise; speech, which has no presses;
// and typing that is assembled on many desks, at the rhythms of the CMU sessions
// that the manual's figures do not use.
func lessons(t testing.TB, random *rand.Rand) (recorded, assembled []lesson) {
	var sounds []map[string][]clips
	for _, keyboard := range keyboards {
		all := recordings(t, keyboard)
		sounds = append(sounds, clipsOf(all))
		for _, r := range all {
			for _, gain := range []float64{0, 0, 3, 6, 9, 12, 15} {
				recorded = append(recorded, lesson{presses: r.presses, impacts: withReleaseGain(r, gain)})
			}
			for _, gain := range []float64{0, 0, 8} {
				impacts := withReleaseGain(inWorseRoom(r, random), gain)
				recorded = append(recorded, lesson{presses: r.presses, impacts: impacts})
			}
		}
	}
	typing := len(recorded)
	for words := range slices.Chunk(slice.Sample(must(filepath.Glob(dataPath(t, "fsdd", "*.wav"))), 160), 8) {
		speech := typed{sound: audio.Signal{Rate: 8000}}
		for _, word := range words {
			speech.sound.Samples = append(speech.sound.Samples, must(audio.Read(word, nil)).Channels[0]...)
		}
		recorded = append(recorded, lesson{impacts: speech.impacts()})
		for range 3 {
			recorded = append(recorded, recorded[random.IntN(typing)].followedBy(speech.impacts(), 15*random.Float64()))
		}
	}
	rows := rhythms(t, "1", "2", "6", "7", "8")
	for range 500 {
		d := randomDesk(sounds[random.IntN(5)/3], random)
		for range 12 {
			row := slices.Clone(rows[random.IntN(len(rows))])
			if random.IntN(10) == 0 {
				slowDown(row, 1+1.4*random.Float64(), 0.1+1.5*math.Pow(random.Float64(), 3))
			}
			take := d.play(row, random)
			assembled = append(assembled, lesson{take.presses, take.releases, take.impacts()})
		}
	}
	return recorded, assembled
}

// withReleaseGain also leaves out what follows the last logged stroke, since some files end on a further one.
func withReleaseGain(r typed, gain float64) []impact {
	impacts := slice.Filter(r.impacts(), func(i impact) bool { return i.time < slices.Max(r.presses)+0.42 })
	for i := range impacts {
		own := &impacts[i]
		if slices.ContainsFunc(r.presses, func(at float64) bool { return own.time > at+0.11 && own.time < at+0.35 }) {
			own.level, own.contrast, own.thump = own.level+gain, own.contrast+gain, own.thump+gain
		}
	}
	return impacts
}

// followedBy adds other sounds, whose typical peak is that many dB under the typical press.
func (l lesson) followedBy(others []impact, under float64) lesson {
	gain, delay := typicalOf(l.impacts).level-typicalOf(others).level-under, slices.Max(l.presses)+1
	l.impacts = slices.Concat(l.impacts, slice.Map(others, func(i impact) impact {
		i.time, i.level, i.thump = i.time+delay, i.level+gain, i.thump+gain
		return i
	}))
	return l
}

// inWorseRoom adds hiss, hum with its overtones and, half of the time, echoes.
func inWorseRoom(r typed, random *rand.Rand) typed {
	samples, peak := slices.Clone(r.sound.Samples), float64(f32.MaxAbs(r.sound.Samples))
	if random.IntN(2) == 0 {
		const echoes = 300
		for range echoes {
			delay := 0.15 * random.Float64()
			gain := 0.15 * math.Exp(-delay/0.06) * random.NormFloat64()
			f32.AddScaled(samples[int(delay*float64(r.sound.Rate)):], float32(gain), r.sound.Samples)
		}
	}
	synth.AddWhite(samples, peak*synth.Gain(-32-30*random.Float64()), random)
	period, size := make([]float32, r.sound.Rate/60), peak*synth.Gain(-10-40*random.Float64())
	for overtone := 1.0; overtone < 12; overtone++ {
		phase := 2 * math.Pi * random.Float64()
		for i := range period {
			period[i] += float32(size / overtone * math.Sin(phase+2*math.Pi*overtone*float64(i)/float64(len(period))))
		}
	}
	for stretch := range slices.Chunk(samples, len(period)) {
		f32.Add(stretch, stretch, period)
	}
	r.sound.Samples = samples
	return r
}

func slowDown(row []float64, holdFactor, furtherGap float64) {
	for i := 0; i < len(row); i += 3 {
		row[i] *= holdFactor
		if i+1 < len(row) {
			row[i+1] += furtherGap * holdFactor
		}
	}
}

func randomDesk(sounds map[string][]clips, random *rand.Rand) desk {
	between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
	names, a := phraseKeys, alteration{whole: random.IntN(5) == 0, speed: assembledRate, noise: between(26, 38)}
	if random.IntN(2) == 0 {
		names = slices.Sorted(maps.Keys(sounds))
		random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
		a.speed, a.dull, a.noise = 1000*(12+random.IntN(12)), float32(between(-0.5, 0.7)), between(20, 50)
		a.release, a.swapped = between(-12, 14), random.IntN(5) == 0
		if a.swapped {
			a.release -= 24
		}
	}
	return newDesk(slice.Map(names[:len(phraseKeys)], func(name string) []clips { return sounds[name] }), a)
}

// fit trains a structured support vector machine by AdaGrad, and averages the second half of its steps.
func fit(count int, draw func() lesson) weights {
	const steps, stepSize, decay, longestStep = 14000, 0.35, 0.0005, 10
	var w, mean, squares weights
	for r := range roles {
		w.sound[r] = soundCues{always: 2, fitsOwnLevel: 1, louderBefore: -2, louderAfter: -2}
	}
	w.timing = timingCues{fitsHold: 2, hiddenRelease: -1, unheardRelease: -3, doubledPress: -4}
	for step := range steps {
		l := draw()
		p := newPassage(l.impacts, quietest)
		searches := slice.Map(p.guesses(count), func(guess *style) *search { return p.newSearch(guess, &w) })
		if step%3 == 0 { // teach the first reading too
			searches = searches[:1]
		} else {
			for i, s := range searches {
				searches[i] = p.newSearch(p.learn(s.best(count), count), &w)
			}
		}
		gradient := l.gradient(searches, count)
		slopes := slice.Map(gradient.flat(), func(slope *float64) float64 { return *slope })
		floats.Scale(1/max(1, floats.Norm(slopes, 2)/longestStep), slopes)
		sums, means := squares.flat(), mean.flat()
		for i, weight := range w.flat() {
			slope := slopes[i] - *weight*decay
			*sums[i] += slope * slope
			*weight += stepSize * slope / math.Sqrt(1+*sums[i])
			if step >= steps/2 {
				*means[i] += *weight / (steps / 2)
			}
		}
	}
	return mean
}

func (w *weights) flat() (all []*float64) {
	for _, list := range [][]float64{w.sound[asPress][:], w.sound[asRelease][:], w.timing[:]} {
		for i := range list {
			all = append(all, &list[i])
		}
	}
	return all
}

// gradient is the cues of the best right reading, less those of the most tempting wrong one.
func (l lesson) gradient(searches []*search, count int) (gradient weights) {
	s := searches[0]
	const pressCost, insistence = 1.5, 8
	presses, matched := l.match(s.passage)
	cost := func(k key) float64 {
		logged := presses[k.press]
		switch {
		case logged == nil || k.doubled && len(logged) < 2:
			return pressCost
		case k.release == unheard:
			return 0.5 - pressCost
		case l.releases == nil: // in these recordings, keys are held for 100 to 360 ms
			hold := s.between(k.press, k.release)
			return clamp(100*max(0.1-hold, hold-0.36), 0, 1) - pressCost
		}
		off := slice.Map(logged, func(i int) float64 { return math.Abs(s.impacts[k.release].time - l.releases[i]) })
		return min(1, slices.Min(off)/0.03) - pressCost
	}
	isDoubled := slices.ContainsFunc(presses, func(logged []int) bool { return len(logged) > 1 })
	if matched < count || count == anyCount && isDoubled {
		return gradient
	}
	right, wrong := reading{evidence: math.Inf(-1)}, reading{evidence: math.Inf(-1)}
	rightIn, wrongIn := s, s
	for _, s := range searches {
		s.findOptions(cost)
		if found := s.best(count); found.evidence > wrong.evidence {
			wrong, wrongIn = found, s
		}
		if matched == 0 {
			continue
		}
		s.findOptions(func(k key) float64 {
			if cost(k) == pressCost {
				return -1000
			}
			return insistence * (1 - cost(k))
		})
		if found := s.best(matched); found.evidence > right.evidence {
			right, rightIn = found, s
		}
	}
	if len(right.keys) == matched {
		rightIn.addCues(&gradient, right.keys, 1)
		wrongIn.addCues(&gradient, wrong.keys, -1)
	}
	return gradient
}

// match says of each impact which logged presses it is: the nearest one or, where the log is rough, the loudest.
func (l lesson) match(p *passage) (presses [][]int, matched int) {
	presses = make([][]int, len(p.impacts))
	for logged, at := range l.presses {
		best, most := -1, math.Inf(-1)
		for i, own := range p.impacts {
			off := math.Abs(own.time - at)
			reach, merit := 0.02, -off
			if l.releases == nil {
				reach, merit = 0.07, own.level
			}
			if off < reach && merit > most {
				best, most = i, merit
			}
		}
		if best >= 0 {
			presses[best] = append(presses[best], logged)
			matched++
		}
	}
	return presses, matched
}

// addCues adds those of a reading to a sum.
func (s *search) addCues(sum *weights, keys []key, sign float64) {
	sound := func(impact int, r role) {
		cues := s.soundCues(s.style, impact, r)
		floats.AddScaled(sum.sound[r][:], sign, cues[:])
	}
	timing := func(cues timingCues) { floats.AddScaled(sum.timing[:], sign, cues[:]) }
	for i, k := range keys {
		timing(s.style.keyCues())
		if k.release == unheard {
			timing(s.style.unheardCues())
		} else {
			timing(s.style.holdCues(s.between(k.press, k.release)))
		}
		if k.hidden {
			timing(timingCues{hiddenRelease: 1})
		} else if k.release != unheard {
			sound(k.release, asRelease)
		}
		if k.doubled {
			timing(timingCues{doubledPress: 1})
		} else {
			sound(k.press, asPress)
		}
		if i > 0 && !k.doubled {
			timing(s.style.gapCues(s.between(keys[i-1].press, k.press)))
		}
		if i > 0 && keys[i-1].release > k.press {
			timing(timingCues{overlap: 1})
		}
	}
}

// writeWeights takes the cues' names from their declaration.
func writeWeights(anyTyping, phrases weights) error {
	declared := regexp.MustCompile(`(?m)^\t(\w+)\b`)
	_, source, _ := strings.Cut(string(must(os.ReadFile("cues.go"))), "const (")
	names := declared.FindAllStringSubmatch(source, -1)
	list := func(values []float64, names [][]string) (text string) {
		for i, value := range values {
			text += fmt.Sprintf("%s: %.2f,\n", names[i][1], value)
		}
		return text
	}
	declare := func(name string, w weights) string {
		return "\nvar " + name + " = weights{\nsound: [roles]soundCues{\n" +
			"asPress: {\n" + list(w.sound[asPress][:], names) + "},\n" +
			"asRelease: {\n" + list(w.sound[asRelease][:], names) + "},\n},\n" +
			"timing: timingCues{\n" + list(w.timing[:], names[soundCueCount+1:]) + "},\n}\n"
	}
	text := "// Code generated by go test -fit. DO NOT EDIT.\n\npackage press\n" +
		declare("forAnyTyping", anyTyping) + declare("forPhrases", phrases)
	return os.WriteFile("weights.go", must(format.Source([]byte(text))), 0o644)
}
