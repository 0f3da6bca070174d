package source

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"earmark/harness/dataset"
)

// The workbooks were written by openpyxl. Each lists the files below, and cuts them from 1 to 2 s.
func TestWorkbooksAreReadAsShown(t *testing.T) {
	var sounds []string
	for _, user := range []string{"ann", "bo", "cy"} {
		sounds = append(sounds, user+"11.wav", user+"12.wav", user+"21.wav", user+"22.wav")
	}
	dir := folderOf(t, sounds...)
	must(t, os.CopyFS(dir, os.DirFS("testdata")))
	for keys, want := range map[string]string{
		"formula.xlsx":                  "error: …the formula in E2 of the sheet \"Sheet\" has not been computed…",
		"err.xlsx":                      "error: …err.xlsx:5: the user is #N/A…",
		"one-point-zero.xlsx":           "ann/1/1@1s-2s ann/1/2@1s-2s ann/2/1@1s-2s…cy/2/2@1s-2s",
		"textdate.xlsx":                 "ann/20240101/1@1s-2s …",
		"hidden.xlsx":                   "ann/1/1@1s-2s ann/1/2@1s-2s …warning: …hidden rows…read too: 2, 3;…",
		"two.xlsx":                      `error: …"2023", "2024" could hold…dataset.sheets`,
		"two.xlsx, sheets: 2024":        "annx/1/1 annx/1/2 …cyx/2/2",
		"two.xlsx, sheets: 2025":        `error: …no sheet "2025", only "2023", "2024"`,
		"two.xlsx, sheets: [2023,2024]": "ann/1/1@1s-2s …annx/1/1 annx/1/2 …cyx/2/2",

		"two.xlsx, sheets: [2023,2024], select: {sheet: 2024}": "annx/1/1 …cyx/2/2 less 12",
	} {
		expect(t, keys, outline(load(t, dir, "path: "+keys)), want)
	}
	data, err := load(t, dir, "path: merged.xlsx")
	must(t, err)
	if users := dataset.Distinct(data.Takes, "user"); len(users) != 4 || strings.Contains(fmt.Sprint(users), "old") {
		t.Errorf("a value under a merged cell became a user: %q", users)
	}
}

// XlsxWriter stores 0 for every formula, and asks for them to be computed on opening.
func TestFormulasWithAStandInValue(t *testing.T) {
	dir := t.TempDir()
	for stale, want := range map[bool]string{true: "error: …formula in B2…", false: "a/1/1[0]"} {
		book := excelize.NewFile()
		must(t, errors.Join(
			book.SetSheetCol("Sheet1", "A1", &[]string{"user", "a"}),
			book.SetSheetCol("Sheet1", "B1", &[]any{"x", 0}),
			book.SetCellFormula("Sheet1", "B2", "1-1"),
			book.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: &stale}),
			book.SaveAs(filepath.Join(dir, "t.xlsx"))))
		expect(t, want, outline(load(t, dir, "path: t.xlsx")), want)
	}
}

func TestListsInCells(t *testing.T) {
	dir := t.TempDir()
	for _, list := range []string{
		"[1, 2.5, 3]", "(1,2.5,3)", "[1.  2.5 3. ]", " 1 2.5 3", "1;2.5;3", "1,2.5,3", "1 2,5 3", "[[1, 2.5,\n 3]]",
		"[np.float64(1.0), np.float64(2.5), np.float64(3.0)]", "array([1. , 2.5, 3. ], dtype=float32)", "c(1, 2.5, 3)",
	} {
		path := put(t, dir, "t.csv", "user,H,mean\na,\""+list+"\",4\n")
		expect(t, list, outline(load(t, dir, "path: t.csv")), "a/1/1[1 2.5 3 4]…")
		takes, err := ReadVectors(path, []string{"H[1]", "H[2]", "H[3]", "mean"})
		if err != nil || fmt.Sprint(takes[0].Values) != "[1 2.5 3 4]" {
			t.Error(list, takes, err)
		}
	}
	put(t, dir, "t.csv", "user,H,DD\na,[1 2],1 2 3\nb,[3 4],1 2 3 4\n")
	for columns, want := range map[string]string{
		"":           `error: …t.csv:3: the column "DD" lists 4 numbers, but 3 on line 2…`,
		"values: H":  "a/1/1[1 2] b/1/1[3 4]",
		"labels: DD": "a/1/1[1 2] b/1/1[3 4]",
	} {
		expect(t, columns, outline(load(t, dir, "path: t.csv, columns: {"+columns+"}")), want)
	}
	put(t, dir, "t.csv", "user,x\na,(0.5)\nb,1\n")
	expect(t, "negative", outline(load(t, dir, "path: t.csv")), `error: …holds "(0.5)"…`)
	put(t, dir, "t.csv", "user,x\na,\"1,234,567\"\n")
	expect(t, "thousands", outline(load(t, dir, "path: t.csv")), "error: …no column holds numbers…")
}

