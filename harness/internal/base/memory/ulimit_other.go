//go:build !linux

package memory

import "errors"

// Only Linux enforces these two limits.

func addressSpace() (uint64, error) { return 0, errors.ErrUnsupported }

func dataSegment() (uint64, error) { return 0, errors.ErrUnsupported }
