// Command capi is built as libumwelt, by build.sh. It moves bytes between C and
// the engine, and guards the host against Go's runtime.
//
// A call enters through umwelt.c, crosses to a library thread in relay.c, and is
// answered here.
package main

/*
#cgo CFLAGS: -I${SRCDIR}/../include -Wall -Wextra -Werror -Wno-unused-parameter
#cgo windows LDFLAGS: -static -lpthread
#include <stdlib.h>
#include "request.h"

// cgo's own C.malloc aborts the process when memory runs out.
static inline char *try_malloc(size_t size) { return malloc(size); }
*/
import "C"

import (
	"context"
	"math"
	"sync"
	"sync/atomic"
	"unsafe"

	"umwelt/core/change"
	"umwelt/core/engine"
	"umwelt/core/work"
)

// This fails to compile unless the header and the engine have the same ABI number.
var _ = [1]struct{}{}[C.UMWELT_ABI_VERSION-engine.ABI]

func main() {}

var (
	engines  sync.Map // id to *engine.Engine
	issuedID atomic.Uintptr
)

// firstID keeps the small numbers that a confused caller may pass from being ids.
const firstID = 0x554d5700

func respond(r *C.request) {
	var answer []byte
	var ok bool
	var input []byte
	err := work.Safely(func() (err error) {
		if input, err = inputOf(r); err == nil {
			answer, ok, err = perform(r, input)
		}
		return err
	})
	if err != nil && r.kind == C.REQUEST_CALL {
		answer = engine.Refuse(input, err)
	} else if err != nil {
		answer = engine.EncodeError(err)
	}
	r.status = C.UMWELT_FAILED
	if deliver(r, answer) && ok {
		r.status = C.UMWELT_OK
	}
}

// inputOf returns the caller's bytes in place. Decoding copies what it keeps.
func inputOf(r *C.request) ([]byte, error) {
	switch {
	case r.input == nil && r.kind != C.REQUEST_OPEN && r.kind != C.REQUEST_CLOSE:
		return nil, change.Errorf(change.InvalidRequest, nil, "the input is NULL")
	case r.input == nil:
		return nil, nil
	case r.len > math.MaxInt32:
		return nil, change.Errorf(change.LimitExceeded, nil, "the input has %d bytes, and the limit is %d", r.len, math.MaxInt32)
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(r.input)), r.len), nil
}

func perform(r *C.request, input []byte) (answer []byte, ok bool, err error) {
	if r.kind == C.REQUEST_OPEN {
		err = open(r, input)
		return nil, err == nil, err
	}
	found, isOpen := engines.Load(uintptr(r.engine))
	if !isOpen {
		return nil, false, change.Errorf(engine.Closed, nil, "the engine is NULL, closed, or did not come from umwelt_open")
	}
	switch e, ctx := found.(*engine.Engine), context.Background(); r.kind {
	case C.REQUEST_CLASSIFY:
		answer, ok = e.Invoke(ctx, "classify", input)
	case C.REQUEST_RESOLVE:
		answer, ok = e.Invoke(ctx, "resolve", input)
	case C.REQUEST_CALL:
		answer, ok = e.Call(ctx, input)
	case C.REQUEST_CLOSE:
		e.Close()
		engines.Delete(uintptr(r.engine))
	}
	return answer, ok, nil
}

func open(r *C.request, options []byte) error {
	if r.opened == nil {
		return change.Errorf(change.InvalidRequest, nil, "umwelt_open needs a place for the engine, not NULL")
	}
	if !isGuarded() {
		return change.Errorf(engine.LibraryUnavailable, nil, "this library was built without its guard, and could crash its host; build it with ./build.sh")
	}
	e, err := engine.OpenJSON(options)
	if err != nil {
		return err
	}
	id := firstID + issuedID.Add(1)
	engines.Store(id, e)
	r.engine = C.uintptr_t(id)
	return nil
}

// deliver copies an answer to C memory, and reports whether there was any to be had.
func deliver(r *C.request, answer []byte) bool {
	if answer == nil {
		return true
	}
	data := C.try_malloc(C.size_t(len(answer) + 1))
	if data == nil {
		return false
	}
	buffer := unsafe.Slice((*byte)(unsafe.Pointer(data)), len(answer)+1)
	buffer[copy(buffer, answer)] = 0
	r.answer = C.umwelt_buffer{data: data, len: C.size_t(len(answer))}
	return true
}
