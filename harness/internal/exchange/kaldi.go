package exchange

import (
	"bytes"
	"fmt"
	"slices"

	"earmark/harness/score"
)

const target, nontarget = "target", "nontarget"

func isTarget(field []byte) bool { return bytes.EqualFold(field, []byte(target)) }
func isLabel(field []byte) bool  { return isTarget(field) || bytes.EqualFold(field, []byte(nontarget)) }

// isTrial recognises `MODEL TEST target`.
func isTrial(fields [][]byte) bool { return len(fields) == 3 && isLabel(fields[2]) }

// isNumberedTrial recognises `MODEL TEST 1`, which would pass for a score, by the other file's line.
func isNumberedTrial(trial, scored [][]byte) bool {
	return len(trial) == 3 && len(scored) == 3 && slices.EqualFunc(trial[:2], scored[:2], bytes.Equal) &&
		slices.Contains([]string{"0", "1"}, string(trial[2]))
}

// isLabelledScore recognises `SCORE target` and `MODEL TEST SCORE target`.
func isLabelledScore(fields [][]byte) bool {
	return (len(fields) == 2 || len(fields) == 4) && isLabel(fields[len(fields)-1])
}

func (f *file) readLabelledScores() (*Imported, error) {
	var trials scoreLists
	isData := func(field []byte) bool { return isLabel(field) || isNumber(field) }
	err := f.eachLine(isData, func(fields [][]byte) error {
		if !isLabelledScore(fields) {
			return f.errorf("expected a score and then %s or %s", target, nontarget)
		}
		value, err := f.score(string(fields[len(fields)-2]))
		trials.add(isTarget(fields[len(fields)-1]), value)
		return err
	})
	return trials.imported(), err
}

// kaldiFiles is what a trials file and a scores file hold.
type kaldiFiles struct {
	models, tests names
	asked, scored []pair
	genuine       []bool    // of asked
	values        []float64 // of scored
}

func readTrialsAndScores(trials, scores *file) (*Imported, error) {
	var k kaldiFiles
	if err := k.readTrials(trials); err != nil {
		return nil, err
	}
	if err := k.readScores(scores); err != nil {
		return nil, err
	}
	if !slices.Equal(k.asked, k.scored) {
		if err := k.align(scores); err != nil {
			return nil, err
		}
	}
	var lists scoreLists
	for i, value := range k.values {
		lists.add(k.genuine[i], value)
	}
	return lists.imported(), nil
}

func (k *kaldiFiles) pair(fields [][]byte) pair {
	return pair{k.models.of(fields[0]), k.tests.of(fields[1])}
}

func (k *kaldiFiles) name(p pair) string { return k.models.words[p[0]] + " " + k.tests.words[p[1]] }

func (k *kaldiFiles) readTrials(f *file) error {
	return f.eachLine(isLabel, func(fields [][]byte) error {
		if !isTrial(fields) {
			return f.errorf("expected a model, a test and then %s or %s", target, nontarget)
		}
		k.asked, k.genuine = append(k.asked, k.pair(fields)), append(k.genuine, isTarget(fields[2]))
		return nil
	})
}

func (k *kaldiFiles) readScores(f *file) error {
	k.scored, k.values = make([]pair, 0, len(k.asked)), make([]float64, 0, len(k.asked))
	return f.eachLine(isNumber, func(fields [][]byte) error {
		if len(fields) != 3 {
			return f.errorf("expected a model, a test and a score")
		}
		value, err := f.score(string(fields[2]))
		k.scored, k.values = append(k.scored, k.pair(fields)), append(k.values, value)
		return err
	})
}

// align puts the values in the order of the trials.
func (k *kaldiFiles) align(scores *file) error {
	place := make(map[pair]int, len(k.scored))
	for i, p := range k.scored {
		if earlier, ok := place[p]; ok && k.values[earlier] != k.values[i] {
			return fmt.Errorf("%s gives the trial %.100q two different scores; keep one", scores.name, k.name(p))
		}
		place[p] = i
	}
	values, used, spare := make([]float64, len(k.asked)), make([]bool, len(k.scored)), len(place)
	for i, p := range k.asked {
		at, ok := place[p]
		if !ok {
			return fmt.Errorf("%s has no score for the trial %.100q; score it, or write nan if it failed", scores.name,
				k.name(p))
		}
		if values[i] = k.values[at]; !used[at] {
			used[at] = true
			spare--
		}
	}
	if spare > 0 {
		scores.warnf("%d of the scores belong to no trial, and were left out", spare)
	}
	k.values = values
	return nil
}

var kaldiOutputs = []output{
	{"txt", func(e *export) {
		e.eachTrial(true, true, func(c score.Cell) { e.line(' ', number(c.Score), label(c)) })
	}},
	{"trials", func(e *export) {
		e.eachTrial(true, true, func(c score.Cell) {
			e.line(' ', e.modelWord(c), e.takeWords[c.Test.Takes[0]], label(c))
		})
	}},
	{"scores", func(e *export) { e.eachTrial(true, true, e.pairAndScore) }},
}

func label(c score.Cell) string {
	if c.Kind == score.Genuine {
		return target
	}
	return nontarget
}
