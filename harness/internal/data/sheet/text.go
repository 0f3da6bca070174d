package sheet

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadFile reads a regular file within [MaxBytes].
func ReadFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file", path)
	case info.Size() > MaxBytes:
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, MaxBytes>>20)
	}
	return os.ReadFile(path)
}

// Text returns UTF-8 with Unix line ends. The remedy is for another encoding.
func Text(file string, content []byte, remedy string) (string, error) {
	var text strings.Builder
	text.Grow(len(content))
	if _, err := io.Copy(&text, Decoded(bytes.NewReader(content))); err != nil {
		return "", fmt.Errorf("%s: %w", file, err)
	}
	number := 0
	for line := range strings.Lines(text.String()) {
		number++
		switch {
		case !utf8.ValidString(line), strings.Contains(line, "\uFFFD"), strings.Contains(line, "\x00"):
			return "", fmt.Errorf("%s:%d: this is not UTF-8 text; %s", file, number, remedy)
		case len(line) > MaxLineBytes:
			return "", fmt.Errorf("%s:%d: the line is longer than the limit of %d MiB", file, number, MaxLineBytes>>20)
		}
	}
	return text.String(), nil
}

// Decoded follows any byte-order mark, and gives Unix line ends. Bytes that are no UTF-8 stay as they are.
func Decoded(content io.Reader) io.Reader {
	return &newlines{Reader: transform.NewReader(content, unicode.BOMOverride(transform.Nop))}
}

// newlines turns CRLF and CR into LF.
type newlines struct {
	io.Reader
	afterCR bool
}

func (r *newlines) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if !r.afterCR && bytes.IndexByte(p[:n], '\r') < 0 {
		return n, err
	}
	kept := p[:0]
	for _, b := range p[:n] {
		if b == '\r' {
			kept = append(kept, '\n')
		} else if b != '\n' || !r.afterCR {
			kept = append(kept, b)
		}
		r.afterCR = b == '\r'
	}
	return len(kept), err
}
