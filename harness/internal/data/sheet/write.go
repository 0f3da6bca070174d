package sheet

import (
	"bytes"
	"encoding/csv"
	"regexp"
	"slices"
)

var (
	formula  = regexp.MustCompile(`^\s*[-+=@]`)
	quantity = regexp.MustCompile(`^[-+](\d+\.?\d*|\.\d+)([eE][-+]?\d+)? ?(%|[A-Za-z]*)$`)
)

// Encode writes CSV in which no field is a spreadsheet's formula: such a one gets a
// leading apostrophe. Quantities such as -5 and -5dB stay as they are.
func Encode(records [][]string) []byte {
	var out bytes.Buffer
	writer := csv.NewWriter(&out)
	for _, record := range records {
		record = slices.Clone(record)
		for i, field := range record {
			if formula.MatchString(field) && !quantity.MatchString(field) {
				record[i] = "'" + field
			}
		}
		_ = writer.Write(record) // a buffer takes everything
	}
	writer.Flush()
	return out.Bytes()
}

// WithLabels appends the names of further labels to a header. One that is taken gets the prefix label_.
func WithLabels(header, labels []string) []string {
	for _, label := range labels {
		if slices.Contains(header, label) {
			label = "label_" + label
		}
		header = append(header, label)
	}
	return header
}
