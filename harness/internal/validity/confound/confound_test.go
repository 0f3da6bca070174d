package confound

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"earmark/harness/internal/base/parallel"
	"earmark/harness/internal/validity/quality"
)

func TestFind(t *testing.T) {
	aac := quality.Recorder{Format: "M4A", LossyCodec: "aac", Rate: 16000, Channels: 1}
	for want, change := range map[string]func(take *quality.Take, user, session int){
		"": func(*quality.Take, int, int) {},
		// What all users have in one session tells none apart.
		" ": func(take *quality.Take, _, session int) {
			if session == 1 {
				take.Recorded, take.Level = aac, take.Level-20
			}
		},
		"the rate alone would tell users apart (u0: 16000 Hz; u1: 32000 Hz)": func(take *quality.Take, user, _ int) {
			take.Recorded.Rate = 16000 * (user + 1)
		},
		"the microphone alone would tell users apart (u0: USB; u2: jack)": func(take *quality.Take, user, _ int) {
			take.Labels = map[string]string{"microphone": []string{"USB", "jack"}[user/2], "volume": "-30"}
		},
		"the number of channels alone": func(take *quality.Take, user, _ int) { take.Recorded.Channels += user / 2 },
		"the format alone": func(take *quality.Take, user, _ int) {
			take.Recorded.Format += fmt.Sprint(user)
		},
		"the lossy coding alone would tell users apart (u0: none; u3: aac)": func(take *quality.Take, user, _ int) {
			if user == 3 {
				take.Recorded = aac
			}
		},
		"  ": func(take *quality.Take, user, _ int) {
			take.Level = -20 + 0.1*float32(user)
		},
		"the duration alone": func(take *quality.Take, user, _ int) { take.Seconds += float32(user) },
		"the sound level":    func(take *quality.Take, user, _ int) { take.Level -= 6 * float32(user) },
	} {
		random := parallel.Random(1, "takes")
		takes := make([]quality.Take, 40)
		for i := range takes {
			takes[i] = quality.Take{
				User:     fmt.Sprint("u", i/10),
				Recorded: quality.Recorder{Format: "WAV 16-bit", Rate: 16000, Channels: 1},
				Facts:    &quality.Facts{Seconds: 1 + random.Float32(), Level: -20 + float32(random.NormFloat64())},
			}
			change(&takes[i], i/10, i%2)
		}
		got, want := Find(takes), strings.TrimSpace(want)
		if len(got) != min(len(want), 1) || !strings.HasPrefix(strings.Join(got, ""), want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestExplainedByUser(t *testing.T) {
	// By hand: the total variance is 125.5/5, and that within the groups 1.
	if got := explainedByUser([][]float64{{1, 2, 3}, {10, 11, 12}}); math.Abs(got-(1-1/25.1)) > 1e-12 {
		t.Error(got)
	}
	if got := explainedByUser([][]float64{{1, 2}, {3, 4}}); got != 0 {
		t.Error("four values prove nothing, but gave", got)
	}
}

// Each session has a level of its own, and no user has. Take by take, the users would explain most of it.
func TestALevelThatGoesWithTheSessionTellsNoUserApart(t *testing.T) {
	var takes []quality.Take
	for i, level := range []float32{-20, -24, -26, -30, -18, -22, -27, -23} {
		facts := &quality.Facts{Level: level}
		take := quality.Take{User: fmt.Sprint("u", i/2), Session: fmt.Sprint(i % 2), Facts: facts}
		takes = append(takes, slices.Repeat([]quality.Take{take}, 10)...)
	}
	if got := Find(takes); got != nil {
		t.Errorf("got %q", got)
	}
}
