package compare

import (
	"cmp"
	"fmt"
	"slices"

	"umwelt/core/document"
	"umwelt/core/format/edit"
	"umwelt/core/format/schema"
)

// isSwap reports whether a pair's schemas live side by side in one of the
// versions. Then their differences are no edits; the edit is the reference.
func (c *Comparison) isSwap(sites [2]*schema.Schema, p, parent *pair) bool {
	chains := [2][]document.Node{c.sharedAlong(sites[before]), c.sharedAlong(sites[after])}
	if chains[before] == nil && chains[after] == nil {
		return parent.swapped
	}
	for _, s := range bothSides {
		end := p.places[s]
		if chains[s] != nil {
			end = chains[s][len(chains[s])-1]
		}
		if slices.ContainsFunc(append(chains[s.other()], sites[s.other()].Node), func(n document.Node) bool {
			return n.Exists() && n.Key() == end.Key() && c.log.Name(n) == c.log.Name(end)
		}) {
			return false
		}
	}
	return parent.swapped || slices.ContainsFunc(chains[:], func(chain []document.Node) bool {
		return chain != nil && c.log.InOtherVersion(chain[len(chain)-1]).Exists()
	})
}

// sharedAlong lists the shared schemas that s is or stands for, through any that only add null or notes.
func (c *Comparison) sharedAlong(s *schema.Schema) (chain []document.Node) {
	const longest = 8
	for range longest {
		if c.isShared(s.Node) {
			chain = append(chain, s.Node)
		}
		inner := wrapped(s)
		if inner == nil {
			break
		}
		s = inner.Schema
	}
	return chain
}

func (c *Comparison) isShared(n document.Node) bool {
	return c.log.Old.Referenced(n) || c.log.New.Referenced(n)
}

// reportSwap records each reference that now leads to another schema as one
// edit, judged by the worst of the differences between the two.
func (c *Comparison) reportSwap(top *pair, verdicts map[*pair][]judged, reach *reacher) {
	if !slices.ContainsFunc(top.parents, func(e *edge) bool { return !e.from.swapped }) {
		return
	}
	var differences []judged
	seen := map[*pair]bool{top: true}
	for pending := []*pair{top}; len(pending) > 0; pending = pending[1:] {
		differences = append(differences, verdicts[pending[0]]...)
		for _, child := range pending[0].children {
			if !seen[child] {
				pending, seen[child] = append(pending, child), true
			}
		}
	}
	if differences == nil {
		return
	}
	worst := slices.MaxFunc(differences, func(a, b judged) int { return cmp.Compare(a.rule.Level, b.rule.Level) })
	detail := worst.subject + " " + worst.predicate
	if len(differences) > 1 {
		detail += fmt.Sprintf(" (1 of %d differences)", len(differences))
	}
	for _, parent := range top.parents {
		if parent.from.swapped {
			continue
		}
		oldSite, newSite := cmp.Or(parent.sites[before], parent.from.places[before]), cmp.Or(parent.sites[after], parent.from.places[after])
		e := edit.Edit{Rule: worst.rule, Kind: "Schema", ID: c.log.Name(newSite), Action: edit.Modified("$ref"), Old: oldSite, New: newSite, Affects: reach.through(parent)}
		e.Message = fmt.Sprintf("%s is now %s instead of %s. In effect: %s.", edit.Quote(e.ID), c.nameOrInline(top, after), c.nameOrInline(top, before), detail)
		c.prove(&e, worst)
		c.log.Record(e)
	}
}

func (c *Comparison) nameOrInline(p *pair, s side) string {
	if place := p.places[s]; c.isShared(place) {
		return edit.QuoteObject(c.log.Name(place))
	}
	return "a schema written in place"
}
