package compare

import (
	"cmp"
	"fmt"
	"slices"

	"umwelt/core/change"
	"umwelt/core/format/edit"
	"umwelt/core/version"
)

// judged is a fact with its rule.
type judged struct {
	*fact
	pair *pair
	rule *change.Rule
	// byValues is set for a break in the accepted values, which a witness should prove.
	byValues bool
}

// sender returns the side whose values the other must go on accepting.
func (f Flow) sender() side { return side(f) }

func (c *Comparison) report() {
	verdicts := map[*pair][]judged{}
	breaks := map[[3]string]bool{}
	for _, p := range c.queue {
		for _, f := range p.facts {
			if j := c.judge(p, f); j.rule != nil {
				c.name(p, f)
				verdicts[p] = append(verdicts[p], j)
				if j.rule.Level == version.Major && !p.swapped {
					breaks[[3]string{f.kind, f.id, f.action}] = true
				}
			}
		}
	}
	reach := reacher{limit: edit.MostListed(len(breaks)) + 1}
	for _, p := range c.queue {
		if p.swapped {
			c.reportSwap(p, verdicts, &reach)
			continue
		}
		for _, j := range verdicts[p] {
			e := edit.Edit{
				Rule: j.rule, Kind: j.kind, ID: j.id, Action: j.action, Message: j.subject + " " + j.predicate + ".",
				Old: j.nodes[before], New: j.nodes[after], Affects: reach.operations(p),
			}
			c.prove(&e, j)
			c.log.Record(e)
		}
	}
}

// judge gives a fact its rule, which is nil if the surroundings make the fact void.
func (c *Comparison) judge(p *pair, f *fact) judged {
	j := judged{fact: f, pair: p, rule: f.policy[p.flow]}
	sender := p.flow.sender()
	rules := [2]*change.Rule{Narrowed(p.flow), Widened(p.flow)}
	switch {
	case j.rule != nil:
	case f.only[sender].exhausted:
		j.rule = &undecided
	case c.showsAtRoot(p, sender, f.only[sender]):
		j.rule, j.byValues = rules[sender], true
	case f.fallback != nil:
		j.rule = f.fallback
	case c.showsAtRoot(p, sender.other(), f.only[sender.other()]):
		j.rule = rules[sender.other()]
	}
	return j
}

func (c *Comparison) prove(e *edit.Edit, j judged) {
	sender := j.pair.flow.sender()
	if j.rule.Level != version.Major || !j.only[sender].possible() || c.log.Proven(e.Kind, e.ID, e.Action) {
		return
	}
	e.Witness = c.witness(j.pair, sender, j.only[sender])
	e.Unproven = e.Witness == nil && (j.byValues || j.rule == &undecided)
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
	if place := p.places[s]; c.log.Old.Referenced(place) || c.log.New.Referenced(place) {
		return edit.QuoteObject(c.log.Name(place))
	}
	return "a schema written in place"
}
