package staging

import (
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"
)

// prefix begins the name of a file or folder that is still being filled. The writer's computer and
// process follow it.
const prefix = ".earmark-partial-"

// IsPartial reports whether a file or folder of this name belongs to a write that is under way, or was killed.
func IsPartial(name string) bool {
	return strings.HasPrefix(name, prefix) || strings.HasPrefix(name, lockPrefix)
}

var thisComputer = sync.OnceValue(func() uint32 {
	name, _ := os.Hostname()
	return crc32.ChecksumIEEE([]byte(name))
})

// tidied holds the folders from which this process has removed leftovers.
var tidied sync.Map

// partialIn returns a new hidden path in a folder, from which it removes what killed processes left.
func partialIn(dir string) string {
	if _, done := tidied.LoadOrStore(dir, true); !done {
		Tidy(dir)
	}
	return filepath.Join(dir, fmt.Sprintf("%s%d-%d-%s", prefix, thisComputer(), os.Getpid(), rand.Text()))
}

// Tidy removes the partial files and folders that killed processes left in a folder.
func Tidy(dir string) {
	entries, _ := os.ReadDir(dir) // leftovers that cannot be seen or removed do no harm
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) && abandoned(entry) {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}

// abandoned reports whether a partial entry's writer has ended. One on another computer is given a day.
func abandoned(entry fs.DirEntry) bool {
	var computer uint32
	var pid int
	if _, err := fmt.Sscanf(entry.Name(), prefix+"%d-%d-", &computer, &pid); err != nil {
		return true // the first release did not name the writer
	}
	if computer != thisComputer() {
		info, err := entry.Info()
		return err == nil && time.Since(info.ModTime()) > 24*time.Hour
	}
	process, err := os.FindProcess(pid)
	return err != nil || errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
