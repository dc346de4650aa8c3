package resolve

import (
	"context"
	"slices"

	"umwelt/core/change"
	"umwelt/core/format/ck"
	"umwelt/core/version"
)

// demand is a dependency, with the chain of choices that led to it.
type demand struct {
	ck.Dependency
	// by is the model that has the dependency; it is nil for a declared one.
	by *choice
}

// declared returns the declared dependency that the demand stems from.
func (d demand) declared() ck.Dependency {
	for d.by != nil {
		d = d.by.demand
	}
	return d.Dependency
}

// choice is the version picked for the first demand on a name.
type choice struct {
	demand
	// model is nil if nothing published meets the demand.
	model *model
	// ranges holds the range of every demand on the name.
	ranges []version.Range
}

// walk picks one version of each model in a closure, breadth first.
type walk struct {
	*Resolver
	// preferred holds the version to take for a range that admits it, instead of the highest.
	preferred Versions
	// unpublished is a model to use although no catalog has it.
	unpublished *model

	roots    []ck.Dependency
	chosen   map[string]*choice
	findings []change.Finding
	// refused holds the demands that have been reported as conflicts.
	refused map[string]bool
}

func (w *walk) from(ctx context.Context, declared []ck.Dependency) error {
	w.roots, w.chosen, w.refused = declared, map[string]*choice{}, map[string]bool{}
	var level, loose []demand
	for _, dependency := range declared {
		level = append(level, demand{Dependency: dependency})
	}
	for len(level)+len(loose) > 0 {
		// A dependency's own range waits until no pin can settle its name.
		if len(level) == 0 {
			level, loose = loose[:1], loose[1:]
		}
		picked, err := w.settle(ctx, level)
		if err != nil {
			return err
		}
		level = nil
		for _, c := range picked {
			for _, need := range c.model.Needs() {
				if c.model.RangeRetaining() {
					loose = append(loose, demand{need, c})
				} else {
					level = append(level, demand{need, c})
				}
			}
		}
	}
	return nil
}

// settle answers the demands, and returns the choices that bring in a model.
func (w *walk) settle(ctx context.Context, demands []demand) ([]*choice, error) {
	var fresh []*choice
	var unread []version.Requirement
	for _, d := range demands {
		if w.chosen[d.Name] == nil {
			c := &choice{demand: d}
			w.chosen[d.Name], fresh = c, append(fresh, c)
			if w.unpublished != nil && w.unpublished.ID.Name == d.Name {
				c.model = w.unpublished
			} else {
				unread = append(unread, w.narrowed(d))
			}
		}
	}
	err := w.fetch(ctx, unread)
	for _, c := range fresh {
		if c.model == nil && err == nil {
			c.model, err = w.highest(ctx, w.narrowed(c.demand))
		}
	}
	if err != nil {
		return nil, err
	}
	for _, d := range demands {
		w.judge(ctx, d)
	}
	return slices.DeleteFunc(fresh, func(c *choice) bool { return c.model == nil }), nil
}

func (w *walk) narrowed(d demand) version.Requirement {
	if v, isPreferred := w.preferred[d.Name]; isPreferred && d.Range.Contains(v) {
		return version.ID{Name: d.Name, Version: v}.Pin()
	}
	return d.Requirement
}

// judge reports a demand that the choice for its name does not meet.
func (w *walk) judge(ctx context.Context, d demand) {
	c := w.chosen[d.Name]
	c.ranges = append(c.ranges, d.Range)
	switch {
	case c.model == nil && len(c.ranges) == 1:
		d.Requirement = w.narrowed(d)
		w.findings = append(w.findings, w.noMatch(ctx, d))
	case c.model != nil && !d.Range.Contains(c.model.ID.Version) && !w.refused[wanted(d.Dependency)]:
		w.refused[wanted(d.Dependency)] = true
		w.findings = append(w.findings, conflict(c, d))
	}
}

// found lists the choices that have a model, as a compiled model lists them:
// the declared ones, then breadth first in the order that each one has stored.
func (w *walk) found() []*choice {
	var order []*choice
	listed := map[*choice]bool{}
	add := func(dependencies []ck.Dependency) {
		for _, dependency := range dependencies {
			if c := w.chosen[dependency.Name]; c != nil && c.model != nil && !listed[c] {
				listed[c], order = true, append(order, c)
			}
		}
	}
	add(w.roots)
	for i := 0; i < len(order); i++ {
		add(order[i].model.Pins)
		add(order[i].model.Ranges)
	}
	return order
}

func (w *walk) outcome() Outcome {
	outcome := Outcome{Findings: w.findings}
	for _, c := range w.found() {
		outcome.Order = append(outcome.Order, c.model.ID)
	}
	_, cycles := InOrder(outcome.Order, func(id version.ID) (needed []version.ID) {
		for _, need := range w.chosen[id.Name].model.Needs() {
			if c := w.chosen[need.Name]; c != nil && c.model != nil && need.Range.Contains(c.model.ID.Version) {
				needed = append(needed, c.model.ID)
			}
		}
		return needed
	})
	for _, cycle := range cycles {
		outcome.Findings = append(outcome.Findings, cycleOf(cycle, w.chosen[cycle[0].Name].declared().Place))
	}
	return outcome
}
