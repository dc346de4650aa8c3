package ck

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
)

// The findings of compiling.
var (
	InvalidSource      = change.FindingCode("INVALID_SOURCE", "A source file cannot be parsed, or has an unknown key, a missing key or a malformed value.")
	MisplacedSource    = change.FindingCode("MISPLACED_SOURCE", "Part of a source model is where octo-ckc does not read it, or is not read at all.")
	NeedsLanguage2     = change.FindingCode("NEEDS_LANGUAGE_2", "A model in CK language 1 uses a key of language 2.")
	Duplicate          = change.FindingCode("DUPLICATE_ELEMENT", "An element or member is declared twice, or is declared and inherited.")
	UnknownReference   = change.FindingCode("UNKNOWN_REFERENCE", "A reference names a model, element or script that is not there.")
	InvalidBase        = change.FindingCode("INVALID_BASE", "A base is missing, final, closed to other models, or derives from itself.")
	InvalidSecret      = change.FindingCode("INVALID_SECRET", "A Secret attribute, or the key of a record, breaks the rules for secrets.")
	InterfaceUnmet     = change.FindingCode("INTERFACE_UNMET", "A type does not provide what one of its interfaces declares.")
	InternalReached    = change.FindingCode("INTERNAL_REACHED", "Another model or a public element reaches an internal element.")
	BadAcknowledgement = change.FindingCode("INVALID_ACKNOWLEDGEMENT", "An acknowledgement is blank, repeated, has several lines or a wildcard.")
	RangeNotRetainable = change.FindingCode("RANGE_NOT_RETAINABLE", "A range-retaining model has a range that leaves its major, or uses an element that its floor lacks.")
)

// NotCompiled is the error of an operation that needs a model which its source does not yield.
var NotCompiled = change.ErrorCode("COMPILE_FAILED", "A source model does not compile. The message lists each fault at its place.")

// message is a kind of compiler message. Its number is octo-ckc's, or 0.
type message struct {
	code   change.Code
	number int
}

var (
	schemaViolation        = message{InvalidSource, 27}
	unparsable             = message{InvalidSource, 0}
	misplacedFile          = message{MisplacedSource, 0}
	misplacedKey           = message{MisplacedSource, 110}
	languageTooLow         = message{NeedsLanguage2, 90}
	repeatedMember         = message{Duplicate, 0}
	inheritedAttribute     = message{Duplicate, 12}
	inheritedName          = message{Duplicate, 13}
	repeatedMethod         = message{Duplicate, 100}
	unknownElement         = message{UnknownReference, 0}
	unknownModel           = message{UnknownReference, 62}
	missingScript          = message{UnknownReference, 64}
	missingBase            = message{InvalidBase, 9}
	finalBase              = message{InvalidBase, 21}
	closedBase             = message{InvalidBase, 113}
	unusableBase           = message{InvalidBase, 0}
	secretWithDefault      = message{InvalidSecret, 70}
	secretIndexed          = message{InvalidSecret, 73}
	secretNeedsSystem      = message{InvalidSecret, 75}
	secretNeedsRecordKey   = message{InvalidSecret, 76}
	unfitRecordKey         = message{InvalidSecret, 77}
	memberMissing          = message{InterfaceUnmet, 96}
	memberTooOptional      = message{InterfaceUnmet, 97}
	memberRenamed          = message{InterfaceUnmet, 98}
	memberHidden           = message{InterfaceUnmet, 99}
	associationUnmet       = message{InterfaceUnmet, 121}
	contractDiffers        = message{InterfaceUnmet, 122}
	foreignInternal        = message{InternalReached, 112}
	inconsistentVisibility = message{InternalReached, 129}
	badAcknowledgement     = message{BadAcknowledgement, 130}
	notRetainable          = message{RangeNotRetainable, 0}
)

// repeatOf returns the message for a second element of the same name.
func repeatOf(k kind) message {
	numbers := map[kind]int{
		kindAttribute: 6, kindRole: 7, kindType: 8, kindRecord: 33, kindEnum: 45, kindInterface: 92,
		kindTypeMethod: 100, kindInterfaceMethod: 100,
	}
	return message{Duplicate, numbers[k]}
}

// findings collects messages about a source.
type findings []change.Finding

func (all *findings) add(severity change.Severity, m message, at *change.Location, text string) {
	finding := change.Finding{Code: m.code, Severity: severity, Message: text, Location: at}
	if m.number != 0 {
		finding.CKCode = strconv.Itoa(m.number)
	}
	*all = append(*all, finding)
}

func (all *findings) failf(m message, at document.Node, format string, args ...any) {
	all.add(change.SeverityError, m, at.Location(), fmt.Sprintf(format, args...))
}

func (all *findings) warnf(m message, at *change.Location, format string, args ...any) {
	all.add(change.SeverityWarning, m, at, fmt.Sprintf(format, args...))
}

// addError turns an error into a finding. One with no place of its own gets the fallback.
func (all *findings) addError(m message, err error, fallback *change.Location) {
	failure := change.AsError(err)
	all.add(change.SeverityError, m, cmp.Or(failure.Location, fallback), failure.Cause())
}

// suggest is [change.Suggest] for the first findings only, because each costs a pass over all known words.
func (all *findings) suggest(typed string, known func() []string) string {
	const mostSuggestions = 100
	if len(*all) >= mostSuggestions {
		return ""
	}
	return change.Suggest(typed, known())
}

// sorted returns the findings in reading order, without repeats.
func (all *findings) sorted() []change.Finding {
	place := func(f change.Finding) change.Location { return *cmp.Or(f.Location, &change.Location{}) }
	order := func(a, b change.Finding) int {
		left, right := place(a), place(b)
		return cmp.Or(strings.Compare(left.File, right.File), left.Line-right.Line, left.Column-right.Column, strings.Compare(a.Message, b.Message))
	}
	slices.SortStableFunc(*all, order)
	return slices.CompactFunc(*all, func(a, b change.Finding) bool { return order(a, b) == 0 })
}

// where names the place of an earlier value, as briefly as the place of a later one allows.
func where(earlier, later document.Node) string {
	at := earlier.Location()
	if earlier.Document() == later.Document() {
		return "on line " + strconv.Itoa(at.Line)
	}
	return "at " + at.File + ":" + strconv.Itoa(at.Line)
}
