package change

import "strings"

// Cause returns the message without the place that it starts with.
func (e *Error) Cause() string {
	if e.Location == nil {
		return e.Message
	}
	return strings.TrimPrefix(e.Message, e.Location.String()+": ")
}
