package press

import (
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"earmark/harness/audio"
	"earmark/harness/internal/base/testenv"
)

// keyboard is a public set of recordings. Its error is 1 - F1 where it has times, and otherwise that of the counts.
type keyboard struct {
	folder    string
	late      float64 // the seconds by which its sound follows its log
	aim       float64 // of the error, which weighs it in choosing
	tolerated float64
	takes     []typed
}

func publicKeyboards(t testing.TB) []keyboard {
	all := []keyboard{
		{folder: "key-presses/G213", aim: 0.05, tolerated: 0.05},
		{folder: "key-presses/Main", aim: 0.05, tolerated: 0.05},
		{folder: "keyboards/k3p", aim: 0.05, tolerated: 0.05},
		{folder: "keyboards/k750", late: -0.024, aim: 0.05, tolerated: 0.05},
		{folder: "keyboards/dell-denoised", late: 0.05, aim: 0.05, tolerated: 0.05},
		{folder: "keyboards/gated-laptop", late: 0.19, aim: 0.2, tolerated: 0.3},
		{folder: "keyboards/switches", aim: 0.05, tolerated: 0.05},
		{folder: "keyboards/macbook-air", aim: 0.03, tolerated: 0.03},
		{folder: "keyboards/trust", aim: 0.03, tolerated: 0.03},
		{folder: "keyboards/four-typists", aim: 0.06, tolerated: 0.09},
	}
	for i, k := range all {
		all[i].takes = recordings(t, k.folder, k.late)
	}
	return all
}

func recordings(t testing.TB, folder string, late float64) (all []typed) {
	counts := map[string]int{}
	for _, table := range must(filepath.Glob(testenv.PublicData(t, folder, "counts.csv"))) {
		for _, line := range lines(table)[1:] {
			name, count, _ := strings.Cut(strings.TrimSpace(line), ",")
			counts[name] = must(strconv.Atoi(count))
		}
	}
	for _, path := range must(filepath.Glob(testenv.PublicData(t, folder, "*.flac"))) {
		stem := strings.TrimSuffix(path, ".flac")
		take := typed{name: filepath.Base(stem), sound: must(audio.Read(path, nil)).Mono()}
		if take.count = counts[filepath.Base(path)]; take.count == 0 {
			for _, line := range lines(stem + ".keys") {
				take.presses = append(take.presses, late+must(strconv.ParseFloat(strings.Fields(line)[0], 64)))
			}
		}
		all = append(all, take)
	}
	return all
}

// mistakes counts a press as found if it lies within 80 ms of a logged one that no other has taken.
func (t typed) mistakes(strokes []Stroke) (wrong, of float64) {
	if t.presses == nil {
		return math.Abs(float64(len(strokes) - t.count)), float64(t.count)
	}
	left := slices.Clone(t.presses)
	for _, stroke := range strokes {
		if i := slices.IndexFunc(left, func(at float64) bool { return math.Abs(at-stroke.Press) <= 0.08 }); i >= 0 {
			left = slices.Delete(left, i, i+1)
		}
	}
	return float64(len(strokes) - len(t.presses) + 2*len(left)), float64(len(strokes) + len(t.presses))
}

// error is that of the worst file where each file is another keyboard.
func (k *keyboard) error(with tuning, impacts [][]impact) float64 {
	var wrong, of, worst float64
	for i, take := range k.takes {
		w, o := take.mistakes(with.find(impacts[i]))
		wrong, of, worst = wrong+w, of+o, max(worst, w/o)
	}
	if strings.HasSuffix(k.folder, "switches") {
		return worst
	}
	return wrong / of
}

func tunings() (all []tuning) {
	for _, noises := range []float64{0.0007, 0.0015, 0.003} {
		for _, rattles := range []float64{0.18, 0.25, 0.35} {
			for _, rustling := range []float64{0.7, 2} {
				for _, timbres := range []float64{0.3, 0.45} {
					for _, masking := range []float64{0.03, 0.045} {
						all = append(all, tuning{noises, rattles, rustling, timbres, masking})
					}
				}
			}
		}
	}
	return all
}

// Each keyboard is measured with the tuning that does best on the others. The one in use does best on all.
func TestEachKeyboardLeftOut(t *testing.T) {
	if testing.Short() {
		t.Skip("it tries many tunings")
	}
	keyboards, errors := publicKeyboards(t), map[tuning][]float64{}
	for _, k := range keyboards {
		var impacts [][]impact
		for _, take := range k.takes {
			impacts = append(impacts, take.impacts())
		}
		for _, with := range tunings() {
			errors[with] = append(errors[with], k.error(with, impacts))
		}
	}
	bestWithout := func(leftOut int) (best tuning) {
		least := math.Inf(1)
		for _, with := range tunings() {
			sum := 0.0
			for i, k := range keyboards {
				if i != leftOut {
					share := errors[with][i] / k.aim
					sum += share * share
				}
			}
			if sum < least {
				best, least = with, sum
			}
		}
		return best
	}
	if best := bestWithout(-1); best != tuned {
		t.Errorf("the best tuning is %+v, with the errors %.3f", best, errors[best])
	}
	for i, k := range keyboards {
		left, all := errors[bestWithout(i)][i], slices.Collect(maps.Values(errors))
		worst := slices.MaxFunc(all, func(a, b []float64) int { return int(1e6 * (a[i] - b[i])) })[i]
		t.Logf("| `%s` | %.1f | %.1f | %.1f |", filepath.Base(k.folder), 100*left, 100*errors[tuned][i], 100*worst)
		if left > k.tolerated {
			t.Errorf("%s has an error of %.3f when it is left out", k.folder, left)
		}
	}
}

func BenchmarkFind(b *testing.B) {
	all := typed{sound: audio.Signal{Rate: 44100}}
	slow, fast := recordings(b, "key-presses/G213", 0), recordings(b, "keyboards/four-typists", 0)
	for _, take := range slices.Concat(slow, fast) {
		all.sound.Samples = append(all.sound.Samples, take.sound.Samples...)
	}
	for b.Loop() {
		all.find()
	}
	b.ReportMetric(all.sound.Duration().Seconds()*float64(b.N)/b.Elapsed().Seconds(), "x-real-time")
}
