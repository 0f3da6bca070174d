package setting

import (
	"encoding"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var decimal = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

// parse reads a field's value, which may be followed by the field's unit.
func (f field) parse(text string, into reflect.Value) error {
	number, hasUnit := strings.CutSuffix(text, f.Tag.Get("unit"))
	if number = strings.TrimSpace(number); hasUnit && decimal.MatchString(number) && into.Kind() != reflect.String {
		text = number
	}
	err := parseScalar(text, into)
	if err == nil {
		return checkBounds(text, into, f)
	}
	if help := f.Tag.Get("help"); into.Type() == durationType && help != "" { // which says what 0s stands for
		return fmt.Errorf("%w. %s", err, help)
	}
	return err
}

// parseScalar reads text as typed, so that 010 is ten and the label "no" stays text.
func parseScalar(text string, into reflect.Value) error {
	if isText(into.Type()) {
		return into.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(text))
	}
	if into.Type() == durationType {
		duration, err := ParseDuration(text)
		into.SetInt(int64(duration))
		return err
	}
	switch into.Kind() {
	case reflect.Bool:
		word := strings.ToLower(text)
		if !slices.Contains([]string{"true", "yes", "on", "false", "no", "off"}, word) {
			return fmt.Errorf("%q is neither true nor false", text)
		}
		into.SetBool(word == "true" || word == "yes" || word == "on")
	case reflect.Int:
		number, err := ParseNumber(text)
		if err != nil || number != math.Trunc(number) || math.Abs(number) > 1<<53 {
			return fmt.Errorf("%q is not a whole number", text)
		}
		into.SetInt(int64(number))
	case reflect.Float64:
		number, err := ParseNumber(text)
		into.SetFloat(number)
		return err
	default:
		into.SetString(text)
	}
	return nil
}

// ParseNumber reads a finite decimal number; 25% is 0.25.
func ParseNumber(text string) (float64, error) {
	digits, percent := strings.CutSuffix(text, "%")
	digits = strings.TrimSpace(digits)
	number, err := strconv.ParseFloat(digits, 64)
	if err != nil || !decimal.MatchString(digits) {
		return 0, fmt.Errorf("%q is not a number such as 12, 0.25 or 25%%", text)
	}
	if percent {
		number /= 100
	}
	return number, nil
}

// ParseDuration reads a time with its unit, such as 500ms or 1.5 s.
func ParseDuration(text string) (time.Duration, error) {
	duration, err := time.ParseDuration(strings.NewReplacer(" ", "", "min", "m", "sec", "s").Replace(text))
	if err != nil {
		return 0, fmt.Errorf("%q is not a time with its unit, such as 500ms or 1.5s", text)
	}
	return duration, nil
}

// formatScalar is the inverse of parseScalar.
func formatScalar(value reflect.Value) string {
	if !isText(value.Type()) {
		return fmt.Sprint(value.Interface())
	}
	pointer := reflect.New(value.Type()) // MarshalText may have a pointer receiver
	pointer.Elem().Set(value)
	text, err := pointer.Interface().(encoding.TextMarshaler).MarshalText()
	if err != nil {
		panic(fmt.Sprintf("setting: %v cannot write what it read: %v", value.Type(), err))
	}
	return string(text)
}

// checkBounds holds a parsed value to its field's oneof, min and max.
func checkBounds(text string, value reflect.Value, f field) error {
	if words := f.oneOf(); len(words) > 0 && !slices.Contains(words, text) {
		return fmt.Errorf("unknown value %q; %s", text, Suggest(text, words))
	}
	bound := func(tag string) float64 {
		limit := reflect.New(value.Type()).Elem()
		mustParse(f.Tag.Get(tag), limit, f)
		return asNumber(limit)
	}
	switch least, most, unit := f.Tag.Get("min"), f.Tag.Get("max"), " "+f.Tag.Get("unit"); {
	case least != "" && asNumber(value) < bound("min"):
		return fmt.Errorf("%s is below the least allowed, %s", text, strings.TrimSpace(least+unit))
	case most != "" && asNumber(value) > bound("max"):
		return fmt.Errorf("%s is above the most allowed, %s", text, strings.TrimSpace(most+unit))
	}
	return nil
}

func asNumber(value reflect.Value) float64 {
	if value.CanInt() {
		return float64(value.Int())
	}
	return value.Float()
}

// SameValue reports whether two scalars mean the same, as 1s and 1000ms do, or 25% and 0.25.
func SameValue(a, b string) bool {
	if a == b {
		return true
	}
	x, errX := ParseNumber(a)
	y, errY := ParseNumber(b)
	if errX == nil && errY == nil && x == y && !hasLeadingZero(a) && !hasLeadingZero(b) {
		return true
	}
	s, errS := ParseDuration(a)
	t, errT := ParseDuration(b)
	return errS == nil && errT == nil && s == t
}

// hasLeadingZero tells a label such as 007 from a number.
func hasLeadingZero(text string) bool { return len(text) > 1 && text[0] == '0' && text[1] != '.' }
