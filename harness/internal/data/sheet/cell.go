package sheet

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// lastDay is 31 December 9999. A spreadsheet shows no later date.
const lastDay = 2_958_465

// asShown spells out a number that stands for a date, a time or a label such as 007. Any other keeps
// all its digits, however few the sheet shows. Text stays as it is, whatever the cell's format.
func (w *workbook) asShown(sheet, place, cell string) string {
	value, err := strconv.ParseFloat(cell, 64)
	if err != nil {
		return cell
	}
	var format cellFormat
	if len(w.formats) > 0 && value >= 0 { // asking about a cell is slow
		style, _ := w.GetCellStyle(sheet, place) // 0 is the plain style
		format = w.formats[style]
	}
	shown := strconv.FormatFloat(value, 'f', -1, 64)
	const secondsInDay = 24 * 60 * 60
	switch {
	case format.date && value <= lastDay:
		date, _ := excelize.ExcelDateToTime(value, w.from1904) // fails only below 0
		shown = strings.TrimSuffix(date.Round(time.Second).Format(time.DateTime), " 00:00:00")
	case format.time && value <= lastDay:
		micros := int64(math.Round(value * secondsInDay * 1e6))
		clock := fmt.Sprintf("%d:%02d:%09.6f", micros/3600e6, micros/60e6%60, float64(micros%60e6)/1e6)
		shown = strings.TrimSuffix(strings.TrimRight(clock, "0"), ".")
	case format.digits > 0 && value == math.Trunc(value):
		shown = fmt.Sprintf("%0*.0f", format.digits, value)
	case !strings.ContainsAny(cell, ".eE"):
		return cell // a long whole number would lose digits
	case isRoundTrip(cell):
		return shown // no label is typed so, and asking would be slow
	}
	if shown != cell && w.holdsText(sheet, place) {
		return cell
	}
	return shown
}

// isRoundTrip knows how programs store a fraction exactly: with 16 or 17 digits, or with a negative exponent.
func isRoundTrip(cell string) bool {
	digits := strings.TrimLeft(strings.Replace(cell, ".", "", 1), "-0")
	isLong := (len(digits) == 16 || len(digits) == 17) && strings.Contains(cell, ".")
	return isLong || strings.Contains(cell, "e-") || strings.Contains(cell, "E-")
}

func (w *workbook) holdsText(sheet, place string) bool {
	kind, _ := w.GetCellType(sheet, place) // the sheet has been read before
	return kind != excelize.CellTypeNumber && kind != excelize.CellTypeUnset
}

// isUncomputed reports whether a cell has a formula without its value. Libraries that write workbooks
// compute nothing: they store no value, or store 0 and ask the spreadsheet to compute it on opening.
func (w *workbook) isUncomputed(sheet, place, cell string) bool {
	if cell != "" && (cell != "0" || !w.stale) {
		return false
	}
	formula, _ := w.GetCellFormula(sheet, place) // the sheet has been read before
	return formula != "" && (w.stale || !w.holdsText(sheet, place))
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
