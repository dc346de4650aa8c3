package change

import (
	"maps"
	"slices"
)

// Code identifies a kind of error or finding. Clients branch on it, so it never changes.
type Code string

// CodeInfo documents a code.
type CodeInfo struct {
	Code    Code
	Meaning string
	// Finding is set for a code that appears in results, and unset for an error's.
	Finding bool
}

var declared = map[Code]CodeInfo{}

// ErrorCode declares the code of an error. Call it in a package-level variable.
func ErrorCode(code Code, meaning string) Code { return declare(CodeInfo{code, meaning, false}) }

// FindingCode declares the code of a finding. Call it in a package-level variable.
func FindingCode(code Code, meaning string) Code { return declare(CodeInfo{code, meaning, true}) }

func declare(info CodeInfo) Code {
	if _, taken := declared[info.Code]; taken {
		panic("code declared twice: " + info.Code)
	}
	declared[info.Code] = info
	return info.Code
}

// Codes lists every declared code, in alphabetical order.
func Codes() []CodeInfo {
	var all []CodeInfo
	for _, code := range slices.Sorted(maps.Keys(declared)) {
		all = append(all, declared[code])
	}
	return all
}

// The errors that several packages raise.
var (
	InvalidRequest  = ErrorCode("INVALID_REQUEST", "The options, envelope or payload is malformed, or has an unknown or missing field.")
	InvalidVersion  = ErrorCode("INVALID_VERSION", "A version or an exact id is malformed.")
	InvalidRange    = ErrorCode("INVALID_RANGE", "A version range is malformed.")
	InvalidDocument = ErrorCode("INVALID_DOCUMENT", "A file is well-formed JSON or YAML, but not what its format requires.")
	NotFound        = ErrorCode("NOT_FOUND", "A file, revision, release or rule does not exist.")
	IOFailure       = ErrorCode("IO_ERROR", "A file could not be read or written.")
	LimitExceeded   = ErrorCode("LIMIT_EXCEEDED", "The input is past a limit on size, nesting or expansion.")
	Timeout         = ErrorCode("TIMEOUT", "The call ran longer than its timeoutMs.")
	Cancelled       = ErrorCode("CANCELLED", "The call was cancelled, or its engine was closed.")
	Internal        = ErrorCode("INTERNAL", "A bug in Umwelt. The engine remains usable.")
)
