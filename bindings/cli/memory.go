package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
)

// deferGarbageCollection holds the collector back until the heap is large. Most
// runs end before that, and collecting would only take a core from them.
func deferGarbageCollection() {
	const (
		firstCollectionAt = 80 << 20
		// By then most of the heap is trees without pointers, which are cheap to keep.
		laterGrowthPercent = 60
	)
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(firstCollectionAt)
	runtime.AddCleanup(new([64]byte), func(percent int) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(math.MaxInt64)
	}, laterGrowthPercent)
}
