package compare

import (
	"maps"
	"slices"

	"umwelt/core/change"
	"umwelt/core/format/edit"
	"umwelt/core/format/schema"
	"umwelt/core/format/schema/solve"
)

// showsAtRoot reports whether a value that only one side of a pair accepts can
// make a difference at a root. It cannot if every way up passes a parent that is
// proven to lose nothing by it: another branch takes the value, say.
func (c *Comparison) showsAtRoot(p *pair, s side, value proof) bool {
	if !value.possible() || !p.guarded {
		return value.possible()
	}
	if shows, known := c.shows[s][p]; known {
		return shows
	}
	via := map[*pair]*pair{p: nil}
	for pending := []*pair{p}; len(pending) > 0; {
		child := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, e := range child.parents {
			shows, known := c.shows[s][e.from]
			if _, seen := via[e.from]; seen || known && !shows || c.isCovered(e, child, s) {
				continue
			}
			if e.root != nil || shows || !e.from.guarded {
				for ; child != nil; child = via[child] {
					c.shows[s][child] = true
				}
				return true
			}
			pending, via[e.from] = append(pending, e.from), child
		}
	}
	for reached := range via {
		c.shows[s][reached] = false
	}
	return false
}

// isCovered reports whether the other side of the parent accepts all that side s puts there.
func (c *Comparison) isCovered(e *edge, child *pair, s side) bool {
	return e.guarded && !c.find(e.from.schemas[s.other()], e.from.schemas[s], e.holding(child.schemas[s])).possible()
}

func (e *edge) holding(s *schema.Schema) *schema.Schema {
	switch {
	case e.property != nil:
		return schema.WithProperty(*e.property, s)
	case e.wrap != nil:
		return e.wrap(s)
	}
	return s
}

// isSmall says whether a witness is shown with its surroundings, where the format leaves the choice.
func isSmall(value schema.Value) bool {
	const tooMany = 25
	return schema.Size(value, tooMany) < tooMany
}

// isWide reports whether a schema has so many branches that checking a value against it is slow.
func isWide(s *schema.Schema) bool {
	const mostBranches = 8
	return slices.ContainsFunc(s.Clauses(), func(c *schema.Clause) bool { return len(c.Branches) > mostBranches })
}

// witness builds a value up from a pair towards a root, and has the validator confirm it.
func (c *Comparison) witness(p *pair, s side, value proof) *change.Witness {
	const longestWay = 200
	if value.Status != solve.Found {
		return nil
	}
	root := p.root
	mustBeWhole := root.Context == ""
	for steps := 0; p.parents[0].root == nil && !p.parents[0].apart; steps++ {
		e := p.parents[0]
		if !mustBeWhole && !p.guarded && (!isSmall(value.Value) || isWide(e.from.schemas[s])) {
			break
		}
		outer := c.lift(e, p, s, value.Value)
		if outer.Status == solve.Found && steps < longestWay && (mustBeWhole && !solve.IsTooLarge(outer.Value) || isSmall(outer.Value)) {
			p, value = e.from, outer
			continue
		}
		if mustBeWhole || outer.Status != solve.Found && steps < longestWay {
			return nil
		}
		break
	}
	if c.refill(); c.validator.Validate(p.schemas[s], value.Value) != schema.Yes || c.validator.Validate(p.schemas[s.other()], value.Value) != schema.No {
		return nil
	}
	witness := &change.Witness{Value: schema.AppendJSON(nil, value.Value), Context: root.Context}
	if p.parents[0].root == nil && (p.carrier != Text || !p.parents[0].apart) {
		witness.Context = "as " + edit.QuoteObject(c.log.Name(p.places[s]))
	}
	return witness
}

// lift finds a value of the parent that holds the child's value, and that only side s accepts.
func (c *Comparison) lift(e *edge, child *pair, s side, value schema.Value) proof {
	own, other := e.from.schemas[s], e.from.schemas[s.other()]
	var outer proof
	switch {
	case e.property != nil && !e.guarded:
		// One example of the parent serves all its properties.
		if outer = c.find(nil, own, c.anyObject); outer.Status == solve.Found {
			object := maps.Clone(outer.Value.(map[string]schema.Value))
			object[*e.property], outer.Value = value, object
		}
	case e.property == nil && e.wrap == nil && (!e.guarded || c.accepts(own, value) == schema.Yes):
		outer = exhibit(value)
	default:
		outer = c.find(nil, own, e.holding(schema.Of(schema.Among(value))))
	}
	if outer.Status == solve.Found && (!e.guarded || c.accepts(other, outer.Value) == schema.No) {
		return outer
	}
	// The other side takes this very value by another way; some other value may do.
	return c.find(other, own, e.holding(child.schemas[s]))
}
