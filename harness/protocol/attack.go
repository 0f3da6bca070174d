package protocol

import (
	"cmp"
	"fmt"
	"slices"

	"earmark/harness/internal/base/wording"
	"earmark/harness/score"
	"earmark/harness/setting"
)

// Attacks says which takes were made to pass as a user's.
type Attacks struct {
	Label  string   `key:"label" required:"true" help:"The label that tells attacks from honest takes."`
	Values []string `key:"values" required:"true" help:"Its values that are kinds of attack, such as [replay, mimic]. Each gets an attack_rate of its own."`
	Target string   `key:"target" help:"The label that names the user who is attacked. Where it is left out or empty, a take attacks its own user."`
}

// Check implements [setting.Checker].
func (a *Attacks) Check() error {
	if len(a.Values) == 0 {
		return setting.Errorf("values", "names no kind of attack")
	}
	return nil
}

// separate returns the roster without the attacks, and a test for each of them.
func (a *Attacks) separate(all *Roster) (*Roster, []score.Test, error) {
	err := cmp.Or(all.checkValues("attacks.label", a.Label, nil), all.checkValues("attacks.values", a.Label, a.Values))
	if a.Target != "" {
		err = cmp.Or(err, all.checkValues("attacks.target", a.Target, nil))
	}
	if err != nil {
		return nil, nil, err
	}
	if other := all.inOtherCase(a.Label, a.Values); other != "" {
		return nil, nil, setting.Errorf("attacks.values", "takes whose %s is spelt %q would count as honest; "+
			"spell each kind in one way, or list that one too", a.Label, other)
	}
	honest := *all
	honest.TakesOf = make([][]int, len(all.Users))
	var attacks []score.Test
	for i, take := range all.Takes {
		if kind, _ := take.Label(a.Label); slices.Contains(a.Values, kind) {
			attacks = append(attacks, score.Test{Takes: []int{i}, Attack: kind, Claims: score.Own})
		} else {
			honest.TakesOf[all.UserOf[i]] = append(honest.TakesOf[all.UserOf[i]], i)
		}
	}
	targets := map[string]int{}
	for _, user := range honest.present() {
		targets[all.Users[user]] = user
	}
	for i, attack := range attacks {
		take := all.Takes[attack.Takes[0]]
		name, _ := take.Label(a.Target)
		target, known := targets[cmp.Or(name, take.User)]
		if !known {
			return nil, nil, setting.Errorf("attacks", "%s attacks %q, who has no honest take; "+
				"name the label of the attacked user under target, and check its spelling (%s)",
				take.Place(), cmp.Or(name, take.User), setting.Suggest(cmp.Or(name, take.User), honest.Values("user")))
		}
		attacks[i].User = target
	}
	return &honest, attacks, nil
}

// overlooked warns of honest takes that name another user as their target, as an attack of an unlisted kind does.
func (a *Attacks) overlooked(honest *Roster) []string {
	var takes []string
	for _, i := range slices.Concat(honest.TakesOf...) {
		take := honest.Takes[i]
		target, _ := take.Label(a.Target)
		if target != "" && target != take.User && slices.Contains(honest.Users, target) {
			kind, _ := take.Label(a.Label)
			takes = append(takes, fmt.Sprintf("%s (%s %q)", take.Place(), a.Label, kind))
		}
	}
	if takes == nil {
		return nil
	}
	return []string{fmt.Sprintf("takes whose %s is another user count as honest unless protocol.attacks.values "+
		"lists their kind: %s", a.Target, wording.Some(takes))}
}

// addAttacks adds those on the users whom the fold enrols.
func (f *Fold) addAttacks(attacks []score.Test) {
	enrolled := map[int]bool{}
	for _, e := range f.Enrolments {
		enrolled[e.User] = true
	}
	for _, attack := range attacks {
		if enrolled[attack.User] {
			f.Tests = append(f.Tests, attack)
		}
	}
}
