package edit

import (
	"strings"
	"unicode"

	"umwelt/core/change"
	"umwelt/core/document"
)

// RecordAddition records that something came, such as the "Operation" "GET /pets".
func (l *Log) RecordAddition(rule *change.Rule, kind, id string, place document.Node, affects []int32) {
	l.Record(Edit{Rule: rule, Kind: kind, ID: id, Action: Added, Message: Sentence(kind, id, "was added"), New: place, Affects: affects})
}

// RecordRemoval records that something went.
func (l *Log) RecordRemoval(rule *change.Rule, kind, id string, place document.Node, affects []int32) {
	l.Record(Edit{Rule: rule, Kind: kind, ID: id, Action: Removed, Message: Sentence(kind, id, "was removed"), Old: place, Affects: affects})
}

// RecordChange records that one aspect of something changed, as the predicate says.
func (l *Log) RecordChange(rule *change.Rule, kind, id, aspect, predicate string, before, after document.Node, affects []int32) {
	l.Record(Edit{Rule: rule, Kind: kind, ID: id, Action: Modified(aspect), Message: Sentence(kind, id, predicate), Old: before, New: after, Affects: affects})
}

// Sentence words an edit. It spells a kind such as MediaType as words.
func Sentence(kind, id, predicate string) string {
	if i := strings.LastIndexFunc(kind, unicode.IsUpper); i > 0 {
		kind = kind[:i] + " " + strings.ToLower(kind[i:])
	}
	return kind + " " + QuoteObject(id) + " " + predicate + "."
}

// Quote returns a name as the subject of a sentence.
func Quote(name string) string {
	if name == "" {
		return "The top level"
	}
	return "'" + name + "'"
}

// QuoteObject is [Quote] for the middle of a sentence.
func QuoteObject(name string) string {
	if name == "" {
		return "the top level"
	}
	return Quote(name)
}

// NowOrNoLonger words a quality that was gained or lost.
func NowOrNoLonger(holds bool, adjective string) string {
	if holds {
		return "is now " + adjective
	}
	return "is no longer " + adjective
}
