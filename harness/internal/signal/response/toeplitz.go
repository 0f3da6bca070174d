package response

import "github.com/tphakala/simd/f64"

// solveToeplitz solves T x = b by Levinson's recursion, where T is symmetric, positive definite and
// has that first row. It also returns the sum of each diagonal of T's inverse, by Musicus's formula.
func solveToeplitz(row, b []float64) (x, diagonals []float64) {
	n := len(b)
	// The predictor grows at its end, and its mirror image at its beginning.
	predictor, mirror, old := make([]float64, n), make([]float64, n), make([]float64, n)
	predictor[0], mirror[n-1] = 1, 1
	reversed := make([]float64, n)
	for i := range reversed {
		reversed[i] = row[n-1-i]
	}
	x = make([]float64, n)
	unexplained := row[0]
	x[0] = b[0] / unexplained
	for m := 1; m < n; m++ {
		lags := reversed[n-1-m : n-1]
		reflection := -f64.DotProduct(predictor[:m], lags) / unexplained
		forwards, backwards := predictor[:m+1], mirror[n-1-m:]
		copy(old, forwards)
		f64.AddScaled(forwards, reflection, backwards)
		f64.AddScaled(backwards, reflection, old[:m+1])
		unexplained *= 1 - reflection*reflection
		f64.AddScaled(x[:m+1], (b[m]-f64.DotProduct(x[:m], lags))/unexplained, backwards)
	}

	ramped := old
	for i, value := range predictor {
		ramped[i] = float64(i) * value
	}
	diagonals = make([]float64, n)
	for lag := range diagonals {
		plain, weighted := f64.DotProduct(predictor, predictor[lag:]), f64.DotProduct(ramped, predictor[lag:])
		diagonals[lag] = (float64(n-lag)*plain - 2*weighted) / unexplained
	}
	return x, diagonals
}
