package audio

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"earmark/harness/internal/base/parallel"
)

// medleyLength is enough for takes to meet different stretches, and little enough to keep in memory.
const medleyLength = time.Minute

// readMedley joins recordings from a folder, drawn in one fixed order and brought to one level.
func readMedley(folder string) (*Loop, error) {
	var names []string
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && HasSoundName(name) && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", folder, err)
	}
	var sounds []Signal
	var length time.Duration
	for _, i := range parallel.Random(0, "medley").Perm(len(names)) {
		recording, err := Read(filepath.Join(folder, names[i]), nil)
		if err != nil {
			return nil, err
		}
		if sound := recording.Mono(); Level(sound.Samples) > 0 {
			SetLevel(sound.Samples, 1)
			sounds = append(sounds, sound)
			length += sound.Duration()
		}
		if length >= medleyLength {
			break
		}
	}
	if length == 0 {
		return nil, fmt.Errorf("%s holds no recording with sound; choose a folder that does", folder)
	}
	return NewLoop(func(rate int) (samples []float32) {
		for _, sound := range sounds {
			samples = append(samples, Resample(sound, rate).Samples...)
		}
		return samples
	}), nil
}
