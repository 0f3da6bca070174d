// Package fetch downloads the datasets of the catalogue.
package fetch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"earmark/datasets"
	"earmark/harness/audio"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/data/source"
	"earmark/harness/internal/store/staging"
)

// Fetcher gets datasets. Make one with [New].
type Fetcher struct {
	Mirror   string        // an address or a folder that holds the files, in place of the catalogue's
	Attempts int           // for each file
	Pause    time.Duration // before the second attempt; it doubles each time
	Patience time.Duration // how long a server may stay silent
	Progress func(stage string, done, total int)
}

// New returns a fetcher for the public addresses.
func New() *Fetcher {
	return &Fetcher{Attempts: 4, Pause: time.Second, Patience: 30 * time.Second, Progress: func(string, int, int) {}}
}

// Outcome is what a fetch found.
type Outcome struct {
	Present bool // the dataset was there already, and was only checked
	Warning string
}

// Fetch puts a dataset into dir, whole or not at all.
func (f *Fetcher) Fetch(ctx context.Context, entry datasets.Entry, dir string) (Outcome, error) {
	if listing, err := source.List(ctx, dir); err == nil && len(listing.Files) > 0 {
		warning, err := verify(ctx, entry, dir)
		if err != nil {
			err = fmt.Errorf("%s is there already, but %w; move it away to fetch it anew", dir, err)
		}
		return Outcome{true, warning}, err
	}
	if _, err := exec.LookPath("ncdump"); err != nil && entry.Download.Form == "sofa" {
		return Outcome{}, errors.New("this dataset comes as SOFA files, which are read with netCDF's ncdump; " +
			"install it (netcdf-bin on Debian and Ubuntu, netcdf in Homebrew, libnetcdf in conda-forge) and try again")
	}
	var outcome Outcome
	err := staging.Folder(dir, func(partial string) (err error) {
		for i, name := range entry.Download.Files {
			content, err := f.get(ctx, entry.Download, i)
			if err != nil {
				return cmp.Or(ctx.Err(), withAdvice(err, entry, dir))
			}
			if err := unpack(ctx, entry.Download, name, content, partial); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		if outcome.Warning, err = verify(ctx, entry, partial); err != nil {
			return fmt.Errorf("the download was discarded, as %w", err)
		}
		return nil
	})
	return outcome, err
}

func withAdvice(err error, entry datasets.Entry, dir string) error {
	return fmt.Errorf("%w\nTo get it by hand, save %s from %s in a folder, "+
		"and run `earmark fetch %s --mirror FOLDER`. Or put the unpacked dataset in %s",
		err, wording.Some(entry.Download.Files), entry.Download.Address, entry.Name, dir)
}

func verify(ctx context.Context, entry datasets.Entry, dir string) (warning string, err error) {
	digest, err := Digest(ctx, dir)
	if err != nil || digest == entry.Download.Digest {
		return "", err
	}
	difference := fmt.Sprintf("its content has the digest %.16s, not the catalogue's %.16s", digest,
		entry.Download.Digest)
	if !entry.Download.Unconfirmed {
		return "", errors.New(difference)
	}
	return entry.Name + " is kept, though " + difference + ". That one comes from a copy " +
		"which could not be compared with the source, so results may differ from the manual's", nil
}

// Digest is the SHA-256 of a folder's paths and content. Of a sound, only the rate and
// samples count, so that it does not matter which program wrote the file.
func Digest(ctx context.Context, dir string) (string, error) {
	listing, err := source.List(ctx, dir)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	for _, name := range listing.Files {
		fmt.Fprintln(hash, name)
		var content []byte
		var sound audio.Recording
		if path := filepath.Join(dir, name); audio.HasSoundName(name) {
			sound, err = audio.Read(path, nil)
		} else {
			content, err = os.ReadFile(path)
		}
		if err := errors.Join(err, ctx.Err()); err != nil {
			return "", err
		}
		sound.WriteContent(hash)
		hash.Write(content)
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}
