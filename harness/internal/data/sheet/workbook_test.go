package sheet

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func knowsUser(cells []string) int {
	if slices.Contains(cells, "user") {
		return 1
	}
	return 0
}

func saved(t testing.TB, book *excelize.File, problems ...error) string {
	path := filepath.Join(t.TempDir(), "t.xlsx")
	if err := errors.Join(append(problems, book.SaveAs(path))...); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestCellsOfAWorkbook(t *testing.T) {
	for _, c := range []struct {
		value  any
		format excelize.Style
		want   string
	}{
		{" 007 ", excelize.Style{}, "007"},
		{"a, \"b\"\nc", excelize.Style{}, `a, "b" c`},
		{0.123456789, excelize.Style{NumFmt: 2}, "0.123456789"},
		{1234.5, excelize.Style{CustomNumFmt: new(`[Red]#,##0.0 "days"`)}, "1234.5"},
		{7, excelize.Style{CustomNumFmt: new("000")}, "007"},
		{45322, excelize.Style{NumFmt: 14}, "2024-01-31"},
		{45322.375, excelize.Style{CustomNumFmt: new("[$-407]dd.mm.yy hh:mm")}, "2024-01-31 09:00:00"},
		{62.5 / 86400, excelize.Style{NumFmt: 47}, "0:01:02.5"},
		{"20240101", excelize.Style{NumFmt: 14}, "20240101"},
		{"45322", excelize.Style{NumFmt: 14}, "45322"},
		{20240101, excelize.Style{NumFmt: 14}, "20240101"},
		{"1.0", excelize.Style{}, "1.0"},
		{"7", excelize.Style{CustomNumFmt: new("000")}, "7"},
		{1.5, excelize.Style{CustomNumFmt: new("[h]:mm")}, "36:00:00"},
	} {
		book := excelize.NewFile()
		style, err := book.NewStyle(&c.format)
		path := saved(t, book, err,
			book.SetCellStr("Sheet1", "A1", "My study"),
			book.SetSheetRow("Sheet1", "B3", &[]string{"user", "x"}),
			book.SetSheetRow("Sheet1", "B5", &[]any{"ann", c.value}),
			book.SetCellStyle("Sheet1", "C5", "C5", style))
		s, err := ReadAll([]string{path}, nil, knowsUser)
		if err != nil || len(s.Rows) != 1 || s.Rows[0].Line != 5 || s.Rows[0].Cells[2] != c.want {
			t.Errorf("want %q on line 5, got %+v, %v", c.want, s, err)
		}
	}
}

func TestMergedCells(t *testing.T) {
	book := excelize.NewFile()
	path := saved(t, book,
		book.SetSheetCol("Sheet1", "A1", &[]string{"take", "1", "2", "1"}),
		book.SetSheetCol("Sheet1", "B1", &[]string{"user", "ann", "", "bo"}),
		book.MergeCell("Sheet1", "B2", "B3"))
	s, err := ReadAll([]string{path}, nil, knowsUser)
	if err != nil || fmt.Sprint(s.Rows) != "[{2 [1 ann] 0} {3 [2 ann] 0} {4 [1 bo] 0}]" {
		t.Error(s, err)
	}
}

func TestSheetsOfAWorkbook(t *testing.T) {
	book := excelize.NewFile()
	add := func(sheet string, cells ...string) error {
		_, err := book.NewSheet(sheet)
		return errors.Join(err, book.SetSheetCol(sheet, "A1", &cells))
	}
	users := func(change error) string {
		s, err := ReadAll([]string{saved(t, book, change)}, nil, knowsUser)
		if err != nil {
			return err.Error()
		}
		return fmt.Sprint(s.Rows)
	}
	if got := users(errors.Join(add("Notes", "read", "me"), add("Day 1", "user", "ann"))); got != "[{2 [ann] 0}]" {
		t.Error("after other sheets:", got)
	}
	if got := users(add("Day 2", "user", "bo")); !strings.Contains(got, `sheets "Day 1", "Day 2" could hold`) {
		t.Error("two of a kind:", got)
	}
	if got := users(book.SetSheetVisible("Day 1", false)); got != "[{2 [bo] 0}]" {
		t.Error("one hidden:", got)
	}
}
