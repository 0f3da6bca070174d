package feature_test

import (
	"fmt"
	"math"

	"earmark/harness/feature"
)

// A preset is set up once for a sample rate, and then serves any number of takes.
func Example() {
	const rate = 16000
	tone := make([]float32, rate)
	for i := range tone {
		tone[i] = float32(math.Sin(2 * math.Pi * 440 * float64(i) / rate))
	}
	extract, err := feature.HTK().ForRate(rate)
	if err != nil {
		panic(err)
	}
	// The first half second and the whole second share their work.
	for _, mfcc := range extract(tone, []int{rate / 2, rate}) {
		fmt.Println(mfcc.Frames, "frames of", mfcc.Width)
	}
	// Output:
	// 48 frames of 39
	// 98 frames of 39
}
