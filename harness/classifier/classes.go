package classifier

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"earmark/harness/internal/base/slice"
)

// classSet is a fold as the classifiers that tell users apart see it: standardised vectors in classes.
//
// Each of the other users is a class, and one fit serves them all. An enrolled user who is not among
// them is a newcomer: a further class, learnt against the others but never against another newcomer.
type classSet struct {
	space     vectorSpace   // learnt from the others
	others    [][][]float32 // the vectors of each of the first classes
	newcomers [][][]float32 // and of the classes after them
	enrolled  []int32       // each enrolled user's class
}

func newClassSet(enrolled, others []User, compress bool) (classSet, error) {
	var set classSet
	takes := slices.Concat(takesOf(others)...)
	if compress {
		set.space.Units = reciprocals(slice.Map(columnsOf(takes), medianSize))
		takes = applyAll(&set.space, takes)
	}
	columns := columnsOf(takes)
	spreads := slice.Map(columns, func(column []float64) float64 { return stat.PopStdDev(column, nil) })
	set.space.Standard = &scaling{slice.Convert[float32](slice.Map(columns, mean)), reciprocals(spreads)}

	classes := map[string]int{}
	for class, user := range others {
		classes[user.Name] = class
		set.others = append(set.others, slice.Map(user.Takes, set.space.vector))
	}
	for _, user := range enrolled {
		class, known := classes[user.Name]
		if known && len(others) == 1 {
			return set, fmt.Errorf("there is nobody to tell user %s from; "+
				"add users, or choose a classifier that needs no others, such as knn", user.Name)
		}
		if !known {
			class = len(others) + len(set.newcomers)
			set.newcomers = append(set.newcomers, slice.Map(user.Takes, set.space.vector))
		}
		set.enrolled = append(set.enrolled, int32(class))
	}
	return set, nil
}

// flatten lists the vectors of some classes, and the class of each.
func flatten(byClass [][][]float32) (vectors [][]float32, classes []int) {
	for class, own := range byClass {
		vectors = append(vectors, own...)
		classes = append(classes, slices.Repeat([]int{class}, len(own))...)
	}
	return vectors, classes
}

// fewerTakes is the remedy where a classifier would take too long.
const fewerTakes = "set protocol.train_takes or protocol.users, or choose lda or forest"
