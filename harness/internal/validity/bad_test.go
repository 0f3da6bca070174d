package validity_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tphakala/simd/f32"

	"earmark/harness/audio"
	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/signal/synth"
	"earmark/harness/internal/validity/confound"
	"earmark/harness/internal/validity/quality"
)

// setsToSpoil returns one real set of each kind.
func setsToSpoil(t *testing.T) map[string][]take {
	ears := responses(t)[:200]
	return map[string][]take{
		"digits": slice.Sample(digits(t), 600), "typing": read(t, "key-presses/*/*.flac"),
		"white": noisy(played(t, ears, "white"), 40, 0), "chirp": noisy(played(t, ears, "chirp"), 40, 0.2),
	}
}

func room(k take, n int, decibels float64) []float32 {
	return atLevel(synth.Pink(n, k.Rate, k.random("room")), audio.Level(k.Samples)*synth.Gain(-decibels))
}

// The bounds here and below are the numbers that commit 523cebb misses. Of the digits, one more may pass.
func TestBadTakesFail(t *testing.T) {
	faults := map[string]func(take) []float32{
		"an empty room": func(k take) []float32 { return room(k, len(k.Samples), 30) },
		"a tenth":       func(k take) []float32 { return k.Samples[:len(k.Samples)/10] },
		"a quarter":     func(k take) []float32 { return k.Samples[:len(k.Samples)/4] },
		"stops early": func(k take) []float32 {
			return slices.Concat(k.Samples[:len(k.Samples)/10], room(k, len(k.Samples)*9/10, 30))
		},
	}
	released := map[string]int{"digits, a quarter": 57, "digits, a tenth": 2, "digits, stops early": 71,
		"typing, stops early": 9}
	for name, good := range setsToSpoil(t) {
		for _, fault := range slices.Sorted(maps.Keys(faults)) {
			set := slices.Clone(good)
			for i := 0; i < len(set); i += 7 {
				set[i].Samples = faults[fault](set[i])
			}
			failures := quality.Failures(measured(set))
			var missed tally
			for i := 0; i < len(set); i += 7 {
				_, fails := failures[i]
				missed.add(!fails)
			}
			missed.atMost(t, released[name+", "+fault]+missed.all/50, name+", "+fault)
		}
	}
}

// throughMP3 codes all takes with one call of ffmpeg, and decodes them with another.
func throughMP3(t *testing.T, takes []take) []take {
	dir := t.TempDir()
	path := func(i int, ending string) string { return filepath.Join(dir, strconv.Itoa(i)+ending) }
	for i, k := range takes {
		must(t, audio.WriteWAV(path(i, ".wav"), audio.Recording{Rate: k.Rate, Channels: [][]float32{k.Samples}}, ""))
	}
	for _, step := range [][2]string{{".wav", ".mp3"}, {".mp3", "b.wav"}} {
		var inputs, outputs []string
		for i := range takes {
			inputs = append(inputs, "-i", path(i, step[0]))
			outputs = append(outputs, "-map", strconv.Itoa(i), "-b:a", "64k", path(i, step[1]))
		}
		if output, err := exec.Command("ffmpeg", slices.Concat(inputs, outputs)...).CombinedOutput(); err != nil {
			t.Fatalf("ffmpeg: %v\n%s", err, output)
		}
	}
	coded := slices.Clone(takes)
	for i := range coded {
		recording, err := audio.Read(path(i, "b.wav"), nil)
		must(t, err)
		coded[i].Signal = recording.Mono()
	}
	return coded
}

