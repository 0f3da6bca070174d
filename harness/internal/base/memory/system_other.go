//go:build !linux

package memory

import "errors"

// Only Linux enforces these two limits, and takes advice on pages.

func addressSpace() (uint64, error) { return 0, errors.ErrUnsupported }

func dataSegment() (uint64, error) { return 0, errors.ErrUnsupported }

func adviseLargePages([]byte) {}
