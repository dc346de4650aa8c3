package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
)

const firstCollectionAt = 80 << 20

// isLargeFile says whether an argument is worth the half millisecond that huge pages cost.
func isLargeFile(argument string) bool {
	info, err := os.Stat(argument)
	return err == nil && info.Size() > 1<<20
}

// deferGarbageCollection holds the collector back until the heap is large. Most
// runs end before that, and collecting would only take a core from them.
func deferGarbageCollection() {
	// By then most of the heap is trees without pointers, which are cheap to keep.
	const laterGrowthPercent = 60
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	if slices.ContainsFunc(os.Args[1:], isLargeFile) {
		useHugePages()
	}
	debug.SetMemoryLimit(firstCollectionAt)
	runtime.AddCleanup(new([64]byte), func(percent int) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(math.MaxInt64)
	}, laterGrowthPercent)
}
