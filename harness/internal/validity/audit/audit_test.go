package audit_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"earmark/harness/experiment"
	"earmark/harness/internal/engine"
	"earmark/harness/internal/study"
	"earmark/harness/internal/validity/audit"
	"earmark/harness/protocol"
	"earmark/harness/setting"
)

// plugIn is a protocol of which earmark knows nothing but its splits.
type plugIn struct {
	Trains string `key:"trains" oneof:"odd-takes first-session everything"`
}

func (*plugIn) Traits() protocol.Traits { return protocol.Traits{} }

func (p *plugIn) Splits(r *protocol.Roster, _, _ int) ([]protocol.Split, error) {
	split := protocol.Split{Kind: "train", Label: p.Trains}
	for user, takes := range r.TakesOf {
		m := protocol.Member{User: user, All: takes}
		for i, take := range takes {
			trains := p.Trains == "odd-takes" && i%2 == 0 || p.Trains == "first-session" && r.Takes[take].Session == "1"
			if trains || p.Trains == "everything" {
				m.Train = append(m.Train, take)
			}
			if !trains {
				m.Test = append(m.Test, take)
			}
		}
		m.Impostor = m.Test
		split.Members = append(split.Members, m)
	}
	return []protocol.Split{split}, nil
}

func init() { protocol.Register("plug-in", "", &plugIn{}) }

func evaluate(t *testing.T, table, yaml string) (*study.Result, error) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "t.csv"), []byte(table), 0o666); err != nil {
		t.Fatal(err)
	}
	e, err := experiment.Parse("e", []byte(yaml), setting.Source{Name: "e.yaml", Dir: dir}, experiment.Overrides{})
	if err != nil {
		t.Fatal(err)
	}
	plan, err := engine.NewPlan(t.Context(), e)
	if err != nil {
		return nil, err
	}
	return plan.Run(t.Context(), engine.Options{})
}

const valueHeads = "a,b,c,d,e,f,g,h"

type vector [8]float64

func (v vector) moved(size float64, random *rand.Rand) vector {
	for i := range v {
		v[i] += size * random.NormFloat64()
	}
	return v
}

func (v vector) String() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprintf("%.5f", [8]float64(v)), "[]"), " ", ",")
}

// sittingsTable has nothing of a user in it: takes are alike only where they are from one sitting.
// The label posture varies within a sitting, and room between them.
func sittingsTable(users, sittings, takes int, session func(user, sitting int) string, random *rand.Rand) string {
	var text strings.Builder
	text.WriteString("user,session,take,posture,room," + valueHeads + "\n")
	for u := range users {
		for s := range sittings {
			centre := vector{}.moved(1, random)
			for i := range takes {
				fmt.Fprintf(&text, "u%d,%s,%d,p%d,r%d,%v\n", u, session(u, s), s*takes+i+1, i%2, s%2,
					centre.moved(0.1, random))
			}
		}
	}
	return text.String()
}

func TestEveryAccuracyThatSittingsGiveIsMarkedAndNoOther(t *testing.T) {
	numbered := func(_, sitting int) string { return fmt.Sprint(sitting + 1) }
	unnamed := func(_, _ int) string { return "1" }
	own := func(user, sitting int) string { return fmt.Sprintf("u%d-%d", user, sitting) }
	dated := func(user, sitting int) string { return fmt.Sprintf("2024-%02d-%02d", sitting+1, user%28+1) }
	ways := []struct {
		sessions string
		session  func(user, sitting int) string
		sittings int
	}{
		{"", numbered, 2}, {"", numbered, 4}, {"{in_order: true}", own, 2}, {"{dates: session}", dated, 4},
		{"{blocks: 2, recorded_apart: true}", unnamed, 2}, {"{takes: TAKES, recorded_apart: true}", unnamed, 4},
		{"{blocks: 2}", unnamed, 1}, {"{blocks: 3}", unnamed, 1}, {"{takes: 2}", unnamed, 1},
	}
	bySitting := map[string]bool{
		"type: session-split": true, "train: [1]": true, "type: leave-one-user-out": true,
		"train: [1], impostors: {sessions: [1], takes: 2}": true, "type: plug-in, trains: first-session": true,
		"train_where: {posture: [p0]}, test_where: {posture: [p1]}": true, "by: room": true,
		"by: posture": false, "type: leave-one-user-out, by: posture": false, "type: random-split": false,
		"type: plug-in, trains: odd-takes": false,
	}
	extras := []string{"", ", user_folds: 2", ", train_takes: 1, repeats: 2", ", users: 20"}
	for _, way := range ways {
		for i, keys := range slices.Sorted(maps.Keys(bySitting)) {
			if keys == "by: room" && way.sittings == 1 {
				continue
			}
			random := rand.New(rand.NewPCG(uint64(i), uint64(len(way.sessions)+way.sittings)))
			takes := 6 + random.IntN(4)
			table := sittingsTable(24+random.IntN(8), way.sittings, takes, way.session, random)
			yaml := fmt.Sprintf("protocol: {%s%s}\ndataset:\n  path: t.csv\n", keys, extras[random.IntN(len(extras))])
			if way.sessions != "" {
				yaml += "  sessions: " + strings.Replace(way.sessions, "TAKES", fmt.Sprint(takes), 1) + "\n"
			}
			result, err := evaluate(t, table, yaml+"system: {classifier: {type: knn}}")
			if err != nil {
				t.Fatalf("%s%v", yaml, err)
			}
			point := result.Points[0]
			isHonest := bySitting[keys] && way.sittings > 1
			if isMarked := point.Optimism("accuracy") != nil; isMarked == isHonest {
				t.Errorf("%sthe findings are %v", yaml, point.Findings)
			}
			// The accuracy itself is the outside judge of which splits are honest.
			accuracy, found := point.Summary.Find("accuracy")
			if found && (accuracy.Value > point.Summary.Chance+0.15) == isHonest {
				t.Errorf("%sthe accuracy is %v, and chance %v", yaml, accuracy.Value, point.Summary.Chance)
			}
		}
	}
}

