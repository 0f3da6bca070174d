package feature

import (
	"bufio"
	"io"
	"strconv"
	"strings"

	"earmark/harness/internal/base/slice"
)

// WriteCSV writes a header line, then a row for each frame, with the digits that give each value back exactly.
func WriteCSV(w io.Writer, m Matrix, s Settings, rate int) error {
	names := slice.Map(s.Values(m, nil, rate), func(v Value) string { return v.Name })
	out := bufio.NewWriterSize(w, 1<<16)
	line := []byte(strings.Join(names, ",") + "\n")
	for frame := 0; ; frame++ {
		if _, err := out.Write(line); err != nil || frame == m.Frames {
			return out.Flush() // which keeps the error
		}
		line = line[:0]
		for i := range m.Width {
			line = append(strconv.AppendFloat(line, float64(m.At(frame, i)), 'g', -1, 32), ',')
		}
		line[len(line)-1] = '\n'
	}
}
