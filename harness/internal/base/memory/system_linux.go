package memory

import (
	"fmt"
	"os"
	"syscall"
)

// addressSpace returns what "ulimit -v" leaves for data. Go reserves over 1 GB of addresses at its start.
func addressSpace() (uint64, error) {
	const laterThreads = 300 << 20
	limit, err := resourceLimit(syscall.RLIMIT_AS)
	if err != nil {
		return 0, err
	}
	status, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return 0, err
	}
	var pages uint64
	_, err = fmt.Sscan(string(status), &pages)
	reserved := pages*uint64(os.Getpagesize()) + laterThreads
	return max(limit, reserved) - reserved, err
}

// dataSegment returns what "ulimit -d" leaves for data.
func dataSegment() (uint64, error) {
	const reserved = 2 * ballastBytes // with the threads' stacks
	limit, err := resourceLimit(syscall.RLIMIT_DATA)
	return max(limit, reserved) - reserved, err
}

func resourceLimit(resource int) (uint64, error) {
	var limit syscall.Rlimit
	err := syscall.Getrlimit(resource, &limit)
	return limit.Cur, err
}

// adviseLargePages may be refused, which costs only time.
func adviseLargePages(bytes []byte) { _ = syscall.Madvise(bytes, syscall.MADV_HUGEPAGE) }
