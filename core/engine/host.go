package engine

import "umwelt/core/change"

// The errors that the C library and its bindings raise before a call reaches an
// engine. They are declared here so that they are documented with the others.
var (
	Forked             = change.ErrorCode("FORKED", "The process was forked after it loaded the library, whose threads do not survive a fork.")
	ABIMismatch        = change.ErrorCode("ABI_MISMATCH", "The native library has another ABI version than its binding.")
	LibraryUnavailable = change.ErrorCode("LIBRARY_UNAVAILABLE", "The native library cannot be loaded, or was built without its guard.")
)
