package slurm

import (
	"slices"
	"strings"
	"testing"
)

func TestAUsersArrayThrottlesTheShardsAndSparesTheReport(t *testing.T) {
	for _, spelling := range []string{"--array=1-16%4", "--array 0-15%4", "-a 1-16%4", "-a1-16%4", "--arr=1-16%4"} {
		array, rest, err := TakeArray(strings.Fields("--account=a " + spelling + " --mem=1G"))
		if err != nil || array != (Array{16, 4}) || !slices.Equal(rest, []string{"--account=a", "--mem=1G"}) {
			t.Fatalf("%s: got %v, %q, %v", spelling, array, rest, err)
		}
		script := Submission{Shards: 16, AtOnce: 4, Unfinished: []int{1, 2, 3, 7}, Options: rest}.Script()
		if strings.Count(script, "--array") != 1 || !strings.Contains(script, "--array=1-3,7%4") {
			t.Errorf("%s: got %s", spelling, script)
		}
	}
	if _, _, err := TakeArray([]string{"--array=3,5"}); err == nil || !strings.Contains(err.Error(), "1-16%4") {
		t.Errorf("got %v", err)
	}
}

func FuzzTakeArray(f *testing.F) {
	f.Add("--array=1-16%4 -a")
	f.Fuzz(func(t *testing.T, options string) {
		_, rest, _ := TakeArray(strings.Fields(options))
		if slices.ContainsFunc(rest, func(option string) bool { return strings.HasPrefix(option, "--array=") }) {
			t.Errorf("%q is left", rest)
		}
	})
}
