// Package edit turns differences between two bundles into changes: one for each
// edit, at the line where it was made, however many operations reach it.
//
// A format records what it understands. Whatever else differs between the files
// is wording or spelling, and [Log.Changes] adds it as patch changes.
package edit

import (
	"cmp"
	"slices"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format/bundle"
	"umwelt/core/version"
)

// The actions, as keys have them.
const (
	Added   = "Added"
	Removed = "Removed"
)

// Modified returns the action of changing one aspect of something.
func Modified(aspect string) string { return "Modified:" + aspect }

// Edit is a judged difference.
type Edit struct {
	Rule *change.Rule
	// Kind, ID and Action make the key: Kind:ID#Action.
	Kind, ID, Action string
	Message          string
	Old, New         document.Node
	// Affects holds operations by their numbers from [Log.Operation], in ascending order.
	Affects  []int32
	Witness  *change.Witness
	Unproven bool
}

// Log collects the edits between two bundles.
type Log struct {
	*bundle.Pair
	// Ignored holds the values that are never a change, such as the document's version.
	Ignored []document.Node

	operations []string
	entries    []*entry
	byKey      map[string]*entry
	byPlace    map[place]*entry
	names      map[document.Node]name
	// recorded holds every place at which an edit was seen.
	recorded map[document.Node]bool
}

type entry struct {
	Edit
	key      string
	from, to *change.Location
	// more holds the operations of the same edit as it was reached in other ways.
	more [][]int32
}

// place identifies an edit inside a YAML anchor, which has a name for each alias.
type place struct {
	old, new change.Location
	what     string
}

// NewLog returns an empty log.
func NewLog(before, after *bundle.Bundle) *Log {
	return &Log{
		Pair: bundle.NewPair(before, after), byKey: map[string]*entry{}, byPlace: map[place]*entry{},
		names: map[document.Node]name{}, recorded: map[document.Node]bool{},
	}
}

// Operation numbers an operation, such as "GET /pets", for [Edit.Affects].
func (l *Log) Operation(name string) int32 {
	l.operations = append(l.operations, name)
	return int32(len(l.operations) - 1)
}

// Record adds an edit. If it is there already, the worse judgement stands.
func (l *Log) Record(e Edit) {
	key := e.Kind + ":" + e.ID + "#" + e.Action
	l.recorded[e.Old], l.recorded[e.New] = true, true
	known := l.byKey[key]
	if known == nil {
		from, to := e.Old.Location(), e.New.Location()
		where := place{lineOf(from), lineOf(to), e.Kind + "#" + e.Action}
		if known = l.byPlace[where]; known == nil || known.Old == e.Old && known.New == e.New {
			known = &entry{Edit: e, key: key, from: from, to: to}
			l.entries, l.byKey[key], l.byPlace[where] = append(l.entries, known), known, known
			return
		}
		l.byKey[key] = known
	}
	switch level := known.Rule.Level; {
	case e.Rule.Level > level:
		known.Edit, known.more = e, nil
		known.from, known.to = e.Old.Location(), e.New.Location()
	case e.Rule.Level == level:
		known.more = append(known.more, e.Affects)
		if known.Witness == nil && e.Witness != nil {
			e.Affects = known.Affects
			known.Edit = e
		}
	}
}

// Proven reports whether the edit with this key has been recorded with a witness.
func (l *Log) Proven(kind, id, action string) bool {
	known := l.byKey[kind+":"+id+"#"+action]
	return known != nil && known.Witness != nil
}

func lineOf(at *change.Location) change.Location {
	if at == nil {
		return change.Location{}
	}
	return change.Location{File: at.File, Line: at.Line, Column: at.Column}
}

// Changes returns the recorded edits, and patch changes for all other differences.
func (l *Log) Changes() ([]change.Change, error) {
	if err := l.Err(); err != nil {
		return nil, err
	}
	l.recordWording()
	breaks := 0
	for _, e := range l.entries {
		if e.Rule.Level == version.Major {
			breaks++
		}
	}
	changes := make([]change.Change, len(l.entries))
	for i, e := range l.entries {
		c := e.Rule.Change(e.key, e.Message)
		c.Old, c.New, c.Witness, c.Unproven = e.from, e.to, e.Witness, e.Unproven
		limit := max(fewestListed, listedInAll/4/len(l.entries))
		if c.Level == version.Major {
			limit = MostListed(breaks)
		}
		c.Affects, c.AffectsMore = l.affected(e, limit)
		changes[i] = c
	}
	return changes, nil
}

// Where every change reaches every operation, full lists would grow with the
// square of the input. These bound them, and favour the breaks.
const (
	listedInAll  = 100_000
	fewestListed = 10
)

// MostListed returns how many operations a break may list, given the number of breaks.
func MostListed(breaks int) int { return max(fewestListed, listedInAll/max(breaks, 1)) }

func (l *Log) affected(e *entry, limit int) (names []string, more bool) {
	first := func(numbers []int32) []int32 { return numbers[:min(len(numbers), limit+1)] }
	numbers := first(e.Affects)
	if e.more != nil {
		numbers = slices.Clone(numbers)
		for _, others := range e.more {
			numbers = append(numbers, first(others)...)
		}
		slices.SortFunc(numbers, cmp.Compare)
		numbers = slices.Compact(numbers)
	}
	names = make([]string, min(len(numbers), limit))
	for i := range names {
		names[i] = l.operations[numbers[i]]
	}
	return names, len(numbers) > limit
}
