package compare

import (
	"cmp"
	"slices"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format/edit"
	"umwelt/core/format/schema"
)

// alternative is one branch of a choice, together with the clauses beside the choice.
type alternative struct {
	// whole is the branch in its context, and branch the branch alone.
	whole, branch *schema.Schema
	types         schema.Types
	// twin is the alternative that it is paired with, and pair their comparison if they differ.
	twin *alternative
	pair *pair
	// sure is set if the two were paired by name or by tag.
	sure bool
	// checked is set once it has been tested for overlaps.
	checked bool
}

// union is a choice in both versions. A side without one has a nil clause.
type union struct {
	*visitor
	choice       [2]*schema.Clause
	wholes       [2]*schema.Schema
	alternatives [2][]*alternative
	rivals       [2]*rivalry
}

// compare is told whether the union is the only choice that changed.
func (u *union) compare(alone bool) {
	for _, s := range bothSides {
		if u.wholes[s] = u.with(s); u.choice[s] != nil {
			u.wholes[s] = u.with(s, u.choice[s])
		}
	}
	for _, s := range bothSides {
		u.alternatives[s] = u.split(s)
		u.rivals[s] = newRivalry(u.alternatives[s])
	}
	u.match()
	if u.isRegrouped() {
		return
	}
	restructured := slices.ContainsFunc(slices.Concat(u.alternatives[:]...), func(a *alternative) bool { return a.twin == nil })
	for _, is := range u.alternatives[after] {
		if is.twin == nil {
			continue
		}
		e := edge{from: u.pair, sites: [2]document.Node{is.twin.branch.Node, is.branch.Node}}
		if restructured && !is.sure || schema.Find(is.twin.whole.Flat(), schema.InEnum) != nil {
			e.around = u.wholes
		}
		if !u.identical(is.twin.branch, is.branch) || len(u.clauses[before])+len(u.clauses[after]) > 0 {
			e.guarded = !alone || u.isContested(is) || u.choice[before] == nil || u.choice[after] == nil || u.choice[before].On != u.choice[after].On
			is.pair = u.link(e, is.twin.whole, is.whole)
			is.twin.pair = is.pair
		}
	}
	for _, s := range bothSides {
		for _, a := range u.alternatives[s] {
			if a.twin == nil {
				u.unmatched(s, a)
			}
		}
	}
	u.unions = append(u.unions, u)
}

// isRegrouped handles branches that moved into or out of a nested union, where
// pairing them says little. It returns true if it can show that nothing breaks.
func (u *union) isRegrouped() bool {
	isNested := func(a *alternative) bool {
		return slices.ContainsFunc(a.branch.Flat(), ofKind(schema.AnyOf, schema.OneOf))
	}
	if !slices.ContainsFunc(slices.Concat(u.alternatives[:]...), func(a *alternative) bool { return isNested(a) && (a.twin == nil || !isNested(a.twin)) }) {
		return false
	}
	sender := u.flow.sender()
	if u.find(u.wholes[sender.other()], u.wholes[sender]).possible() || u.exceeds(u.wholes[before], schema.AnyType, u.wholes[after:]) {
		return false
	}
	f := &fact{aspect: "alternatives", predicate: "has other alternatives", nodes: u.places}
	if f.only[sender.other()] = u.find(u.wholes[sender], u.wholes[sender.other()]); u.exceeds(u.wholes[after], schema.AnyType, u.wholes[:after]) {
		f.fallback = &propertyAdded
	}
	u.state(f)
	return true
}

// split lists a side's alternatives. A side without a choice has one for each of its types.
func (u *union) split(s side) (alternatives []*alternative) {
	add := func(branch *schema.Schema) {
		a := &alternative{whole: branch, branch: branch}
		if len(u.clauses[s]) > 0 {
			a.whole = u.with(s, schema.Meeting(branch))
		}
		if a.types = a.whole.Types(); a.types != 0 {
			alternatives = append(alternatives, a)
		}
	}
	if choice := u.choice[s]; choice != nil {
		for _, branch := range choice.Branches {
			add(branch)
		}
		if exempt := schema.AnyType &^ choice.On; exempt != 0 {
			add(u.ofType(s, exempt))
		}
		return alternatives
	}
	for _, group := range []schema.Types{schema.String, schema.Number, schema.Boolean, schema.Null, schema.Array, schema.Object} {
		if u.types[s]&^group == 0 {
			return []*alternative{{whole: u.schemas[s], branch: u.schemas[s], types: u.types[s]}}
		}
		add(u.ofType(s, group))
	}
	return alternatives
}

func (u *union) ofType(s side, types schema.Types) *schema.Schema {
	c := schema.OfType(types)
	c.Node = cmp.Or(u.places[s].Get("nullable"), u.places[s].Get("type"))
	return schema.Of(c)
}

// unmatched states what came or went with an alternative that only one side has.
func (u *union) unmatched(s side, a *alternative) {
	other := u.wholes[s.other()]
	if enum := schema.Find(a.whole.Flat(), schema.InEnum); enum != nil && a.types&schema.Null == 0 {
		u.enumValues(s, u.wholes[s], enum, other)
		if !slices.ContainsFunc(enum.Enum.Values, func(value schema.Value) bool { return u.accepts(other, value) == schema.Maybe }) {
			return
		}
	}
	f := &fact{aspect: "type", nodes: u.places, predicate: [...]string{"can no longer be ", "may now be "}[s] + a.types.String()}
	f.only[s] = u.find(u.rivalsAsSchema(s.other(), a), a.whole, u.rivalsAsSchema(s, a))
	if place := a.branch.Node; place.Exists() && u.choice[s] != nil && a.types != schema.Null {
		f.kind, f.id, f.action = "Alternative", u.log.Name(place), [...]string{edit.Removed, edit.Added}[s]
		f.subject, f.predicate = "Alternative "+edit.Quote(f.id), [...]string{"was removed", "was added"}[s]
		f.nodes = [2]document.Node{}
		f.nodes[s] = place
	}
	declares := u.exceeds(a.whole, a.types, []*schema.Schema{other})
	switch isVariant := familyOf(a.branch).inherited && !u.families[s].isUnion; {
	case s == before && (declares || isVariant):
		f.policy = always(&declarationsRemoved)
	case isVariant:
		f.policy = [2]*change.Rule{&variantAdded, &outputWidened}
	case declares:
		f.fallback = &propertyAdded
	case !f.only[s].possible():
		return
	}
	u.state(f)
}
