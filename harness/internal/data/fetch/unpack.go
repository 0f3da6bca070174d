package fetch

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"earmark/datasets"
	"earmark/harness/audio"
	"earmark/harness/internal/base/lfs"
)

// maxEntries is the most files in one archive.
const maxEntries = 100_000

// unpack turns one file of a download into files in dir.
func unpack(ctx context.Context, d datasets.Download, name string, content []byte, dir string) error {
	switch {
	case lfs.IsPointer(content):
		return lfs.ErrPointer
	case d.Form == "tar.gz":
		return extract(ctx, content, d.Folder, dir)
	case d.Form == "sofa":
		return convertSOFA(ctx, content, name, dir)
	}
	return os.WriteFile(filepath.Join(dir, name), content, 0o666)
}

// extract saves the plain files of an archive's folders of that name. Only their last
// names are used, and links are passed over, so nothing can land outside dir.
func extract(ctx context.Context, download []byte, folder, dir string) error {
	content, err := gzip.NewReader(bytes.NewReader(download))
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
			file, err := io.ReadAll(archive)
			if err := errors.Join(err, os.WriteFile(filepath.Join(dir, name), file, 0o666)); err != nil {
				return err
			}
		}
	}
	return fmt.Errorf("the archive holds more than the limit of %d files", maxEntries)
}

const (
	fittings, ears = 5, 2
	maxDumpBytes   = 64 << 20
)

// convertSOFA saves one listener's headphone responses, hpir_USER.sofa, as USER/USER_fitK.wav.
func convertSOFA(ctx context.Context, content []byte, name, dir string) error {
	dump, err := ncdump(ctx, content, filepath.Dir(dir)) // what lies beside a partial folder goes with it
	if err != nil {
		return err
	}
	responses, err := parseDump(dump)
	if err != nil {
		return err
	}
	user := strings.TrimSuffix(strings.TrimPrefix(name, "hpir_"), ".sofa")
	if err := os.Mkdir(filepath.Join(dir, user), 0o777); err != nil {
		return err
	}
	for i, response := range responses {
		path := filepath.Join(dir, user, fmt.Sprintf("%s_fit%d.wav", user, i+1))
		if err := audio.WriteFloatWAV(path, response, ""); err != nil {
			return err
		}
	}
	return nil
}

// ncdump returns a SOFA file's responses as text. The program reads only files, so one is left in scratch.
func ncdump(ctx context.Context, content []byte, scratch string) (string, error) {
	if err := os.WriteFile(filepath.Join(scratch, "download"), content, 0o666); err != nil {
		return "", err
	}
	command := exec.CommandContext(ctx, "ncdump", "-p", "9,17", "-v", "Data.IR,Data.SamplingRate", "download")
	command.Dir = scratch
	var complaint strings.Builder
	command.Stderr = &complaint
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return "", err
	}
	dump, err := io.ReadAll(io.LimitReader(output, maxDumpBytes))
	if err := errors.Join(err, output.Close(), command.Wait()); err != nil {
		return "", fmt.Errorf("ncdump cannot read it (%w): %s", err, strings.TrimSpace(complaint.String()))
	}
	return string(dump), nil
}

var lengthLine = regexp.MustCompile(`(?m)^\s*N = (\d{1,9}) ;`)

// parseDump reads ncdump's text. Data.IR holds a row of both ears for each fitting, or
// two rows: one in which the left side played, and one in which the right did.
func parseDump(dump string) ([]audio.Recording, error) {
	header, data, _ := strings.Cut(dump, "\ndata:")
	samples, rate, length := variable(data, "Data.IR"), variable(data, "Data.SamplingRate"), 0
	if found := lengthLine.FindStringSubmatch(header); found != nil {
		length, _ = strconv.Atoi(found[1])
	}
	size := fittings * ears * length
	if length == 0 || len(rate) != 1 || len(samples) != size && len(samples) != ears*size {
		return nil, fmt.Errorf("it does not hold one rate and the responses of %d ears in %d fittings", ears, fittings)
	}
	rowsEach := len(samples) / size
	responses := make([]audio.Recording, fittings)
	for fitting := range responses {
		responses[fitting].Rate = int(rate[0])
		for ear := range ears {
			row := fitting*rowsEach + ear*(rowsEach-1)
			responses[fitting].Channels = append(responses[fitting].Channels, samples[(row*ears+ear)*length:][:length])
		}
	}
	return responses, nil
}

// variable returns a variable's values, or nil unless all are numbers.
func variable(data, name string) (values []float32) {
	_, list, _ := strings.Cut(data, " "+name+" =")
	list, _, _ = strings.Cut(list, ";")
	for item := range strings.SplitSeq(list, ",") {
		value, err := strconv.ParseFloat(strings.TrimSpace(item), 64)
		if err != nil || !(math.Abs(value) <= math.MaxFloat32) {
			return nil
		}
		values = append(values, float32(value))
	}
	return values
}
