// Package change holds the words that all formats and operations share: a
// change and the rule that gives it a level, a finding, and an error.
//
// A change is a difference between two contracts. A finding is something wrong
// with a release, and is part of a result. An error means that there is no result.
package change

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"umwelt/core/version"
)

// Change is one difference between two versions of a contract.
type Change struct {
	// Key identifies the change. It survives reformatting and holds no version number.
	Key string `json:"key"`
	// Rule is the id of the rule that gave the level.
	Rule string `json:"rule"`
	// Level is the impact of the change.
	Level version.Level `json:"level"`
	// Message says what changed.
	Message string `json:"message"`
	// Reason says why the change has its level.
	Reason string `json:"reason"`
	// Old is the place in the old contract; an addition has none.
	Old *Location `json:"old,omitzero"`
	// New is the place in the new contract; a removal has none.
	New *Location `json:"new,omitzero"`
	// Affects lists the operations that the change reaches.
	Affects []string `json:"affects,omitempty"`
	// AffectsMore is set if affects was cut short, which happens only in very large reports.
	AffectsMore bool `json:"affectsMore,omitzero"`
	// Witness proves a break in the accepted values.
	Witness *Witness `json:"witness,omitzero"`
	// Unproven marks a break in the accepted values for which no witness was found.
	Unproven bool `json:"unproven,omitzero"`
	// Behavioural marks a change that alters what happens at run time.
	Behavioural bool `json:"behavioural,omitzero"`
	// NeedsAcknowledgement marks a change that its publisher must confirm by key.
	NeedsAcknowledgement bool `json:"needsAcknowledgement,omitzero"`
}

// Witness is a value that one version of a schema accepts and the other rejects.
type Witness struct {
	// Value was valid input and no longer is, or is output that could not arrive before.
	Value jsontext.Value `json:"value"`
	// Context says where the value is sent, if it is not the whole document.
	Context string `json:"context,omitzero"`
}

// Location is a place in a file.
type Location struct {
	// File is the path as it was given, or the source's name.
	File string `json:"file"`
	// Line starts at 1.
	Line int `json:"line"`
	// Column starts at 1 and counts characters.
	Column int `json:"column"`
	// Pointer is the JSON Pointer of the value.
	Pointer string `json:"pointer"`
}

func (l *Location) String() string { return fmt.Sprintf("%s:%d:%d", l.File, l.Line, l.Column) }

// Place returns where the change is best shown: in the new contract if it is there.
func (c Change) Place() *Location { return cmp.Or(c.New, c.Old) }

// Rule gives a kind of change its level.
type Rule struct {
	// ID is permanent: "format.name".
	ID string `json:"id"`
	// Level is the level of every change that the rule covers.
	Level version.Level `json:"level"`
	// What describes the changes that the rule covers.
	What string `json:"what"`
	// Why explains the level.
	Why string `json:"why"`
	// Fix says how to make the change without a break.
	Fix string `json:"fix,omitzero"`
}

// Change starts a change that this rule covers.
func (r *Rule) Change(key, message string) Change {
	return Change{Key: key, Rule: r.ID, Level: r.Level, Message: message, Reason: r.Why}
}

// Verdict is what a set of changes means for the version number.
type Verdict struct {
	// Level is the highest level among the changes.
	Level version.Level `json:"level"`
	// MinimumVersion is the lowest version that may carry the changes. It is absent if the old version is unknown.
	MinimumVersion version.Version `json:"minimumVersion,omitzero"`
	// Changes has the worst change first.
	Changes []Change `json:"changes"`
}

// Judge sums up the changes since baseline, which may be zero. It sorts them in place.
func Judge(changes []Change, baseline version.Version) Verdict {
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(b.Level, a.Level) })
	verdict := Verdict{Changes: changes}
	if len(changes) > 0 {
		verdict.Level = changes[0].Level
	}
	if !baseline.IsZero() {
		verdict.MinimumVersion = baseline.Minimum(verdict.Level)
	}
	return verdict
}