func TestFoldsThatCannotBeFairAreRefusedWithTheirCause(t *testing.T) {
	table := sittingsTable(6, 2, 4, func(_, s int) string { return fmt.Sprint(s + 1) }, rand.New(rand.NewPCG(1, 1)))
	for keys, want := range map[string]string{
		"type: plug-in, trains: everything":      "t.csv:2 against a model that is trained on it",
		"train: [1], impostors: {sessions: [1]}": "protocol.impostors.takes",
	} {
		_, err := evaluate(t, table, "dataset: {path: t.csv}\nsystem: {classifier: {type: svm}}\nprotocol: {"+keys+"}")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", keys, err, want)
		}
	}
}

// attacksTable has each user try an ordinary take on every other. With two groups of users, an attack is of the
// kind near if it comes from the victim's group, and else far. The two kinds are equally strong.
func attacksTable(users int, random *rand.Rand) string {
	var text strings.Builder
	text.WriteString("user,session,take,kind,victim," + valueHeads + "\n")
	for u := range users {
		centre := vector{}.moved(1, random)
		for i := range 24 {
			fmt.Fprintf(&text, "u%d,%d,%d,honest,,%v\n", u, i/12+1, i, centre.moved(1, random))
		}
		for victim := range users {
			if kind := []string{"near", "far"}[(u+victim)%2]; victim != u {
				fmt.Fprintf(&text, "u%d,2,%d,%s,u%d,%v\n", u, 100+victim, kind, victim, centre.moved(1, random))
			}
		}
	}
	return text.String()
}

const attacked = `dataset: {path: t.csv}
system: {classifier: {type: lda}}
protocol: {train: [1], user_folds: 2, attacks: {label: kind, values: [near, far], target: victim}}
`

func TestAttackersFromTheBackgroundDoAsWellAsOthers(t *testing.T) {
	const draws = 12
	var near, far float64
	for seed := range uint64(draws) {
		result, err := evaluate(t, attacksTable(20, rand.New(rand.NewPCG(seed, 2))), attacked)
		if err != nil {
			t.Fatal(err)
		}
		point := result.Points[0]
		if point.Findings != nil {
			t.Errorf("the findings are %v", point.Findings)
		}
		near += study.Find(point.Summary, "attack_rate_near").Value / draws
		far += study.Find(point.Summary, "attack_rate_far").Value / draws
	}
	t.Log(near, far)
	if far < 0.85*near || far > 1.15*near {
		t.Errorf("attackers from the background pass at %.3f, and the others at %.3f", far, near)
	}
}

func TestASmallBackgroundHasOnlyItsOwnAttacksMarked(t *testing.T) {
	result, err := evaluate(t, attacksTable(8, rand.New(rand.NewPCG(1, 2))),
		attacked+"sweep: {system.classifier.type: [lda, knn]}")
	if err != nil {
		t.Fatal(err)
	}
	learner, alone := result.Points[0], result.Points[1]
	want := audit.Findings{{Kind: audit.SeenAttackers, Attack: "far"}}
	if !slices.Equal(learner.Findings, want) || alone.Findings != nil {
		t.Errorf("the findings are %v and %v", learner.Findings, alone.Findings)
	}
	for name, isMarked := range map[string]bool{"attack_rate_far": true, "attack_rate_near": false, "eer": false} {
		if (learner.Optimism(name) != nil) != isMarked {
			t.Errorf("%s: %v", name, learner.Optimism(name))
		}
	}
}
