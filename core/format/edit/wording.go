package edit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format/bundle"
	"umwelt/core/version"
)

var (
	// Reworded is the rule for text that only people read.
	Reworded = change.Rule{
		ID: "text.reworded", Level: version.Patch,
		What: "A description, title, example, tag, operationId, error message or extension changed.",
		Why:  "It does not reach the wire.",
	}
	restated = change.Rule{
		ID: "text.restated", Level: version.Patch,
		What: "Something is written in another way, or is used by nothing.",
		Why:  "The same values travel as before.",
	}
)

// Rules lists the rules for differences that do not change behaviour.
func Rules() []change.Rule { return []change.Rule{Reworded, restated} }

func isProse(key string) bool {
	switch key {
	case "description", "summary", "title", "example", "examples", "externalDocs", "tags", "operationId", "links", "$comment", "markdownDescription", "message":
		return true
	}
	return strings.HasPrefix(key, "x-") && key != "x-webhooks" && key != "x-nullable"
}

// wording walks what differs between two files.
type wording struct {
	*Log
	// explained holds the units that have an edit in them.
	explained map[document.Node]bool
	hashes    map[document.Node]uint64
}

func (l *Log) recordWording() {
	w := wording{l, map[document.Node]bool{}, map[document.Node]uint64{}}
	for n := range l.recorded {
		w.explain(n)
	}
	// A file that only one side has shows as a changed $ref.
	before, after := l.Old.Files(), l.New.Files()
	for _, path := range slices.Sorted(maps.Keys(after)) {
		if before[path].Exists() {
			w.compare(before[path], after[path], bundle.Keywords, [2]document.Node{before[path], after[path]})
		}
	}
}

// explain marks the units around a place: an operation and its path, a component, or else the file.
func (w *wording) explain(n document.Node) {
	for inUnit := false; n.Exists() && !w.explained[n] && (n.Parent().Exists() || !inUnit); n = n.Parent() {
		if isUnit(n) {
			w.explained[n], inUnit = true, true
		}
	}
}

// isUnit reports whether a value is an operation, a path or a component: the
// size of thing that a restatement is reported for.
func isUnit(n document.Node) bool {
	parent := n.Parent()
	if !parent.Exists() {
		return true
	}
	above := parent.Parent()
	switch {
	case !above.Exists():
		return false
	case !above.Parent().Exists():
		return !slices.Contains([]string{"properties", "patternProperties"}, parent.Key()) && bundle.Keywords.Child(parent) == bundle.Names
	}
	return !above.Parent().Parent().Exists() && (above.Key() == "components" || above.Key() == "paths" && slices.Contains(Methods, n.Key()))
}

// compare takes two values in the given position, one of which may be absent, inside a pair of units.
func (w *wording) compare(before, after document.Node, position bundle.Position, units [2]document.Node) {
	either := cmp.Or(after, before)
	switch {
	case before.Same(after) || slices.Contains(w.Ignored, either):
		return
	case before.Exists() != after.Exists() && w.recorded[either]:
		return
	case before.Exists() != after.Exists() && isUnit(either):
		// Whatever refers to a component that came or went has changed too.
		if !w.Old.Referenced(before) && !w.New.Referenced(after) && !w.explained[either] {
			w.record(&restated, before, after)
		}
		return
	case isUnit(either):
		units = [2]document.Node{before, after}
	}
	switch {
	case position == bundle.Data:
		if w.orderless(before, position) == w.orderless(after, position) {
			return
		}
	case before.Kind() == document.Array && after.Kind() == document.Array:
		w.items(before, after, units)
		return
	case before.Kind() == document.Object && after.Kind() == document.Object, holdsUnits(before, after):
		w.members(before, after, position, units)
		return
	}
	w.restated(units)
}

// holdsUnits reports whether a value that only one side has is a container of units or of prose.
func holdsUnits(before, after document.Node) bool {
	either := cmp.Or(after, before)
	for _, member := range either.Members() {
		return before.Exists() != after.Exists() && (isUnit(member) || either.Key() == "components" || either.Key() == "info")
	}
	return false
}

