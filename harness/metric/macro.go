package metric

// macroF1 is the mean, over the tested users, of their F1 in identification: twice the tests that they
// rightly win, over their tests and all that they win.
func (id *identification) macroF1() *measurement {
	accuracy := id.rank(1)
	if accuracy == nil {
		return nil
	}
	tests := id.byUser
	right, won := make([]float64, len(tests)), make([]float64, len(tests))
	id.winners(func(user, winner int, share float64) {
		won[winner] += share
		if winner == user {
			right[user] += share
		}
	})
	terms := map[int]float64{}
	for user := range tests {
		if tests[user] > 0 {
			terms[user] = 2 * right[user] / (tests[user] + won[user])
		}
	}
	f := meanOverUsers(terms, len(tests))
	// Deleting either user of a confused pair takes the error from the other's F1.
	others := max(float64(f.users-1), 1)
	id.winners(func(user, winner int, share float64) {
		if winner != user {
			f.deletions[user] += share * terms[winner] / (tests[winner] + won[winner]) / others
			f.deletions[winner] += share * (2 - terms[user]) / (tests[user] + won[user]) / others
		}
	})
	f.trials, f.binomial, f.unseenUser = accuracy.trials, accuracy.binomial, accuracy.unseenUser
	return f
}
