package compare

import (
	"cmp"
	"slices"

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

// choices compares each anyOf, oneOf and condition that changed, branch by
// branch. Every branch takes the other clauses along, so nothing is left to do if it returns true.
func (v *visitor) choices() bool {
	var changed [2][]*schema.Clause
	for _, s := range bothSides {
		for _, c := range v.clauses[s] {
			if shapesValues(c) && !slices.ContainsFunc(v.clauses[s.other()], func(other *schema.Clause) bool {
				return other.Kind == c.Kind && v.budget.Spend(1) && v.sameClause(c, other)
			}) {
				changed[s] = append(changed[s], c)
			}
		}
	}
	paired := v.pairChoices(changed)
	if paired == nil {
		return false
	}
	for _, choice := range paired {
		for _, s := range bothSides {
			v.take(s, func(c *schema.Clause) bool { return c == choice[s] })
		}
	}
	for _, choice := range paired {
		if choice[after] != nil && choice[after].Kind == schema.Conditional {
			v.conditional(choice)
		} else {
			(&union{visitor: v, choice: choice}).compare(len(paired) == 1)
		}
	}
	return true
}

// shapesValues reports whether a clause is a choice between kinds of value. One
// whose branches only add demands, such as "a or b is required", is left to the solver.
func shapesValues(c *schema.Clause) bool {
	branches := c.Branches
	if c.Kind == schema.Conditional {
		branches = branches[1:]
	}
	return (c.Kind == schema.Conditional || c.Name == "") && slices.ContainsFunc(branches, func(branch *schema.Schema) bool {
		for inner := range branch.InPlace(false) {
			if isDeclaration(inner) || ofKind(schema.IsType, schema.InEnum, schema.Item, schema.ItemsFrom, schema.OtherValues)(inner) {
				return true
			}
		}
		return false
	})
}

// pairChoices pairs conditions by their tests, and unions in their order.
func (v *visitor) pairChoices(changed [2][]*schema.Clause) (paired [][2]*schema.Clause) {
	var unions [2][]*schema.Clause
	for _, s := range bothSides {
		unions[s] = slices.DeleteFunc(slices.Clone(changed[s]), ofKind(schema.Conditional))
		changed[s] = slices.DeleteFunc(changed[s], ofKind(schema.AnyOf, schema.OneOf))
	}
	for _, is := range changed[after] {
		if i := slices.IndexFunc(changed[before], func(was *schema.Clause) bool {
			return was.Name == is.Name && was.On == is.On && (is.Name != "" || v.identical(was.Branches[0], is.Branches[0]))
		}); i >= 0 {
			paired = append(paired, [2]*schema.Clause{changed[before][i], is})
			changed[before] = slices.Delete(changed[before], i, i+1)
		}
	}
	for i := range min(len(unions[before]), len(unions[after])) {
		paired = append(paired, [2]*schema.Clause{unions[before][i], unions[after][i]})
	}
	// A union on one side alone either is that whole side, or just one more demand on it.
	for _, s := range bothSides {
		if paired == nil && len(unions[s]) > 0 && !slices.ContainsFunc(v.clauses[s], isDeclaration) {
			var alone [2]*schema.Clause
			alone[s] = unions[s][0]
			paired = append(paired, alone)
		}
	}
	return paired
}

// with returns what is left of a side's clauses, and some more.
func (v *visitor) with(s side, more ...*schema.Clause) *schema.Schema {
	v.budget.Spend(len(v.clauses[s]))
	return schema.Of(slices.Concat(v.clauses[s], more)...)
}

func (v *visitor) conditional(choice [2]*schema.Clause) {
	for outcome, test := range []func(*schema.Schema) *schema.Clause{schema.Meeting, schema.Failing} {
		var wholes [2]*schema.Schema
		e := edge{from: v.pair, guarded: true}
		for _, s := range bothSides {
			c := choice[s]
			applies := schema.Of(schema.OfType(c.On), schema.Meeting(c.Branches[0]))
			// Twice negated, the test stays one clause, and is not taken for declarations.
			tested := test(schema.Of(schema.Failing(schema.Of(schema.Failing(applies)))))
			wholes[s] = v.with(s, tested, &schema.Clause{Kind: schema.All, On: c.On, Schema: c.Branches[1+outcome]})
			e.sites[s] = c.Branches[1+outcome].Node
		}
		v.link(e, wholes[before], wholes[after])
	}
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
	declares := a.types&schema.Object != 0 && u.undeclaredBy(s.other(), a.whole) != nil
	switch {
	case s == before && (declares || f.only[s].possible() && u.declaresWithin(a.whole, a.types)):
		f.policy = always(&declarationsRemoved)
	case declares:
		f.fallback = &propertyAdded
	case !f.only[s].possible():
		return
	}
	u.state(f)
}
