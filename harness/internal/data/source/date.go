package source

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"earmark/harness/internal/base/slice"
)

var (
	// A time of day may follow a date, and is ignored.
	dateParts = regexp.MustCompile(`^(?:(\d{8})|(\d+|\pL+)[-/._ ]+(\d+|\pL+)[-/._, ]+(\d+))(?:[T _-]+\d.*)?$`)
	// Spreadsheets count days; five digits span 1927 to 2173.
	serialDate = regexp.MustCompile(`^(\d{5})(?:[.,]\d+)?$`)

	plainLayouts = []string{
		"20060102", "2006 1 2", "2006 Jan 2",
		"2 Jan 2006", "2 January 2006", "2 Jan 06", "Jan 2 2006", "January 2 2006",
	}
	dateLayouts = map[string][]string{
		"day-first":   append([]string{"2 1 2006", "2 1 06"}, plainLayouts...),
		"month-first": append([]string{"1 2 2006", "1 2 06"}, plainLayouts...),
	}
)

var errTwoWays = errors.New("can be read in two ways; set dataset.sessions.date_order to day-first or month-first")

// readDates finds the day of each text. Without an order, the texts must fit only one, or mean the same in both.
func readDates(texts []string, order string) (days map[string]time.Time, culprit string, err error) {
	if order != "" {
		days = map[string]time.Time{}
		for _, text := range texts {
			days[text] = ParseDate(text, order)
			if days[text].IsZero() {
				return days, text, errors.New("is not a date such as 2024-01-31")
			}
		}
		return days, "", nil
	}
	dayFirst, dayCulprit, dayErr := readDates(texts, "day-first")
	monthFirst, monthCulprit, monthErr := readDates(texts, "month-first")
	switch {
	case dayErr != nil && len(monthFirst) > len(dayFirst), dayErr != nil && monthErr == nil:
		return monthFirst, monthCulprit, monthErr
	case monthErr != nil:
		return dayFirst, dayCulprit, dayErr
	}
	for _, text := range texts {
		if !dayFirst[text].Equal(monthFirst[text]) {
			return nil, text, errTwoWays
		}
	}
	return dayFirst, "", nil
}

// ParseDate reads a day, in the order day-first or month-first. It returns the zero time for any other text.
func ParseDate(text, order string) time.Time {
	if serial := serialDate.FindStringSubmatch(text); serial != nil {
		days, _ := strconv.Atoi(serial[1])
		return time.Date(1899, time.December, 30+days, 0, 0, 0, 0, time.UTC)
	}
	if parts := dateParts.FindStringSubmatch(text); parts != nil {
		for _, layout := range dateLayouts[order] {
			if day, err := time.Parse(layout, strings.TrimSpace(strings.Join(parts[1:], " "))); err == nil {
				return day
			}
		}
	}
	return time.Time{}
}

// IsDate reports whether a label spells out a date.
func IsDate(label string) bool {
	day := ParseDate(label, "day-first")
	if day.IsZero() {
		day = ParseDate(label, "month-first")
	}
	return day.Year() >= 1970 && day.Year() < 2100 && !serialDate.MatchString(label)
}

// AreDates reports whether labels spell out dates. If they can be read in two ways,
// guess is the order that puts them closest together.
func AreDates(labels []string) (ok bool, guess string) {
	if slices.ContainsFunc(labels, func(label string) bool { return !IsDate(label) }) {
		return false, ""
	}
	if _, _, err := readDates(labels, ""); !errors.Is(err, errTwoWays) {
		return err == nil, ""
	}
	span := func(order string) time.Duration {
		days := slice.Map(labels, func(label string) time.Time { return ParseDate(label, order) })
		return slices.MaxFunc(days, time.Time.Compare).Sub(slices.MinFunc(days, time.Time.Compare))
	}
	if span("month-first") < span("day-first") {
		return true, "month-first"
	}
	return true, "day-first"
}

var dateWithin = regexp.MustCompile(`\d{4}[-/._]\d\d?[-/._]\d\d?|\d\d?[-/._]\d\d?[-/._]\d{4}`)

// mayPrecede reports whether two labels hold dates, of which the first is the earlier by some reading.
func mayPrecede(a, b string) bool {
	a, b = cmp.Or(dateWithin.FindString(a), a), cmp.Or(dateWithin.FindString(b), b)
	for order := range dateLayouts {
		if day := ParseDate(a, order); IsDate(a) && IsDate(b) && !day.IsZero() && day.Before(ParseDate(b, order)) {
			return true
		}
	}
	return false
}
