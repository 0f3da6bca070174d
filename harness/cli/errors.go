package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"earmark/harness/internal/base/slice"
	"earmark/harness/internal/base/wording"
	"earmark/harness/internal/exchange"
	"earmark/harness/setting"
)

// Exit statuses.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

// usageError is a mistake in the command line.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// errRejected ends a command whose output has already said no.
var errRejected = errors.New("rejected")

// message starts the lines about an experiment's mistakes with their file, as editors expect.
func message(err error) string {
	if errors.As(err, &setting.Problems{}) {
		return printable(err.Error())
	}
	return "earmark: " + printable(err.Error())
}

func warn(w io.Writer, warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(w, "warning:", printable(warning))
	}
}

// printable keeps the control codes in users' text away from the terminal.
func printable(text string) string {
	return strings.Join(slice.Map(strings.Split(text, "\n"), wording.Printable), "\n")
}

func exitStatus(err error) int {
	switch {
	case err == nil:
		return exitDone
	case errors.As(err, &usageError{}), errors.As(err, &exchange.RequestError{}), errors.As(err, &setting.Problems{}):
		return exitUsage
	}
	return exitFailed
}

func ifSimulated(simulated bool) string {
	if simulated {
		return " (simulated)"
	}
	return ""
}
