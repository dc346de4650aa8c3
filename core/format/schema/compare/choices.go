package compare

import (
	"slices"

	"umwelt/core/format/schema"
)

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
			return was.Name == is.Name && was.On == is.On && (is.Name != "" || v.equivalent(was.Branches[0], is.Branches[0]))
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
