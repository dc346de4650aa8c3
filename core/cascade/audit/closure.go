package audit

import (
	"context"
	"runtime"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/resolve"
	"umwelt/core/work"
)

// check adds the faults of each name's pins to that name's part of the audit.
func (g *pinGraph) check(ctx context.Context, parts []Outcome) error {
	workers := runtime.GOMAXPROCS(0)
	return work.Each(workers, workers, func(worker int) error {
		w := closure{pinGraph: g, reached: make([]int32, len(g.names))}
		for name := worker; name < len(parts) && ctx.Err() == nil; name += workers {
			for _, release := range g.releases[name] {
				for _, finding := range slices.Concat(g.missing(&g.nodes[release]), w.walk(release)) {
					parts[name].Findings = append(parts[name].Findings, Finding{finding, g.id(&g.nodes[release]).String()})
				}
			}
		}
		return ctx.Err()
	})
}

// missing has one finding if any of a release's own needs is met by nothing.
func (g *pinGraph) missing(n *node) []change.Finding {
	var lacking []string
	var first *change.Location
	for i, need := range n.needs {
		if needed := &g.nodes[need.node]; !g.isMet(needed) {
			if lacking = append(lacking, g.spoken(needed)); first == nil {
				first = g.statement(n, i).Location
			}
		}
	}
	if lacking == nil {
		return nil
	}
	return []change.Finding{change.Failf(resolve.NoMatch, first, "%s needs what is not published: %s", g.id(n), strings.Join(lacking, ", "))}
}

func (g *pinGraph) isMet(needed *node) bool {
	if needed.within == 0 || int(needed.name) >= len(g.releases) {
		return needed.published()
	}
	return slices.ContainsFunc(g.releases[needed.name], func(release int32) bool { return g.ranges[needed.within].Contains(g.nodes[release].version()) })
}

// closure walks all that one release pins, breadth first. It serves one release after another.
type closure struct {
	*pinGraph
	// links starts with the release itself.
	links []link
	// reached holds, for each name, one more than the position of the link that brings it in.
	reached []int32
	// retained holds the ranges on the way. They are not followed, but must admit what is pinned.
	retained []link
}

// link is a node, and the need of an earlier link that leads to it.
type link struct{ node, by, position int32 }

// walk has one finding, for the first contradiction or for a cycle through the release.
func (w *closure) walk(release int32) []change.Finding {
	for _, l := range w.links {
		w.reached[w.nodes[l.node].name] = 0
	}
	w.links, w.retained, w.reached[w.nodes[release].name] = append(w.links[:0], link{node: release}), w.retained[:0], 1
	for by := 0; by < len(w.links); by++ {
		for position, need := range w.nodes[w.links[by].node].needs {
			l, needed := link{need.node, int32(by), int32(position)}, &w.nodes[need.node]
			switch earlier := w.reached[needed.name]; {
			case needed.within != 0:
				w.retained = append(w.retained, l)
			case earlier == 0:
				w.links = append(w.links, l)
				w.reached[needed.name] = int32(len(w.links))
			case need.node == release:
				return w.cycle(l)
			case w.links[earlier-1].node != need.node:
				return w.conflict(earlier-1, l)
			}
		}
	}
	return w.checkRetained()
}

func (w *closure) checkRetained() []change.Finding {
	for _, l := range w.retained {
		needed := &w.nodes[l.node]
		switch earlier := w.reached[needed.name]; {
		case earlier == 0:
		case !w.ranges[needed.within].Contains(w.nodes[w.links[earlier-1].node].version()):
			return w.conflict(earlier-1, l)
		case earlier == 1:
			return w.cycle(l)
		}
	}
	return nil
}

// chain lists the needs that lead from the release to a link.
func (w *closure) chain(l link) (causes []change.Cause) {
	for {
		causes = append(causes, w.statement(&w.nodes[w.links[l.by].node], int(l.position)))
		if l.by == 0 {
			slices.Reverse(causes)
			return causes
		}
		l = w.links[l.by]
	}
}

func (w *closure) conflict(earlier int32, later link) []change.Finding {
	release := &w.nodes[w.links[0].node]
	one, other := []change.Cause(nil), w.chain(later)
	first := "it is " + w.spoken(release)
	if earlier > 0 {
		one = w.chain(w.links[earlier])
		first = one[len(one)-1].Message
	}
	causes := slices.Concat(one, slices.DeleteFunc(other, func(c change.Cause) bool {
		return slices.ContainsFunc(one, func(told change.Cause) bool { return told.Message == c.Message })
	}))
	finding := change.Failf(resolve.Conflict, causes[0].Location, "%s has contradictory pins: %s, but %s", w.id(release), first, causes[len(causes)-1].Message)
	finding.Causes = causes
	return []change.Finding{finding}
}

func (w *closure) cycle(closing link) []change.Finding {
	var members []string
	for by := closing.by; ; by = w.links[by].by {
		if members = append(members, w.spoken(&w.nodes[w.links[by].node])); by == 0 {
			break
		}
	}
	slices.Reverse(members)
	causes := w.chain(closing)
	finding := change.Failf(resolve.Cycle, causes[0].Location, "%s depends on itself in a cycle: %s", w.id(&w.nodes[w.links[0].node]), resolve.Circle(members))
	finding.Causes = causes
	return []change.Finding{finding}
}
