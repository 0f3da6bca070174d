package setting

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
