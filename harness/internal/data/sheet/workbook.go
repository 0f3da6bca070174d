package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"earmark/harness/internal/base/wording"
)

// workbook turns the sheets of an .xlsx file into CSV, so that both are read by the same rules.
type workbook struct {
	*excelize.File
	from1904 bool               // its dates count days from then, as old Macs did
	formats  map[int]cellFormat // by style; only those that change what a number means
}

// workbookText returns the one visible sheet in whose header known counts the most names. Each row is one line.
func workbookText(name string, content []byte, known func(cells []string) int) (string, error) {
	w, err := openWorkbook(content)
	if err != nil {
		return "", fmt.Errorf("%s is an archive, but no .xlsx workbook that can be read (%w); %s", name, err, saveAgain)
	}
	defer w.Close() //nolint:errcheck // it was only read
	var best string
	var candidates []string
	mostNames := -1
	for _, sheet := range w.GetSheetList() {
		if visible, _ := w.GetSheetVisible(sheet); !visible {
			continue
		}
		text, err := w.asCSV(sheet)
		if err != nil {
			return "", fmt.Errorf("%s: the sheet %q cannot be read (%w); %s", name, sheet, err, saveAgain)
		}
		header := FindHeader(text, known)
		switch names := known(header.Cells); {
		case len(header.Cells) == 0:
		case names > mostNames:
			mostNames, best, candidates = names, text, []string{strconv.Quote(sheet)}
		case names == mostNames && names > 0:
			candidates = append(candidates, strconv.Quote(sheet))
		}
	}
	if len(candidates) > 1 {
		return "", fmt.Errorf("%s: each of the sheets %s could hold the takes; put them on one, and hide or delete "+
			"the others", name, wording.Some(candidates))
	}
	return best, nil
}

func openWorkbook(content []byte) (*workbook, error) {
	// With the second limit, the library would unpack a large sheet into a temporary file.
	limits := excelize.Options{UnzipSizeLimit: MaxBytes, UnzipXMLSizeLimit: MaxBytes}
	file, err := excelize.OpenReader(bytes.NewReader(content), limits)
	if err != nil {
		return nil, err
	}
	properties, err := file.GetWorkbookProps()
	if err != nil {
		return nil, err
	}
	if file.SheetCount == 0 {
		return nil, errors.New("it has no sheet")
	}
	w := &workbook{file, properties.Date1904 != nil && *properties.Date1904, map[int]cellFormat{}}
	for i := 0; ; i++ {
		style, err := file.GetStyle(i)
		if err != nil {
			return w, nil //nolint:nilerr // that is how the list of styles ends
		}
		if format := formatOf(style); format != (cellFormat{}) {
			w.formats[i] = format
		}
	}
}

var lineBreaks = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ")

func (w *workbook) asCSV(sheet string) (string, error) {
	rows, err := w.GetRows(sheet, excelize.Options{RawCellValue: true})
	if err != nil {
		return "", err
	}
	for r, cells := range rows {
		for c, cell := range cells {
			cells[c] = lineBreaks.Replace(w.asShown(sheet, r, c, cell))
		}
	}
	if err := w.fillMerged(sheet, rows); err != nil {
		return "", err
	}
	var text strings.Builder
	err = csv.NewWriter(&text).WriteAll(rows)
	return text.String(), err
}

// fillMerged repeats a cell that is merged downwards, as a user's name often is, in each of its rows.
func (w *workbook) fillMerged(sheet string, rows [][]string) error {
	if !hasGaps(rows) {
		return nil // asking for the merged cells is slow
	}
	merged, err := w.GetMergeCells(sheet, true)
	for _, area := range merged {
		column, top, errTop := excelize.CellNameToCoordinates(area.GetStartAxis()) // these count from 1
		_, bottom, errBottom := excelize.CellNameToCoordinates(area.GetEndAxis())
		if errTop != nil || errBottom != nil || top > len(rows) || column > len(rows[top-1]) {
			continue
		}
		for r := top; r < min(bottom, len(rows)); r++ {
			if len(rows[r]) > 0 {
				rows[r] = append(rows[r], make([]string, max(0, column-len(rows[r])))...)
				rows[r][column-1] = rows[top-1][column-1]
			}
		}
	}
	return err
}

// hasGaps reports whether a row that is not empty lacks a cell which the one above it has.
func hasGaps(rows [][]string) bool {
	for r := 1; r < len(rows); r++ {
		for c, above := range rows[r-1] {
			if above != "" && len(rows[r]) > 0 && (c >= len(rows[r]) || rows[r][c] == "") {
				return true
			}
		}
	}
	return false
}

// asShown spells out a number that stands for a date, a time or a label such as 007.
// Any other keeps all its digits, however few the sheet shows.
func (w *workbook) asShown(sheet string, row, column int, cell string) string {
	if len(w.formats) == 0 {
		return cell // asking for a style is slow
	}
	value, err := strconv.ParseFloat(cell, 64)
	if err != nil || !(value >= 0 && value < 1e9) {
		return cell
	}
	place, _ := excelize.CoordinatesToCellName(column+1, row+1)
	style, _ := w.GetCellStyle(sheet, place) // 0 is the plain style
	const secondsInDay = 24 * 60 * 60
	switch format := w.formats[style]; {
	case format.date:
		date, _ := excelize.ExcelDateToTime(value, w.from1904) // fails only below 0
		return strings.TrimSuffix(date.Round(time.Second).Format(time.DateTime), " 00:00:00")
	case format.time:
		micros := int64(math.Round(value * secondsInDay * 1e6))
		clock := fmt.Sprintf("%d:%02d:%09.6f", micros/3600e6, micros/60e6%60, float64(micros%60e6)/1e6)
		return strings.TrimSuffix(strings.TrimRight(clock, "0"), ".")
	case format.digits > 0 && value == math.Trunc(value):
		return fmt.Sprintf("%0*.0f", format.digits, value)
	}
	return cell
}

// cellFormat is what a number format says about its numbers.
type cellFormat struct {
	date, time bool
	digits     int // to which they are filled with leading zeros
}

// decoration is the part of a format code that is no placeholder: text, a colour, a locale, or the word General.
var decoration = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^hms][^]]*\]|\[magenta\]|general`)

// formatOf knows the built-in formats by their numbers in ECMA-376, part 1, 18.8.30.
func formatOf(style *excelize.Style) cellFormat {
	if style.CustomNumFmt == nil {
		id := style.NumFmt
		isTime := id >= 18 && id <= 21 || id >= 32 && id <= 35 || id >= 45 && id <= 47
		isDate := !isTime && (id >= 14 && id <= 22 || id >= 27 && id <= 36 || id >= 50 && id <= 58)
		return cellFormat{date: isDate, time: isTime}
	}
	switch code := decoration.ReplaceAllString(strings.ToLower(*style.CustomNumFmt), ""); {
	case strings.ContainsAny(code, "yd"):
		return cellFormat{date: true}
	case strings.ContainsAny(code, "hs"):
		return cellFormat{time: true}
	case len(code) > 1 && strings.Trim(code, "0") == "":
		return cellFormat{digits: len(code)}
	}
	return cellFormat{}
}
