package source

import (
	"cmp"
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

// dateOrder returns the order that one of the texts settles. If none does, doubtful is one whose day depends on it.
func dateOrder(texts []string) (order, doubtful string) {
	for _, text := range texts {
		switch dayFirst, monthFirst := ParseDate(text, "day-first"), ParseDate(text, "month-first"); {
		case dayFirst.Equal(monthFirst):
		case dayFirst.IsZero():
			return "month-first", ""
		case monthFirst.IsZero():
			return "day-first", ""
		default:
			doubtful = cmp.Or(doubtful, text)
		}
	}
	return "day-first", doubtful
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
	order, doubtful := dateOrder(labels)
	ok = !slices.ContainsFunc(labels, func(l string) bool { return !IsDate(l) || ParseDate(l, order).IsZero() })
	if !ok || doubtful == "" {
		return ok, ""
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