func TestCopiesAreFound(t *testing.T) {
	scaled := func(samples []float32, gain float32) []float32 {
		samples = slices.Clone(samples)
		f32.Scale(samples, samples, gain)
		return samples
	}
	changes := map[string]func(take) []float32{
		"rescaled": func(k take) []float32 { return scaled(k.Samples, 0.7) },
		"trimmed":  func(k take) []float32 { return scaled(k.Samples[k.Rate/50:], -0.5) },
		"resampled": func(k take) []float32 {
			return audio.Resample(audio.Resample(k.Signal, k.Rate*3/4), k.Rate).Samples
		},
		"dithered": func(k take) []float32 {
			samples := slices.Clone(k.Samples)
			synth.AddWhite(samples, 0.5/32768, k.random("dither"))
			return samples
		},
	}
	released := map[string]int{"white, MP3": 20, "white, 60 dB, MP3": 20}
	sets := setsToSpoil(t)
	sets["white, 60 dB"] = noisy(played(t, responses(t)[:200], "white"), 60, 0)
	for name, good := range sets {
		good = slice.Map(good, func(k take) take { return k.with(stored(k.Samples)) })
		originals := slice.Sample(good, 20)
		copies := map[string][]take{"MP3": throughMP3(t, originals)}
		for change, apply := range changes {
			copies[change] = slice.Map(originals, func(k take) take { return k.with(stored(apply(k))) })
		}
		for change, copied := range copies {
			set := slices.Clone(good)
			for _, k := range copied {
				k.session, k.name = "copies", k.name+" copy"
				set = append(set, k)
			}
			found := map[int]bool{}
			for _, twins := range twinsOf(set) {
				found[slices.Max(twins.Takes)] = true
			}
			var missed tally
			for i := len(good); i < len(set); i++ {
				missed.add(!found[i])
			}
			missed.atMost(t, released[name+", "+change], name+", "+change)
		}
	}
}

// nobody returns sounds that nobody made, each of its own kind.
func nobody(n, rate int, random *rand.Rand) map[string][]float32 {
	hz, knockAt := 150+2000*random.Float64(), (0.2+0.4*random.Float64())*float64(n)/float64(rate)
	knock := func(t float64) float64 {
		if t < 0 {
			return 0
		}
		return math.Sin(2*math.Pi*hz/4*t) * math.Exp(-t/0.02)
	}
	rumble := synth.White(n, random)
	for i := 1; i < n; i++ {
		rumble[i] += 0.995 * rumble[i-1]
	}
	sounds := map[string][]float32{
		"white noise": synth.White(n, random),
		"pink noise":  synth.Pink(n, rate, random),
		"rumble":      rumble,
		"a tone":      generate(n, rate, func(t float64) float64 { return math.Sin(2 * math.Pi * hz * t) }),
		"hum":         generate(n, rate, func(t float64) float64 { return math.Mod(50*t, 1) - 0.5 }),
		"a sweep":     generate(n, rate, func(t float64) float64 { return math.Sin(2 * math.Pi * (100 + hz/2*t) * t) }),
		"a knock":     generate(n, rate, func(t float64) float64 { return knock(t - knockAt) }),
		"knocks":      generate(n, rate, func(t float64) float64 { return knock(math.Mod(t, knockAt/2)) }),
	}
	for _, kind := range slices.Sorted(maps.Keys(sounds)) {
		audio.SetLevel(sounds[kind], 0.01)
		synth.AddWhite(sounds[kind], 1e-4, random)
	}
	return sounds
}

