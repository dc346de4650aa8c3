package change

import (
	"fmt"
	"slices"
)

// Severity says whether a finding fails its check.
type Severity string

// Only an error fails a check.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
	SeverityInfo    Severity = "info"
)

// Choices lists the severities.
func (Severity) Choices() []string { return []string{"error", "warning", "info"} }

// Finding is something that a check found.
type Finding struct {
	// Code is stable and the same for all formats.
	Code Code `json:"code"`
	// CKCode is octo-ckc's code for the same finding, such as OCTO-CK100.
	CKCode string `json:"ckCode,omitzero"`
	// Severity is "error" if the finding fails the check.
	Severity Severity `json:"severity"`
	// Message names the cause and, where there is one, the fix.
	Message string `json:"message"`
	// Location is the place to edit.
	Location *Location `json:"location,omitzero"`
	// Causes lists the facts that led to the finding.
	Causes []Cause `json:"causes,omitempty"`
}

// Cause is one link in the chain that led to a finding.
type Cause struct {
	// Message states the fact.
	Message string `json:"message"`
	// Location is where the fact is written.
	Location *Location `json:"location,omitzero"`
}

// Failf returns a finding that fails its check. The location may be nil.
func Failf(code Code, at *Location, format string, args ...any) Finding {
	return Finding{Code: code, Severity: SeverityError, Message: fmt.Sprintf(format, args...), Location: at}
}

// Warnf returns a warning.
func Warnf(code Code, at *Location, format string, args ...any) Finding {
	return Finding{Code: code, Severity: SeverityWarning, Message: fmt.Sprintf(format, args...), Location: at}
}

// Notef returns a finding that only informs.
func Notef(code Code, at *Location, format string, args ...any) Finding {
	return Finding{Code: code, Severity: SeverityInfo, Message: fmt.Sprintf(format, args...), Location: at}
}

// Passed reports whether none of the findings is an error.
func Passed(findings []Finding) bool {
	return !slices.ContainsFunc(findings, func(f Finding) bool { return f.Severity == SeverityError })
}