func (w *wording) members(before, after document.Node, position bundle.Position, units [2]document.Node) {
	inInfo := cmp.Or(after, before).Key() == "info" && !cmp.Or(after, before).Parent().Parent().Exists()
	visit := func(key string, oldMember, newMember document.Node) {
		either := cmp.Or(newMember, oldMember)
		switch inner := position.Child(either); {
		case oldMember.Same(newMember):
		case position != bundle.Keywords || !isProse(key) && !inInfo:
			w.compare(oldMember, newMember, inner, units)
		case !slices.Contains(w.Ignored, either) && w.orderless(oldMember, inner) != w.orderless(newMember, inner):
			w.record(&Reworded, oldMember, newMember)
		}
	}
	for oldMember, newMember := range document.PairMembers(before, after) {
		visit(cmp.Or(newMember, oldMember).Key(), oldMember, newMember)
	}
}

// items pairs the items of two lists: equal ones first, then those with one name.
func (w *wording) items(before, after document.Node, units [2]document.Node) {
	oldItems, newItems := slices.Collect(before.Items()), slices.Collect(after.Items())
	if isOrdered(after) {
		for i := range max(len(oldItems), len(newItems)) {
			w.compare(before.Item(i), after.Item(i), bundle.Keywords, units)
		}
		return
	}
	for _, identity := range []func(document.Node) uint64{
		document.Node.Hash,
		func(n document.Node) uint64 { return w.orderless(n, bundle.Keywords) },
		func(n document.Node) uint64 { return document.HashText(itemLabel(n) + BranchLabel(n)) },
	} {
		oldItems, newItems = PairOff(oldItems, newItems, identity, func(oldItem, newItem document.Node) {
			w.compare(oldItem, newItem, bundle.Keywords, units)
		})
	}
	if len(oldItems)+len(newItems) > 0 {
		w.restated(units)
	}
}

func isOrdered(list document.Node) bool {
	return list.Key() == "prefixItems" || list.Key() == "items" || list.Key() == "prefixEncoding"
}

// orderless hashes a value so that the order of a list counts only where it has meaning.
func (w *wording) orderless(n document.Node, position bundle.Position) uint64 {
	isSet := n.Kind() == document.Array && (n.Key() == "enum" || n.Key() == "examples" || position != bundle.Data && !isOrdered(n))
	if n.Len() == 0 || position == bundle.Data && !isSet {
		return n.Hash()
	}
	hash, known := w.hashes[n]
	if known {
		return hash
	}
	for key, member := range n.Members() {
		hash += document.Mix(document.HashText(key), w.orderless(member, position.Child(member)))
	}
	for item := range n.Items() {
		rank := 0
		if !isSet {
			rank = item.Index()
		}
		hash += document.Mix(uint64(rank), w.orderless(item, position.Child(item)))
	}
	w.hashes[n] = hash
	return hash
}

// restated reports a unit once, unless an edit in it accounts for the difference.
func (w *wording) restated(units [2]document.Node) {
	if !w.explained[units[0]] && !w.explained[units[1]] {
		w.explained[units[1]] = true
		w.record(&restated, units[0], units[1])
	}
}

func (w *wording) record(rule *change.Rule, before, after document.Node) {
	either := cmp.Or(after, before)
	name := w.Name(either)
	if w.name(either).position == bundle.Names {
		name = strings.TrimSpace(name + " " + either.Key())
	}
	action, verb := "Modified", " changed"
	if !before.Exists() {
		action, verb = Added, " was added"
	} else if !after.Exists() {
		action, verb = Removed, " was removed"
	}
	if rule == &restated {
		verb += ", without effect on clients"
	}
	w.Record(Edit{Rule: rule, Kind: "Text", ID: name, Action: action, Message: Quote(name) + verb + ".", Old: before, New: after})
}
