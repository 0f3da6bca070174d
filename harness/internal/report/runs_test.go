package report

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"earmark/harness/audio"
	"earmark/harness/experiment"
	"earmark/harness/feature"
	"earmark/harness/internal/store"
	"earmark/harness/internal/study"
	"earmark/harness/internal/validity/audit"
	"earmark/harness/metric"
	"earmark/harness/score"
)

// oddNames must stay text in every file.
var oddNames = []string{
	"<script>alert(1)</script>", "=1+1", "a_b%", "../x", "Ďurčík Åsa", "张伟", "bell\a\x1b[31m\nline", `\input{x} $#&^~`,
	"[1] *a* | `b`", "a user whose name runs on and on and on, far past the width of any label or column",
}

func numbered(prefix string, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = prefix + strconv.Itoa(i+1)
	}
	return names
}

// recipe describes a made-up run.
type recipe struct {
	users           []string
	sessions, takes int
	keys            []string
	values          [][]string // of each key
	leaveOut        bool
	pruned          bool
	sound           int // frames of the example's features; 0 for no audio
}

// scores trains on each session in turn. Genuine scores lie that many deviations above the rest.
func (s recipe) scores(separation float64, random *rand.Rand) *score.Set {
	set := &score.Set{Users: s.users, WinnerOnly: s.pruned}
	for user := range s.users {
		for take := range s.sessions * s.takes {
			session := strconv.Itoa(take/s.takes + 1)
			set.Takes = append(set.Takes, score.Take{Path: fmt.Sprint(user, "/", take), User: user, Session: session})
		}
	}
	for _, split := range numbered("", s.sessions) {
		t := score.Table{Name: "train " + split, SplitName: "train " + split, Split: split}
		for user := range s.users {
			t.Models = append(t.Models, score.Model{User: user, ID: len(set.Tables)*len(s.users) + user})
			if s.leaveOut {
				t.LeftOut = append(t.LeftOut, user)
			}
		}
		for i, take := range set.Takes {
			test := score.Test{Takes: []int{i}, User: take.User}
			if take.Session == split {
				if test.Claims = score.Others; !s.leaveOut {
					continue
				}
			}
			t.Tests = append(t.Tests, test)
			for user := range s.users {
				value := random.NormFloat64()
				if !test.Meets(user) {
					value = math.NaN()
				} else if user == take.User {
					value += separation
				}
				t.Scores = append(t.Scores, value)
			}
		}
		set.Tables = append(set.Tables, t)
	}
	return set
}

func (s recipe) run() *study.Result {
	random := rand.New(rand.NewPCG(1, 2))
	run := &study.Result{
		Options: metric.Defaults(),
		Name:    "made-up", Title: "A made-up run", Version: "v0", Keys: s.keys, Metric: metric.Accuracy,
		Experiment: "dataset:\n  simulate: skull\n", Methods: "Scores were drawn at random.",
		Data: []store.Data{{Name: "random", Digest: "0123abcd", Simulated: true,
			Users: len(s.users), Sessions: s.sessions, Takes: len(s.users) * s.sessions * s.takes}},
	}
	for i, values := range combinations(s.values) {
		set := s.scores(4.5-2.5*math.Mod(float64(i)*0.145, 1), random)
		point := study.Point{Values: values, Scores: set, Summary: metric.Summarise(set, metric.Defaults()),
			Findings: findingsAt(values...)}
		if s.sound > 0 {
			point.Control = &metric.Estimate{Value: 0.125}
		}
		if s.pruned {
			point.Checked, point.Agreed = 200, 199
		}
		run.Points = append(run.Points, point)
	}
	if s.sound > 0 {
		run.Sounds = s.sounds(random)
	}
	return run
}

func combinations(values [][]string) [][]string {
	all := [][]string{nil}
	for _, axis := range values {
		var longer [][]string
		for _, start := range all {
			for _, value := range axis {
				longer = append(longer, append(slices.Clone(start), value))
			}
		}
		all = longer
	}
	return all
}

