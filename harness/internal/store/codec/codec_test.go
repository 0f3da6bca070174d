package codec_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"earmark/harness/internal/store/codec"
)

type named struct{ Text string }

func (n named) String() string { return n.Text }

func init() { codec.Register("named", named{}) }

// everything has each kind of field that a plug-in's model may have.
type everything struct {
	Tagged  float64 `stored:"tagged"`
	Small   float32
	Never   float64
	Large   uint64
	Wait    time.Duration
	Vector  []float32
	Rows    [][]float64
	Ragged  [][]float32
	Fixed   [2]int
	ByName  map[string][]int
	Matrix  *mat.Dense
	Some    fmt.Stringer
	None    fmt.Stringer
	private int
}

func encode(t testing.TB, value everything) (text string, arrays map[string][]byte) {
	t.Helper()
	encoder := codec.Encoder{Arrays: map[string][]byte{}}
	document, err := encoder.Encode(reflect.ValueOf(value), "")
	if err != nil {
		t.Fatal(err)
	}
	content, err := json.Marshal(document)
	if err != nil {
		t.Fatal(err)
	}
	return string(content), encoder.Arrays
}

func decode(text string, arrays map[string][]byte) (value everything, err error) {
	var document codec.Document
	parser := json.NewDecoder(strings.NewReader(text))
	parser.UseNumber()
	if err := parser.Decode(&document); err != nil {
		return value, err
	}
	decoder := codec.Decoder{Array: func(name string) ([]byte, error) { return arrays[name], nil }}
	err = decoder.Decode(document, reflect.ValueOf(&value).Elem(), "")
	return value, err
}

var example = everything{
	Tagged: 0.1, Small: 0.1, Never: math.Inf(-1), Large: math.MaxUint64, Wait: time.Second, Vector: []float32{1, 2},
	Rows: [][]float64{{1, 2, 3}, {4, 5, 6}}, Ragged: [][]float32{{1}, {2, 3}}, Fixed: [2]int{7, 8},
	ByName: map[string][]int{"b": {1}, "a": nil}, Matrix: mat.NewDense(1, 2, []float64{3, 4}), Some: named{"x"},
}

func TestValuesComeBackAsTheyWere(t *testing.T) {
	hidden := example
	hidden.private = 1
	text, arrays := encode(t, hidden)
	if back, err := decode(text, arrays); err != nil || !reflect.DeepEqual(back, example) {
		t.Errorf("got %+v, %v from %s", back, err, text)
	}
	if header := "{'descr': '<f8', 'fortran_order': False, 'shape': (2,3,), }"; !bytes.Contains(
		arrays["Rows.npy"],
		[]byte(header),
	) {
		t.Errorf("got %q", arrays["Rows.npy"])
	}
}

func TestAMissingOrOtherEntryIsAnError(t *testing.T) {
	text, arrays := encode(t, example)
	for _, c := range []struct{ old, new, want string }{
		{`"tagged"`, `"renamed"`, "tagged is missing"},
		{`"tagged":0.1`, `"tagged":null`, "tagged: it holds another kind"},
		{`"Text"`, `"text"`, "Some/Text is missing"},
		{`"named"`, `"other"`, `"other" is unknown`},
		{`"Vector.npy"`, `"Rows.npy"`, "Rows.npy: it is not an array of the expected"},
		{`[7,8]`, `[7]`, "Fixed"},
	} {
		_, err := decode(strings.Replace(text, c.old, c.new, 1), arrays)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s for %s: got %v", c.new, c.old, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	text, arrays := encode(f, example)
	f.Add(text, arrays["Rows.npy"])
	f.Fuzz(func(t *testing.T, text string, rows []byte) {
		arrays["Rows.npy"] = rows
		value, err := decode(text, arrays)
		if err != nil {
			return
		}
		once, onceArrays := encode(t, value)
		again, err := decode(once, onceArrays)
		if twice, _ := encode(t, again); err != nil || twice != once {
			t.Errorf("%s became %s, %v", once, twice, err)
		}
	})
}
