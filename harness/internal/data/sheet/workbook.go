package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
)

// workbook turns the sheets of an .xlsx file into CSV, so that both are read by the same rules.
type workbook struct {
	*excelize.File
	name     string
	from1904 bool               // its dates count days from then, as old Macs did
	stale    bool               // it asks to have its formulas computed when it is opened
	formats  map[int]cellFormat // by style; only those that change what a number means
	warnings []string
}

// SeveralSheets is the error for a workbook of which more than one sheet could be the table.
type SeveralSheets struct {
	File  string
	Names []string
}

func (e *SeveralSheets) Error() string {
	return fmt.Sprintf("%s: each of the sheets %s could hold the table", e.File, quoted(e.Names))
}

func quoted(names []string) string { return wording.Some(slice.Map(names, strconv.Quote)) }

func workbookPages(file string, content []byte, sheets []string, known Known) ([]Page, []string, error) {
	w, err := openWorkbook(file, content)
	if err != nil {
		return nil, nil, fmt.Errorf("%s is an archive, but no .xlsx workbook that can be read (%w); %s",
			file, err, saveAgain)
	}
	defer w.Close() //nolint:errcheck // it was only read
	var pages []Page
	for _, sheet := range w.GetSheetList() {
		visible, _ := w.GetSheetVisible(sheet)
		if sheets == nil && !visible || sheets != nil && find(sheets, sheet) < 0 {
			continue
		}
		page, err := w.page(sheet, known)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: the sheet %q cannot be read (%w); %s", file, sheet, err, saveAgain)
		}
		pages = append(pages, page)
	}
	for _, sheet := range sheets {
		if find(w.GetSheetList(), sheet) < 0 {
			return nil, nil, fmt.Errorf("%s has no sheet %q, only %s", file, sheet, quoted(w.GetSheetList()))
		}
	}
	if sheets == nil {
		if pages, err = w.onlyTable(pages); err != nil {
			return nil, nil, err
		}
	}
	for i, page := range pages {
		if page.uncomputed != "" {
			return nil, nil, fmt.Errorf("%s: the formula in %s of the sheet %q has not been computed; "+
				"open the workbook in a spreadsheet, and save it", file, page.uncomputed, page.Sheet)
		}
		w.warnOfHiddenRows(page)
		if sheets == nil {
			pages[i].Sheet = ""
		}
	}
	return pages, w.warnings, nil
}

// onlyTable keeps the sheet with the most known column names, unless another could hold more such rows.
func (w *workbook) onlyTable(pages []Page) ([]Page, error) {
	pages = slices.DeleteFunc(pages, func(p Page) bool { return len(p.header.Cells) == 0 })
	if len(pages) == 0 {
		return []Page{{File: w.name}}, nil
	}
	best := slices.MaxFunc(pages, func(a, b Page) int { return a.known - b.known })
	var tables, others []string
	for _, page := range pages {
		if page.Sheet == best.Sheet || page.rivals(best) {
			tables = append(tables, page.Sheet)
		} else {
			others = append(others, page.Sheet)
		}
	}
	if len(tables) > 1 {
		return nil, &SeveralSheets{w.name, tables}
	}
	if others != nil {
		w.warnings = append(w.warnings, fmt.Sprintf("%s: the sheet %q is read, and not %s",
			w.name, best.Sheet, quoted(others)))
	}
	return []Page{best}, nil
}

// rivals tells a second table, or the rest of the first without its header, from notes and lists of participants.
func (p Page) rivals(best Page) bool {
	shared := 0
	for _, name := range p.header.Cells {
		if name != "" && find(best.header.Cells, name) >= 0 {
			shared++
		}
	}
	if p.known == 0 {
		return shared > 1 || len(p.header.Cells) > 1 && len(p.header.Cells) == len(best.header.Cells)
	}
	return shared > 1 || p.known > 1 || p.known == best.known
}

