package compare

import (
	"slices"

	"umwelt/core/format/edit"
	"umwelt/core/format/schema"
)

// checkOverlaps finds what a oneOf loses because two of its branches now both
// fit a value, and gains because they no longer do. Branch by branch, that cannot be seen.
func (c *Comparison) checkOverlaps() {
	c.unions = slices.DeleteFunc(c.unions, func(u *union) bool { return !u.isExclusive(before) && !u.isExclusive(after) })
	if len(c.unions) == 0 {
		return
	}
	for _, s := range bothSides {
		c.markOwnValues(s)
	}
	// What one union gains or loses counts for the unions around it.
	for found := true; found && c.ctx.Err() == nil; {
		found = false
		for _, u := range slices.Backward(c.unions) {
			for _, s := range bothSides {
				if u.isExclusive(s) && u.overlaps(s) {
					found = true
					spread(u.pair, s.other())
				}
			}
		}
	}
}

func (u *union) isExclusive(s side) bool {
	return u.choice[s] != nil && u.choice[s].Kind == schema.OneOf
}

// markOwnValues marks the pairs in which a side may accept a value that the other does not.
func (c *Comparison) markOwnValues(s side) {
	for _, p := range c.queue {
		if p.mayHave[s] || slices.ContainsFunc(p.facts, func(f *fact) bool { return f.only[s].possible() }) {
			spread(p, s)
		}
	}
}

func spread(p *pair, s side) {
	for pending := []*pair{p}; len(pending) > 0; pending = pending[1:] {
		if p = pending[0]; !p.has[s] {
			p.has[s] = true
			for _, e := range p.parents {
				pending = append(pending, e.from)
			}
		}
	}
}

// overlaps states, for each branch that is wider on side s, the values which the
// other side accepts but which here fit that branch and another. It reports whether it found new ones.
func (u *union) overlaps(s side) (found bool) {
	for _, a := range u.alternatives[s] {
		isWider := a.twin == nil || !u.isExclusive(s.other()) || a.pair != nil && a.pair.has[s]
		if a.checked || !isWider || !a.branch.Node.Exists() {
			continue
		}
		a.checked = true
		var rivals []*schema.Schema
		for rival := range u.rivals[s].of(a) {
			// Past the budget, one rival is enough to leave the question undecided.
			if rival != a && rival.branch.Node.Exists() {
				if rivals = append(rivals, rival.branch); !u.budget.Spend(1) && u.refill().Left <= 0 {
					break
				}
			}
		}
		if rivals == nil {
			continue
		}
		var already *schema.Schema
		if a.twin != nil && u.isExclusive(s.other()) {
			already = a.twin.branch
		}
		f := &fact{kind: "Alternative", id: u.log.Name(a.branch.Node), action: edit.Modified("overlap"), nodes: u.places}
		f.subject, f.nodes[s] = "Alternative "+edit.Quote(f.id), a.branch.Node
		f.predicate = [...]string{"no longer overlaps another, so oneOf accepts", "now overlaps another, so oneOf rejects"}[s] + " the values that fit both"
		if f.only[s.other()] = u.find(already, u.wholes[s.other()], schema.Of(schema.OfType(u.choice[s].On)), a.branch, schema.Of(schema.Either(rivals...))); f.only[s.other()].possible() {
			found = true
			u.state(f)
			if a.twin == nil {
				f.action = [...]string{edit.Removed, edit.Added}[s]
			}
			if !u.isExclusive(s.other()) {
				return true // the edit is the keyword, and one value shows it
			}
		}
	}
	return found
}
