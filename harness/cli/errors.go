package cli

import (
	"errors"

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

func exitStatus(err error) int {
	switch {
	case err == nil:
		return exitDone
	case errors.As(err, &usageError{}), errors.As(err, &setting.Problems{}):
		return exitUsage
	}
	return exitFailed
}
