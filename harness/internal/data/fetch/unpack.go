package fetch

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"

	"earmark/datasets"
)

// maxEntries is the most files in one archive.
const maxEntries = 100_000

// unpackFunc turns a download, which had that name at its source, into files in dir.
type unpackFunc func(ctx context.Context, download, name, dir string) error

func unpacker(d datasets.Download) (unpackFunc, error) {
	switch d.Form {
	case "tar.gz":
		return func(ctx context.Context, download, _, dir string) error {
			return extract(ctx, download, d.Folder, dir)
		}, nil
	case "sofa":
		if _, err := exec.LookPath("ncdump"); err != nil {
			return nil, errors.New("this dataset comes as SOFA files, which are read with netCDF's ncdump; " +
				"install it (netcdf-bin on Debian and Ubuntu, netcdf in Homebrew, libnetcdf in conda-forge) " +
				"and try again")
		}
		return convertSOFA, nil
	}
	return func(_ context.Context, download, name, dir string) error {
		return os.Rename(download, filepath.Join(dir, name))
	}, nil
}

// extract saves the plain files of an archive's folders of that name. Only their last
// names are used, and links are passed over, so nothing can land outside dir.
func extract(ctx context.Context, download, folder, dir string) error {
	file, err := os.Open(download)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // it was only read
	content, err := gzip.NewReader(file)
	if err != nil {
		return fmt.Errorf("not a tar.gz archive: %w", err)
	}
	archive, unpacked := tar.NewReader(content), int64(0)
	for range maxEntries {
		entry, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		unpacked += min(entry.Size, MaxBytes+1)
		if unpacked > MaxBytes {
			return errTooLarge
		}
		name := path.Base(entry.Name)
		if !filepath.IsLocal(entry.Name) || !filepath.IsLocal(name) {
			return fmt.Errorf("the archive's entry %q points outside its folder", entry.Name)
		}
		if entry.Typeflag == tar.TypeReg && path.Base(path.Dir(entry.Name)) == folder {
			if err := save(filepath.Join(dir, name), archive); err != nil {
				return err
			}
		}
	}
	return fmt.Errorf("the archive holds more than the limit of %d files", maxEntries)
}