func TestTheGuardRefusesNoiseAndFewRealTakes(t *testing.T) {
	ears := responses(t)
	sets := map[string][]take{"typing": read(t, "keyboards/macbook-air/*.flac")}
	for _, probe := range []string{"white", "chirp", "jingle"} {
		sets[probe] = noisy(played(t, ears, probe), 40, 0)
	}
	for _, k := range digits(t) { // each speaker enrols twelve takes of one digit
		number, err := strconv.Atoi(strings.TrimSuffix(k.name[strings.LastIndex(k.name, "_")+1:], ".wav"))
		must(t, err)
		k.trains = number < 12
		sets["digit "+k.session] = append(sets["digit "+k.session], k)
	}
	var allRefused, allAdmitted tally
	for name, set := range sets {
		var examples []quality.Example
		for _, k := range slice.Filter(set, func(k take) bool { return k.trains }) {
			profile := quality.ProfileOf(k.Signal)
			examples = append(examples, quality.Example{User: k.user, Session: k.session, Profile: profile})
		}
		guard := quality.NewGuard(examples)
		var refused tally
		for _, k := range slice.Filter(set, func(k take) bool { return !k.trains }) {
			admitted := guard.Admits(quality.ProfileOf(k.Signal))
			refused.add(!admitted)
			allRefused.add(!admitted)
		}
		refused.atMost(t, refused.all/50, name+", refused")
		for i, k := range slice.Sample(set, 5) {
			for kind, sound := range nobody(len(k.Samples), k.Rate, parallel.Random(i)) {
				admitted := guard.Admits(quality.ProfileOf(k.with(sound).Signal))
				allAdmitted.add(admitted)
				if admitted && (name != "white" || kind != "white noise") { // which is what the probe sounds like
					t.Errorf("%s: %s is admitted", name, kind)
				}
			}
		}
	}
	allRefused.atMost(t, allRefused.all/200, "real takes refused")
	allAdmitted.atMost(t, allAdmitted.all/100, "other sounds admitted")
}

func TestSessionsThatLackABandAreRefused(t *testing.T) {
	var missed tally
	for _, good := range setsToSpoil(t) {
		if good[0].Rate < 16000 {
			continue
		}
		for _, lower := range []int{8000, 16000} {
			set := slices.Clone(good)
			for i := 0; i < len(set); i += 5 {
				set[i].Signal = audio.Resample(audio.Resample(set[i].Signal, lower), set[i].Rate)
				stored(set[i].Samples)
			}
			_, all := measured(set)
			missed.add(quality.Band(all, float64(set[0].Rate)/2) == nil)
		}
	}
	missed.atMost(t, 0, "sets with narrow sessions")
}

func TestAUserWhoRecordedAnEmptyRoomFails(t *testing.T) {
	var missed tally
	for _, set := range setsToSpoil(t) {
		own := slices.IndexFunc(set, func(k take) bool { return k.user != set[0].user })
		own = min(own, len(set)/3)
		for i := range own {
			set[i].user, set[i].Samples = "muted", room(set[i], len(set[i].Samples), 30)
		}
		failures := quality.Failures(measured(set))
		for i := range own {
			missed.add(failures[i].Kind == "")
		}
	}
	missed.atMost(t, 0, "takes of an empty room")
}

func TestSessionsInAnotherScaleAreRefused(t *testing.T) {
	var missed tally
	for _, good := range setsToSpoil(t) {
		for _, gain := range []float64{32768, 1.0 / 32768} {
			set := slices.Clone(good)
			for i, k := range set {
				if k.user == set[0].user && k.session == set[0].session {
					set[i].Samples = atLevel(k.Samples, gain*audio.Level(k.Samples))
				}
			}
			_, all := measured(set)
			missed.add(quality.Scale(all) == nil)
		}
	}
	missed.atMost(t, 0, "sets in two scales")
}

// Once the sessions are dealt out to users at random, nothing tells those users apart.
func TestConfoundsAreFoundWhereThereAreSome(t *testing.T) {
	var raised, missed tally
	for name, set := range setsToSpoil(t) {
		_, all := measured(set)
		sessions := slice.GroupBy(all, func(k quality.Take) [2]string { return [2]string{k.User, k.Session} })
		for draw := range 25 {
			var plain, louder []quality.Take
			for i, session := range parallel.Random(draw, name).Perm(len(sessions)) {
				for _, k := range sessions[session] {
					k.User, k.Session = strconv.Itoa(i%6), strconv.Itoa(i)
					plain = append(plain, k)
					k.Facts = new(*k.Facts)
					k.Level += float32(i % 6 * 6)
					louder = append(louder, k)
				}
			}
			raised.add(confound.Find(plain) != nil)
			missed.add(!strings.Contains(strings.Join(confound.Find(louder), ""), "sound level"))
		}
	}
	raised.atMost(t, 3, "warnings without a confound")
	missed.atMost(t, 3, "users 6 dB apart")
}
