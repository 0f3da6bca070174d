package fetch

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"earmark/datasets"
	"earmark/harness/internal/base/lfs"
)

// MaxBytes is the most that is downloaded for one file, or unpacked from it.
const MaxBytes = 1 << 30

// final marks a failure that another attempt would repeat.
type final struct{ error }

// busy marks a refusal with which the server says when to ask again.
type busy struct {
	error
	wait time.Duration
}

// longestWait is the most time that a server can ask for.
const longestWait = 10 * time.Minute

// retryAfter reads the header of that name, which holds seconds or a date. It returns 0 if there is none.
func retryAfter(header http.Header) time.Duration {
	text := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(text, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	date, err := http.ParseTime(text)
	if err != nil {
		return 0
	}
	if now, err := http.ParseTime(header.Get("Date")); err == nil {
		return date.Sub(now) // by the server's own clock
	}
	return time.Until(date)
}

// get saves the i-th file of a download.
func (f *Fetcher) get(ctx context.Context, d datasets.Download, i int, target string) error {
	const steps = 1000
	report := func(share float64) { f.Progress("downloading", i*steps+int(share*steps), len(d.Files)*steps) }
	report(0)
	base := cmp.Or(f.Mirror, d.Address)
	if !strings.Contains(base, "://") {
		return copyFile(filepath.Join(base, d.Files[i]), target)
	}
	address := strings.TrimSuffix(base, "/") + "/" + d.Files[i]
	for attempt := 1; ; attempt++ {
		err := f.attempt(ctx, address, target, report)
		if err == nil {
			return nil
		}
		if attempt >= f.Attempts || errors.As(err, &final{}) {
			return fmt.Errorf("cannot download %s (attempt %d): %w", address, attempt, err)
		}
		refusal, _ := errors.AsType[busy](err)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(max(refusal.wait, f.Pause<<(attempt-1))):
		}
	}
}

func (f *Fetcher) attempt(ctx context.Context, address, target string, report func(share float64)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(f.Patience, func() { cancel(fmt.Errorf("the server was silent for %v", f.Patience)) })
	defer watchdog.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return final{err}
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return errors.Unwrap(err) // without the address
	}
	defer response.Body.Close() //nolint:errcheck // it was only read
	refusal := errors.New("the server answers " + response.Status)
	switch status := response.StatusCode; {
	case status >= http.StatusInternalServerError,
		status == http.StatusTooManyRequests, status == http.StatusRequestTimeout:
		wait := retryAfter(response.Header)
		if wait > longestWait {
			return final{fmt.Errorf("%w, and asks to try again in %v", refusal, wait.Round(time.Minute))}
		}
		return busy{refusal, wait}
	case status != http.StatusOK:
		return final{refusal}
	case response.ContentLength > MaxBytes:
		return final{errTooLarge}
	}
	received := 0
	return save(target, io.TeeReader(response.Body, observer(func(n int) {
		watchdog.Reset(f.Patience)
		received += n
		if response.ContentLength > 0 {
			report(float64(received) / float64(response.ContentLength))
		}
	})))
}

// observer is told how many bytes pass.
type observer func(n int)

func (o observer) Write(bytes []byte) (int, error) {
	o(len(bytes))
	return len(bytes), nil
}

var errTooLarge = fmt.Errorf("it is larger than the limit of %d MiB", MaxBytes>>20)

func save(path string, content io.Reader) error {
	buffered := bufio.NewReader(content)
	head, err := buffered.Peek(lfs.HeadBytes)
	if err != nil && err != io.EOF { //nolint:errorlint // only a bare EOF is a short file
		return err
	}
	if lfs.IsPointer(head) {
		return final{lfs.ErrPointer}
	}
	file, err := os.Create(path)
	if err != nil {
		return final{err}
	}
	size, err := io.Copy(file, io.LimitReader(buffered, MaxBytes+1))
	if size > MaxBytes {
		err = final{errTooLarge}
	}
	if _, onDisk := errors.AsType[*fs.PathError](err); onDisk {
		err = final{err}
	}
	return errors.Join(err, file.Close())
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	return errors.Join(save(to, source), source.Close())
}
