// Noises writes a dataset of any size for benchmarks: noise through a resonance that is each user's own.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"earmark/harness/audio"
)

func main() {
	users := flag.Int("users", 10, "how many users")
	takes := flag.Int("takes", 5, "takes in each of a user's two sessions")
	length := flag.Duration("length", time.Second, "of a take")
	rate := flag.Int("rate", 16000, "samples a second")
	out := flag.String("out", "noises", "the folder to write USER/SESSION/TAKE.wav into")
	flag.Parse()

	random, samples := rand.New(rand.NewPCG(1, 1)), make([]float32, audio.Samples(*length, *rate))
	for i := range *users * 2 * *takes {
		user := i / (2 * *takes)
		feedback := 1.8 * math.Cos(0.2+2.7*float64(user)/float64(*users))
		var last, before float64
		for j := range samples {
			last, before = 0.02*(random.Float64()-0.5)+feedback*last-0.81*before, last
			samples[j] = float32(last)
		}
		dir := filepath.Join(*out, fmt.Sprint("u", user), fmt.Sprint(i / *takes % 2))
		take := audio.Recording{Rate: *rate, Channels: [][]float32{samples}}
		file := filepath.Join(dir, fmt.Sprint(i%*takes, ".wav"))
		if err := errors.Join(os.MkdirAll(dir, 0o777), audio.WriteWAV(file, take, "")); err != nil {
			log.Fatal(err)
		}
	}
}