func TestATableForEachUser(t *testing.T) {
	const all = "a/1/1[1 2 3] a/1/2[1 2 3] b/1/1[4 5.5 6]"
	for _, c := range []struct{ a, b, want string }{
		{"1,2,3\n1,2,3\n", "4,5.5,6\n", all},
		{"1 2 3\n1 2 3\n", "4 5.5 6\n", all},
		{"1,0;2,0;3\n1;2;3\n", "4;5,5;6\n", all},
		{"0,1,2\n1,2,3\n1,2,3\n", "0,1,2\n4,5.5,6\n", all + "…"},
		{"p,q,r\n1,2,3\n1,2,3\n", "R,P,Q\n6,4,5.5\n", all + "…"},
		{"session,x\n1,1\n2,2\n", "session,x\n1,3\n", "a/1/1[1] a/2/1[2] b/1/1[3]"},
		{"1,2,3\n1,2,3\n", "4,5\n", `error: …b.csv:1: the column "column3" holds ""…`},
		{"p,q\n1,2\n3,4\n", "p,q,r\n4,5,6\n", `error: …a.csv:2: the column "r" holds ""…`},
	} {
		dir := folderOf(t, "notes.md")
		put(t, dir, "a.csv", c.a)
		put(t, dir, "b.csv", c.b)
		got := outline(load(t, dir, "path: ., pattern: '{user}.csv'"))
		expect(t, c.a, got, strings.TrimSuffix(c.want, "…")+"…")
	}
}

func TestLookalikes(t *testing.T) {
	dir := t.TempDir()
	for _, typed := range []string{"Ann", "ann.", "ANN", "ann_", "ánn", "ann\u200b", "ａｎｎ"} {
		put(t, dir, "t.csv", "user,x\nann,1\n"+typed+",2\nann,3\n")
		expect(t, typed, outline(load(t, dir, "path: t.csv")), `error: the users …"ann"…dataset.lookalikes…`)
		expect(t, typed, outline(load(t, dir, "path: t.csv, lookalikes: same")), "ann/1/1[1] ann/1/2[2] ann/1/3[3]")
		expect(t, typed, outline(load(t, dir, "path: t.csv, lookalikes: different")), "…ann/1/1[1] ann/1/2[3]…")
	}
	put(t, dir, "t.csv", "user,session,x\na,1,1\na,1.0,2\n")
	expect(t, "sessions", outline(load(t, dir, "path: t.csv")), `error: the sessions "1" and "1.0"…`)
	put(t, dir, "t.csv", "user,x\n1-11,1\n11-1,1\n1,1\n-1,1\n10,1\n007,1\n7,1\n?,1\n!,1\nはな,1\nばな,1\n")
	_, err := load(t, dir, "path: t.csv")
	must(t, err)
}

const chronologicalGrid = `"Praat chronological TextGrid text file"
1.5 2.5   ! Time domain.
2   ! Number of tiers.
"IntervalTier" "words" 1.5 2.5
"TextTier" "keys" 1.5 2.5
1 1.5 1.75 ""
1 1.75 2
    "yes"
2 1.8 "k"
`

func TestWhereATextGridStarts(t *testing.T) {
	dir := t.TempDir()
	putRamp(t, dir, "d/ann/1/a.wav") // 1 s
	for times, want := range map[[4]float64]string{
		{1.5, 2.5, 1.75, 2}:    "ann/1/a-1@250ms-500ms",
		{-0.5, 0.5, -0.25, 0}:  "ann/1/a-1@250ms-500ms",
		{-0.1, 1, 0.25, 0.5}:   "ann/1/a-1@250ms-500ms",
		{0.2, 0.6, 0.25, 0.5}:  "ann/1/a-1@250ms-500ms",
		{-0.1, 1, -0.1, 0.5}:   "ann/1/a-1@0s-500ms",
		{-0.1, 1, -0.1, -0.05}: "error: …before the start of the sound",
		{0.2, 1.5, 0.25, 0.5}:  "error: …not known where the sound starts…",
	} {
		put(t, dir, "d/ann/1/a.TextGrid", fmt.Sprintf(`File type = "ooTextFile" "TextGrid" %v %v <exists> 1 `+
			`"IntervalTier" "w" %[1]v %[2]v 1 %v %v "x"`, times[0], times[1], times[2], times[3]))
		expect(t, fmt.Sprint(times), outline(load(t, dir, "path: d, cut: {at: marks, marks: '{path}.TextGrid'}")), want)
	}
}
