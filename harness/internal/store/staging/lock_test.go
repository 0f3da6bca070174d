package staging

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

func TestAKilledHolderLetsTheNextOneIn(t *testing.T) {
	if path := os.Getenv("HOLD"); path != "" {
		must(t, holding(path, func() error {
			fmt.Println("held")
			time.Sleep(time.Minute)
			return nil
		}))
	}
	dir := t.TempDir()
	holder := exec.Command(os.Args[0], "-test.run="+t.Name())
	holder.Env = append(os.Environ(), "HOLD="+filepath.Join(dir, "r"))
	output, err := holder.StdoutPipe()
	must(t, errors.Join(err, holder.Start()))
	_, err = bufio.NewReader(output).ReadString('\n')
	must(t, err)
	entered := make(chan error)
	go func() { entered <- holding(filepath.Join(dir, "r"), func() error { return nil }) }()
	select {
	case <-entered:
		t.Fatal("two hold one folder")
	case <-time.After(50 * time.Millisecond):
	}
	must(t, holder.Process.Kill())
	_ = holder.Wait() // which reports the kill
	must(t, <-entered)
	wantFiles(t, dir, map[string]string{})
}

// prepare, simulate and fetch write through Folder, and export and init through File.
func TestTheSlowerOfTwoWritersIsRefused(t *testing.T) {
	for _, name := range []string{".", "new"} {
		dir := filepath.Join(t.TempDir(), name)
		err := Folder(dir, func(slow string) error {
			write(t, slow, map[string]string{"a": "slow", "b": "slow"})
			return Folder(dir, func(quick string) error { return Replace(filepath.Join(quick, "a"), []byte("quick")) })
		})
		if !errors.Is(err, ErrOccupied) {
			t.Errorf("a folder: got %v", err)
		}
		path := filepath.Join(dir, "c")
		err = File(path, func(io.Writer) error { return File(path, pieces([]byte("quick"))) })
		if !errors.Is(err, fs.ErrExist) {
			t.Errorf("a file: got %v", err)
		}
		wantFiles(t, dir, map[string]string{"a": "quick", "c": "quick"})
	}
}