// sounds gives each user one resonance.
func (s recipe) sounds(random *rand.Rand) *study.Sounds {
	sounds := &study.Sounds{}
	for bin := range 513 {
		sounds.Hz = append(sounds.Hz, float64(bin)*44100/1024)
		sounds.Probe = append(sounds.Probe, 1e-6*(1+random.Float64()/10))
	}
	for _, user := range s.users {
		peak := 2000 + 2000*random.Float64()
		for _, session := range numbered("", s.sessions) {
			spectrum := study.Spectrum{User: user, Session: session}
			for _, hz := range sounds.Hz {
				spectrum.Density = append(spectrum.Density, 1e-6*(1+random.Float64()/5)/(1+(hz-peak)*(hz-peak)/9e4))
			}
			sounds.Spectra = append(sounds.Spectra, spectrum)
		}
	}
	signal, features := audio.Signal{Rate: 44100, Samples: make([]float32, 44100)}, feature.NewMatrix(s.sound, 24)
	for _, values := range [][]float32{signal.Samples, features.Data} {
		for i := range values {
			values[i] = float32(random.NormFloat64() / 10)
		}
	}
	sounds.Example = study.NewExample(s.users[0]+"/1.wav", signal, features)
	return sounds
}

// lengthsRun has the shape of SkullConduct's Figure 3.
func lengthsRun() *study.Result {
	run := recipe{users: numbered("user", 10), sessions: 2, takes: 5, leaveOut: true, sound: 1,
		keys: []string{"audio.length"}, values: [][]string{{"23s", "15s", "10s", "5s", "1s", "500ms", "50ms"}}}.run()
	run.Source = "Schneegass, Oualil and Bulling, CHI 2016"
	run.Published = []study.Published{{Value: 0.97, Tolerance: 0.005, Measured: run.Points[0].Summary.Estimates[0]}}
	return run
}

// gridRun has the shape of Pleva's Figure 4.
func gridRun() *study.Result {
	run := recipe{users: numbered("typist", 50), sessions: 2, takes: 2, pruned: true, sound: 300,
		keys: []string{"protocol", "system.classifier.states", "system.classifier.mixtures"},
		values: [][]string{{"one session", "two sessions", "three sessions", "random"}, numbered("", 5),
			{"64", "128", "256", "512", "1024"}}}.run()
	run.Layout = experiment.Plot{X: run.Keys[1], Lines: run.Keys[2], Panels: run.Keys[0]}
	return run
}

// oddRun has an odd name wherever a name can be, and something in every table.
func oddRun() *study.Result {
	run := recipe{users: oddNames, sessions: 2, takes: 3, sound: 20,
		keys: []string{"system"}, values: [][]string{oddNames}}.run()
	run.Title, run.Source, run.Methods = oddNames[0], oddNames[7], oddNames[0]
	run.Experiment, run.Warnings = oddNames[6], oddNames
	run.Data[0].Name, run.Data[0].Credit = oddNames[0], oddNames[0]
	run.Points[1].NotAcquired, run.Points[2].NotEnrolled, run.Points[2].Starved = oddNames, oddNames[:2], 7
	for i := range run.Points[1:] {
		difference, _ := metric.Compare(run.Points[i+1].Scores, run.Points[0].Scores, metric.Accuracy, run.Options)
		run.Comparisons = append(run.Comparisons, study.Comparison{Point: i + 1, Difference: difference})
	}
	run.Published = []study.Published{{Fold: oddNames[1], Value: 0.9062, Measured: run.Points[0].Summary.Estimates[0]}}
	return run
}

// scoresRun is another tool's scores: no users, keys, data or sounds.
func scoresRun(trials int) *study.Result {
	random, scores := rand.New(rand.NewPCG(1, 2)), metric.Scores{}
	for i := range trials {
		if i%10 == 0 {
			scores.Genuine = append(scores.Genuine, 3+random.NormFloat64())
		} else {
			scores.Impostor = append(scores.Impostor, random.NormFloat64())
		}
	}
	point := study.Point{Scores: &score.Set{}, Unnamed: metric.AnalyseScores(scores)}
	point.Summary = point.Analyse().Summary(metric.Defaults())
	return &study.Result{
		Title: "scores.txt", Options: metric.Defaults(), Metric: metric.EER,
		Points: []study.Point{point}, Warnings: point.Summary.Warnings,
	}
}

func crowdRun(users int) *study.Result {
	return recipe{users: numbered("listener", users), sessions: 2, takes: 1, sound: 1}.run()
}

func wideRun(values ...[]string) *study.Result {
	return recipe{users: numbered("u", 5), sessions: 2, takes: 4,
		keys: []string{"a.first", "a.second", "a.third"}[:len(values)], values: values}.run()
}

func findingsAt(values ...string) audit.Findings {
	if slices.Contains(values, "random") {
		return audit.Findings{{Kind: audit.SharedSession}}
	}
	return nil
}
