package source

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"golang.org/x/text/unicode/norm"

	"earmark/harness/dataset"
	"earmark/harness/internal/base/wording"
	"earmark/harness/setting"
)

// arrange turns the takes as listed into the dataset that the settings ask for.
func (l *loader) arrange(ctx context.Context) error {
	if len(l.data.Takes) == 0 {
		return fmt.Errorf("%s: exclude leaves no take", l.data.Name)
	}
	l.respell(l.data.Takes)
	numbered := complete(l.data.Takes)
	for _, step := range []func() error{
		func() error { return l.joinKeys(ctx) },
		func() error { return l.join(numbered) },
		l.keysFromTimings,
		func() error { return l.keepSelected(false) },
		func() error { return l.cutAll(ctx) },
		l.makeSessions,
		func() error { return l.keepSelected(true) },
		l.forgetKeys,
		l.checkLookalikes,
		l.tellApart,
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// complete sorts the takes and supplies missing labels. It reports whether it had to
// number several takes of one session.
func complete(takes []dataset.Take) (numbered bool) {
	for i := range takes {
		takes[i].Session = cmp.Or(takes[i].Session, "1")
	}
	slices.SortFunc(takes, compareTakes)
	for session := range runs(takes, sameSession) {
		for i := 0; i < len(session) && session[i].Take == ""; i++ {
			session[i].Take = strconv.Itoa(i + 1)
			numbered = numbered || i > 0
		}
	}
	return numbered
}

// keepSelected applies select to the labels that may have to be made first, or to all others.
func (l *loader) keepSelected(made bool) error {
	for _, choice := range l.Select {
		ofCuts := l.Cut != nil && (choice.Name == MarkLabel || choice.Name == RecordingLabel)
		if (choice.Name == "session" || ofCuts) != made {
			continue
		}
		values := dataset.Distinct(l.data.Takes, choice.Name)
		if len(values) == 0 {
			return l.unknownLabel("select", choice.Name)
		}
		wanted := map[string]bool{}
		for _, value := range choice.Value {
			value = norm.NFC.String(value)
			if _, found := slices.BinarySearchFunc(values, value, wording.NaturalOrder); !found {
				return fmt.Errorf("dataset.select: no take has the %s %q; %s", choice.Name, value,
					setting.Suggest(value, values))
			}
			wanted[value] = true
		}
		before := len(l.data.Takes)
		l.data.Takes = slices.DeleteFunc(l.data.Takes, func(t dataset.Take) bool {
			value, _ := t.Label(choice.Name)
			return !wanted[value]
		})
		l.data.Excluded += before - len(l.data.Takes)
	}
	return nil
}

func (l *loader) unknownLabel(key, name string) error {
	return fmt.Errorf("dataset.%s: the takes have no label %q; %s", key, name,
		setting.Suggest(name, slices.Concat(dataset.Identifying, l.data.FurtherLabels())))
}

// tellApart gives takes that differ only in a further label, such as the microphone, names of their own.
func (l *loader) tellApart() error {
	labels := l.data.FurtherLabels()
	for namesakes := range runs(l.data.Takes, sameTake) {
		for _, label := range labels {
			if len(namesakes) > 1 && len(dataset.Distinct(namesakes, label)) > 1 {
				for i := range namesakes {
					namesakes[i].Take += "-" + namesakes[i].Labels[label]
				}
			}
		}
	}
	slices.SortFunc(l.data.Takes, compareTakes)
	return checkUnique(l.data.Takes)
}

// checkUnique refuses sorted takes of which two have the same user, session and take.
func checkUnique(takes []dataset.Take) error {
	for same := range runs(takes, sameTake) {
		if len(same) > 1 {
			return fmt.Errorf("%s and %s are both %s; give each its own take or session, or leave one out",
				same[0].Place(), same[1].Place(), same[0].Identity())
		}
	}
	return nil
}

func compareTakes(a, b dataset.Take) int {
	if order := wording.NaturalOrder(a.User, b.User); order != 0 {
		return order
	}
	if order := wording.NaturalOrder(a.Session, b.Session); order != 0 {
		return order
	}
	if order := wording.NaturalOrder(a.Take, b.Take); order != 0 {
		return order
	}
	return cmp.Or(wording.NaturalOrder(a.Path, b.Path), cmp.Compare(a.Start, b.Start))
}

// runs splits takes wherever two neighbours are not alike.
func runs(takes []dataset.Take, alike func(a, b *dataset.Take) bool) iter.Seq[[]dataset.Take] {
	return func(yield func([]dataset.Take) bool) {
		for start, end := 0, 1; start < len(takes); end++ {
			if end == len(takes) || !alike(&takes[start], &takes[end]) {
				if !yield(takes[start:end]) {
					return
				}
				start = end
			}
		}
	}
}

func sameUser(a, b *dataset.Take) bool    { return a.User == b.User }
func sameSession(a, b *dataset.Take) bool { return sameUser(a, b) && a.Session == b.Session }
func sameTake(a, b *dataset.Take) bool    { return sameSession(a, b) && a.Take == b.Take }
