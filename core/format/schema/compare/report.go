package compare

import (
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
