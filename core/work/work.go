// Package work runs functions side by side without letting a panic escape.
//
// A panic on any goroutine would abort the process that hosts the library, so
// core starts its goroutines only through this package.
package work

import (
	"cmp"
	"context"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"umwelt/core/change"
)

// Safely calls f, and turns a panic into an INTERNAL error.
func Safely(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = change.Errorf(change.Internal, nil, "internal error: %v\n%s", cause, debug.Stack())
		}
	}()
	return f()
}

// Each calls f for 0 to count-1, on at most workers goroutines. It returns the
// error of the lowest index, so that the outcome does not depend on timing.
func Each(count, workers int, f func(i int) error) error {
	errs := make([]error, count)
	var next atomic.Int64
	var unfinished sync.WaitGroup
	unfinished.Add(count)
	drain := func() {
		for i := int(next.Add(1) - 1); i < count; i = int(next.Add(1) - 1) {
			errs[i] = Safely(func() error { return f(i) })
			unfinished.Done()
		}
	}
	for range min(count, workers) - 1 {
		go drain()
	}
	// The caller works too, so small jobs never wait for another thread to wake.
	drain()
	unfinished.Wait()
	return cmp.Or(errs...)
}

// Both maps an old and a new input side by side.
func Both[In, Out any](before, after In, f func(In) (Out, error)) (Out, Out, error) {
	in := [2]In{before, after}
	var out [2]Out
	err := Each(2, 2, func(i int) (err error) {
		out[i], err = f(in[i])
		return err
	})
	return out[0], out[1], err
}

// Abandonable waits for f until ctx ends, and then leaves it running. It is for
// calls that only read and that nothing can interrupt.
func Abandonable[T any](ctx context.Context, f func() (T, error)) (T, error) {
	var value T
	done := make(chan error, 1)
	go func() {
		done <- Safely(func() (err error) {
			value, err = f()
			return err
		})
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		var none T
		return none, ctx.Err()
	}
}
