package exchange

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// pair is a model or user, and a test. Their names are never joined, so `1 23` is not `12 3`.
type pair [2]int32

func readKeyAndScores(key, scores *file, keyScheme, scoresScheme scheme) (*trials, error) {
	names := newNames()
	asked, keyErr := key.readTrials(keyScheme, names)
	scored := &gatherer{file: scores, scheme: scoresScheme, names: names}
	scored.models.like, scored.tests.like = asked.models, asked.tests // scores mostly come in the key's order
	if err := cmp.Or(keyErr, scores.eachLine(scoresScheme, scored.addLine)); err != nil {
		return nil, err
	}
	return join(key, scores, asked, scored.trials())
}

// join gives the key's trials their scores: by name where both files name the tests, and else line by line.
func join(key, scores *file, asked, scored *trials) (*trials, error) {
	asked.format = fmt.Sprintf("a key with the columns %s, and scores with the columns %s", asked.scheme, scored.scheme)
	if len(asked.tests) == 0 || len(scored.tests) == 0 {
		if lines := max(len(asked.labels), len(asked.users)); lines != len(scored.scores) {
			return nil, fmt.Errorf("%s has %d trials, but %s has %d scores; "+
				"without names they are matched line by line",
				key.name, lines, scores.name, len(scored.scores))
		}
		asked.scores = scored.scores
		return asked, nil
	}
	withModels := len(asked.models) > 0 && len(scored.models) > 0
	if slices.Equal(asked.tests, scored.tests) && (!withModels || slices.Equal(asked.models, scored.models)) {
		asked.scores = scored.scores
		return asked, nil
	}
	askedPairs, scoredPairs := asked.pairs(withModels), scored.pairs(withModels)
	place := make(map[pair]int, len(scoredPairs))
	for i, p := range scoredPairs {
		if earlier, ok := place[p]; ok && scored.scores[earlier] != scored.scores[i] {
			return nil, fmt.Errorf("%s gives the trial %.100q two different scores; keep one", scores.name,
				scored.name(i))
		}
		place[p] = i
	}
	asked.scores = make([]float64, len(askedPairs))
	used, unused := make([]bool, len(scoredPairs)), len(place)
	for i, p := range askedPairs {
		at, ok := place[p]
		if !ok {
			return nil, fmt.Errorf("%s has no score for the trial %.100q; score it, or write nan if it failed",
				scores.name, asked.name(i))
		}
		asked.scores[i] = scored.scores[at]
		if !used[at] {
			used[at] = true
			unused--
		}
	}
	if unused > 0 && key.subset == "" {
		scores.warnf("%d of the scores belong to no trial, and were left out", unused)
	}
	return asked, nil
}

func (t *trials) pairs(withModels bool) []pair {
	pairs := make([]pair, len(t.tests))
	for i, test := range t.tests {
		pairs[i][1] = test
		if withModels {
			pairs[i][0] = t.models[i]
		}
	}
	return pairs
}

// name describes a trial whose test has a name.
func (t *trials) name(i int) string {
	name := strings.ReplaceAll(t.names.tests.words[t.tests[i]], "\t", " ")
	if len(t.models) > 0 {
		return t.names.people.words[t.models[i]] + " " + name
	}
	return name
}
