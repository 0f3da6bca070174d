package memory

import (
	"runtime"
	"slices"
	"testing"
)

func TestTextHasAboutTwoDigits(t *testing.T) {
	for bytes, want := range map[float64]string{
		0: "10 MB", 154e6: "150 MB", 994e6: "990 MB", 996e6: "1.0 GB", 2.46e9: "2.5 GB", 31.6e9: "32 GB",
	} {
		if got := Text(bytes); got != want {
			t.Errorf("%v bytes: got %s, want %s", bytes, got, want)
		}
	}
}

func TestAViewSharesWholeNumbersWithItsBytes(t *testing.T) {
	bytes := []byte{1, 0, 0xfe, 0xff, 9}
	numbers := View[int16](bytes)
	if !slices.Equal(numbers, []int16{1, -2}) {
		t.Fatalf("got %v", numbers)
	}
	numbers[0] = 0x0302
	if want := []byte{2, 3, 0xfe, 0xff}; !slices.Equal(Bytes(numbers), want) || !slices.Equal(bytes[:4], want) {
		t.Errorf("got %v and %v", Bytes(numbers), bytes)
	}
}

func TestReusedMemoryHasTheLengthAskedForAndOneOwner(t *testing.T) {
	for _, n := range []int{1, 5000, 100_000, 90_000, 5000} {
		kept, samples, buffer := Samples(n), Samples(n), Borrow(n)
		if len(kept) != n || len(samples) != n || len(buffer.Values) != n || &kept[0] == &samples[0] {
			t.Errorf("asked for %d: got %d, %d and %d", n, len(kept), len(samples), len(buffer.Values))
		}
		Recycle(samples)
		buffer.Return()
	}
}

func TestLiveCountsWhatIsHeld(t *testing.T) {
	before := Live()
	held := make([]byte, 20e6)
	if grown := Live() - before; grown < 18e6 || grown > 22e6 {
		t.Errorf("20 MB count as %v bytes", grown)
	}
	runtime.KeepAlive(held)
}
