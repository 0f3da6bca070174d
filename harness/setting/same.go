package setting

// SameValue takes 1s for 1000ms, and 25% for 0.25.
func SameValue(a, b string) bool {
	x, errA := ParseNumber(a)
	y, errB := ParseNumber(b)
	s, errS := ParseDuration(a)
	t, errT := ParseDuration(b)
	padded := func(text string) bool { return len(text) > 1 && text[0] == '0' && text[1] != '.' } // a label, as 007
	return a == b || errA == nil && errB == nil && x == y && !padded(a) && !padded(b) || errS == nil && errT == nil && s == t
}
