package ffmpeg

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// checkOgg refuses an Ogg file whose pages are not whole and numbered in order (RFC 3533), as ffmpeg
// passes over what is missing, and later sound moves. Any other file passes.
func checkOgg(content io.Reader) error {
	const headerSize, flagsAt, serialAt, numberAt, segmentsAt = 27, 5, 14, 18, 26
	const lastPage = 4 // a flag
	r := bufio.NewReader(content)
	next := map[uint32]uint32{} // the number of the coming page, for each stream that has not ended
	for offset := 0; ; {
		header, err := r.Peek(headerSize + 255)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		// Recorders that stream may never mark a last page, and taggers may append to one.
		if !bytes.HasPrefix(header, []byte("OggS")) && (len(header) == 0 || len(next) == 0) {
			return nil
		}
		if len(header) < headerSize || len(header) < headerSize+int(header[segmentsAt]) {
			return damagedOgg("the last page is not whole", offset)
		}
		serial, number := binary.LittleEndian.Uint32(header[serialAt:]), binary.LittleEndian.Uint32(header[numberAt:])
		if wanted, begun := next[serial]; string(header[:4]) != "OggS" || begun && number != wanted {
			return damagedOgg("a page is missing or out of order", offset)
		}
		next[serial] = number + 1
		if header[flagsAt]&lastPage != 0 {
			delete(next, serial)
		}
		size := headerSize + int(header[segmentsAt])
		for _, segment := range header[headerSize:size] {
			size += int(segment)
		}
		if _, err := r.Discard(size); err != nil {
			return damagedOgg("the last page is not whole", offset)
		}
		offset += size
	}
}

func damagedOgg(fault string, offset int) error {
	return fmt.Errorf("the Ogg file is damaged or cut short: %s, at byte %d; copy it again", fault, offset)
}
