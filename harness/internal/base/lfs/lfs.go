// Package lfs recognises the small text that Git LFS leaves in place of a file which it has not downloaded.
package lfs

import (
	"bytes"
	"errors"
)

// ErrPointer does not name the file.
var ErrPointer = errors.New("this is a Git LFS pointer, not the file itself; run `git lfs pull` in its repository")

const opening = "version https://git-lfs"

// HeadBytes is how much of a file [IsPointer] needs.
const HeadBytes = len(opening)

// IsPointer reports whether a file that begins with these bytes is a pointer.
func IsPointer(head []byte) bool { return bytes.HasPrefix(head, []byte(opening)) }