func (w *workbook) warnOfHiddenRows(page Page) {
	if page.Sheet == "" || !w.mentions(`hidden="1"`) && !w.mentions(`hidden="true"`) {
		return
	}
	var hidden []string
	for i, line := range strings.Split(page.Text, "\n") {
		if visible, _ := w.GetRowVisible(page.Sheet, i+1); !visible && strings.Trim(line, ",") != "" {
			hidden = append(hidden, strconv.Itoa(i+1))
		}
	}
	if hidden != nil {
		w.warnings = append(w.warnings, fmt.Sprintf("%s: the hidden rows of the sheet %q are read too: %s; "+
			"delete them to leave them out", w.name, page.Sheet, wording.Some(hidden)))
	}
}

// mentions searches the workbook's XML, which spares most workbooks the library's slow second reading.
func (w *workbook) mentions(text string) (found bool) {
	for _, part := range w.Pkg.Range {
		xml, _ := part.([]byte)
		found = found || bytes.Contains(xml, []byte(text))
	}
	return found
}

func openWorkbook(name string, content []byte) (*workbook, error) {
	// With the second limit, the library would unpack a large sheet into a temporary file.
	limits := excelize.Options{UnzipSizeLimit: MaxBytes, UnzipXMLSizeLimit: MaxBytes}
	file, err := excelize.OpenReader(bytes.NewReader(content), limits)
	if err != nil {
		return nil, err
	}
	if file.SheetCount == 0 {
		return nil, errors.New("it has no sheet")
	}
	properties, errProperties := file.GetWorkbookProps()
	computing, errComputing := file.GetCalcProps()
	w := &workbook{
		File: file, name: name, formats: map[int]cellFormat{},
		from1904: properties.Date1904 != nil && *properties.Date1904,
		stale:    computing.FullCalcOnLoad != nil && *computing.FullCalcOnLoad,
	}
	for i := 0; ; i++ {
		style, err := file.GetStyle(i)
		if err != nil { // that is how the list of styles ends
			return w, errors.Join(errProperties, errComputing)
		}
		if format := formatOf(style); format != (cellFormat{}) {
			w.formats[i] = format
		}
	}
}

var lineBreaks = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ")

// page has one line for each row.
func (w *workbook) page(sheet string, known Known) (Page, error) {
	rows, err := w.GetRows(sheet, excelize.Options{RawCellValue: true})
	if err != nil {
		return Page{}, err
	}
	hasFormulas, uncomputed := w.mentions("</f>") || w.mentions(":f>"), ""
	for r, cells := range rows {
		for c, cell := range cells {
			place, _ := excelize.CoordinatesToCellName(c+1, r+1) // it comes from the sheet
			if hasFormulas && uncomputed == "" && w.isUncomputed(sheet, place, cell) {
				uncomputed = place
			}
			cells[c] = lineBreaks.Replace(w.asShown(sheet, place, cell))
		}
	}
	if w.mentions("mergeCell") {
		err = w.fillMerged(sheet, rows)
	}
	var text strings.Builder
	err = errors.Join(err, csv.NewWriter(&text).WriteAll(rows))
	page := newPage(w.name, text.String(), known)
	page.Sheet, page.uncomputed = sheet, uncomputed
	return page, err
}

// fillMerged repeats a cell that is merged downwards, as a user's name often is, in each of its rows.
// The cells that it covers may still hold values, which the sheet does not show.
func (w *workbook) fillMerged(sheet string, rows [][]string) error {
	merged, err := w.GetMergeCells(sheet, true)
	for _, area := range merged {
		left, top, errTop := excelize.CellNameToCoordinates(area.GetStartAxis()) // these count from 1
		right, bottom, errBottom := excelize.CellNameToCoordinates(area.GetEndAxis())
		if errTop != nil || errBottom != nil || top > len(rows) {
			continue
		}
		shown := ""
		if left <= len(rows[top-1]) {
			shown = rows[top-1][left-1]
		}
		for r := top - 1; r < min(bottom, len(rows)); r++ {
			if len(rows[r]) > 0 {
				rows[r] = append(rows[r], make([]string, max(0, left-len(rows[r])))...)
				clear(rows[r][left-1 : min(right, len(rows[r]))])
				rows[r][left-1] = shown
			}
		}
	}
	return err
}
