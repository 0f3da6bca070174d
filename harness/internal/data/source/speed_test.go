package source

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/xuri/excelize/v2"
)

func BenchmarkWorkbook(b *testing.B) {
	dir, book, random := b.TempDir(), excelize.NewFile(), rand.New(rand.NewPCG(1, 1))
	for r := range 5001 {
		cells := []any{fmt.Sprint("u", r%50)}
		for c := range 30 {
			cells = append(cells, random.Float64())
			if r == 0 {
				cells[0], cells[c+1] = "user", fmt.Sprint("f", c)
			}
		}
		must(b, book.SetSheetRow("Sheet1", fmt.Sprint("A", r+1), &cells))
	}
	must(b, book.SaveAs(filepath.Join(dir, "t.xlsx")))
	for b.Loop() {
		_, err := load(b, dir, "path: t.xlsx")
		must(b, err)
	}
}
