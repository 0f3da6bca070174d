package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"earmark/datasets"
	"earmark/harness/internal/data/sheet"
)

// MaxBytes is the most that is downloaded for one file, or unpacked from it.
const MaxBytes = 1 << 30

// temporary marks a failure that another attempt may not meet.
type temporary struct {
	error
	wait time.Duration // that the server asks for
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

// get returns the i-th file of a download.
func (f *Fetcher) get(ctx context.Context, d datasets.Download, i int) ([]byte, error) {
	const steps = 1000
	report := func(share float64) { f.Progress("downloading", i*steps+int(share*steps), len(d.Files)*steps) }
	report(0)
	base := cmp.Or(f.Mirror, d.Address)
	if !strings.Contains(base, "://") {
		return sheet.ReadFile(filepath.Join(base, d.Files[i]))
	}
	address := strings.TrimSuffix(base, "/") + "/" + d.Files[i]
	for attempt := 1; ; attempt++ {
		content, err := f.attempt(ctx, address, report)
		if err == nil {
			return content, nil
		}
		failure, mayPass := errors.AsType[temporary](err)
		if attempt >= f.Attempts || !mayPass {
			return nil, fmt.Errorf("cannot download %s (attempt %d): %w", address, attempt, err)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(max(failure.wait, f.Pause<<(attempt-1))):
		}
	}
}

func (f *Fetcher) attempt(ctx context.Context, address string, report func(share float64)) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(f.Patience, func() { cancel(fmt.Errorf("the server was silent for %v", f.Patience)) })
	defer watchdog.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, temporary{error: errors.Unwrap(err)} // without the address
	}
	defer response.Body.Close() //nolint:errcheck // it was only read
	refusal := errors.New("the server answers " + response.Status)
	switch status := response.StatusCode; {
	case status >= http.StatusInternalServerError,
		status == http.StatusTooManyRequests, status == http.StatusRequestTimeout:
		wait := retryAfter(response.Header)
		if wait > longestWait {
			return nil, fmt.Errorf("%w, and asks to try again in %v", refusal, wait.Round(time.Minute))
		}
		return nil, temporary{refusal, wait}
	case status != http.StatusOK:
		return nil, refusal
	case response.ContentLength > MaxBytes:
		return nil, errTooLarge
	}
	var content []byte
	for piece := make([]byte, 1<<16); len(content) <= MaxBytes; watchdog.Reset(f.Patience) {
		n, err := response.Body.Read(piece)
		content = append(content, piece[:n]...)
		if response.ContentLength > 0 {
			report(float64(len(content)) / float64(response.ContentLength))
		}
		if errors.Is(err, io.EOF) {
			return content, nil
		}
		if err != nil {
			return nil, temporary{error: err}
		}
	}
	return nil, errTooLarge
}

var errTooLarge = fmt.Errorf("it is larger than the limit of %d MiB", MaxBytes>>20)
