//go:build faults

package main

import (
	"time"

	"umwelt/core/work"
)

// The tests of the guard build with this tag. The library then keeps following
// nil pointers, as it would with a bug, and the host must not notice.
func init() {
	go func() {
		var nowhere *int
		for range time.Tick(time.Millisecond) {
			_ = work.Safely(func() error { *nowhere++; return nil })
		}
	}()
}
