package classifier_test

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"earmark/harness/classifier"
	"earmark/harness/feature"
	"earmark/harness/internal/store/codec"
	"earmark/harness/setting"
)

// system is a classifier, and the others whom it learns from.
type system struct {
	classifier.Settings
	others [][]feature.Matrix
}

func newSystem(t testing.TB, settings string, others [][]feature.Matrix) system {
	t.Helper()
	read, err := setting.Read[classifier.Settings](settings, setting.Source{Name: "test"})
	if err != nil {
		t.Fatal(err)
	}
	return system{*read, others}
}

// named calls the users prefix0, prefix1 and so on.
func named(prefix string, users [][]feature.Matrix) (all []classifier.User) {
	for i, takes := range users {
		all = append(all, classifier.User{Name: prefix + strconv.Itoa(i), Takes: takes})
	}
	return all
}

func (s system) fit(t testing.TB, users ...[]feature.Matrix) classifier.Scorer {
	t.Helper()
	scorer, err := s.Fitter().Fit(t.Context(), named("user", users), named("other", s.others))
	if err != nil {
		t.Fatal(s.Type.Name, err)
	}
	return scorer
}

// score enrols one user, and scores a test.
func (s system) score(t testing.TB, takes []feature.Matrix, test feature.Matrix) float64 {
	t.Helper()
	return scoresOf(s.fit(t, takes), test, 1)[0]
}

func scoresOf(scorer classifier.Scorer, test feature.Matrix, users int) []float64 {
	scores := make([]float64, users)
	scorer.Score(test, slices.Repeat([]bool{true}, users), scores)
	return scores
}

// throughStorage returns the scorer as a model file would give it back.
func throughStorage(t testing.TB, scorer classifier.Scorer) (back classifier.Scorer) {
	t.Helper()
	encoder := codec.Encoder{Arrays: map[string][]byte{}}
	document, err := encoder.Encode(reflect.ValueOf(&scorer).Elem(), "scorer")
	if err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal(document)
	if err != nil {
		t.Fatal(err)
	}
	parser := json.NewDecoder(bytes.NewReader(text))
	parser.UseNumber()
	if err := parser.Decode(&document); err != nil {
		t.Fatal(err)
	}
	decoder := codec.Decoder{Array: func(name string) ([]byte, error) { return encoder.Arrays[name], nil }}
	if err := decoder.Decode(document, reflect.ValueOf(&back).Elem(), "scorer"); err != nil {
		t.Fatal(err)
	}
	return back
}
