package change

import (
	"context"
	"errors"
	"fmt"
)

// Error says why an operation has no result.
type Error struct {
	// Code is stable; branch on it.
	Code Code `json:"code"`
	// Message starts with file:line:column where there is a place, and names the cause.
	Message string `json:"message"`
	// Location is the place in the input.
	Location *Location `json:"location,omitzero"`
}

func (e *Error) Error() string { return e.Message }

// Errorf returns an [*Error]. The location may be nil.
func Errorf(code Code, at *Location, format string, args ...any) error {
	message := fmt.Sprintf(format, args...)
	if at != nil {
		message = at.String() + ": " + message
	}
	return &Error{Code: code, Message: message, Location: at}
}

// AsError gives any error its code. One that has none is a bug.
func AsError(err error) *Error {
	if coded, ok := errors.AsType[*Error](err); ok {
		return &Error{Code: coded.Code, Message: err.Error(), Location: coded.Location}
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return &Error{Code: Timeout, Message: "the call ran out of time"}
	case errors.Is(err, context.Canceled):
		return &Error{Code: Cancelled, Message: "the call was cancelled"}
	}
	return &Error{Code: Internal, Message: err.Error()}
}

// HasCode reports whether err carries the code.
func HasCode(err error, code Code) bool { return err != nil && AsError(err).Code == code }
