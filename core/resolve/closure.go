package resolve

import (
	"context"
	"maps"
	"slices"
	"strings"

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

// choice is the version picked for the first demand on a name.
type choice struct {
	demand
	// model is nil if nothing published meets the demand.
	model *ck.Header
}

// Compile gives each range its highest published match, and adds everything
// that those versions need.
func (r *Resolver) Compile(ctx context.Context, declared []ck.Dependency) (Outcome, error) {
	byName := slices.SortedStableFunc(slices.Values(declared), func(a, b ck.Dependency) int { return strings.Compare(a.Name, b.Name) })
	return r.closure(ctx, byName, nil)
}

// Import resolves exact pins and everything that they need. If the tenant is
// not nil, each pinned model's needs must be met by it or by another of the pins.
func (r *Resolver) Import(ctx context.Context, pins []ck.Dependency, tenant Versions) (Outcome, error) {
	outcome, err := r.closure(ctx, pins, tenant)
	if err != nil || tenant == nil {
		return outcome, err
	}
	after := maps.Clone(tenant)
	for _, pin := range pins {
		after[pin.Name] = pin.Floor
	}
	for _, pin := range pins {
		if model := r.headers[version.ID{Name: pin.Name, Version: pin.Floor}]; model != nil {
			if causes := unmetNeeds(model, after); causes != nil {
				outcome.Findings = append(outcome.Findings, unmetFinding(pin.Place.Location(), causes))
			}
		}
	}
	return outcome, nil
}

// ImportModel is [Resolver.Import] for a compiled model that need not be published.
func (r *Resolver) ImportModel(ctx context.Context, model *ck.Header, tenant Versions) (Outcome, error) {
	r.headers[model.ID] = model
	return r.Import(ctx, []ck.Dependency{{Requirement: model.ID.Pin(), Floor: model.ID.Version, Place: model.Place}}, tenant)
}

// closure walks breadth first. A range that the held version meets resolves to that version.
func (r *Resolver) closure(ctx context.Context, declared []ck.Dependency, held Versions) (Outcome, error) {
	var outcome Outcome
	chosen := map[string]*choice{}
	reported := map[string]bool{}
	var pending, loose []demand
	for _, dependency := range declared {
		pending = append(pending, demand{Dependency: dependency})
	}
	for len(pending)+len(loose) > 0 {
		// A dependency's own range waits until no pin can settle its name.
		if len(pending) == 0 {
			pending, loose = loose[:1:1], loose[1:]
		}
		next := pending[0]
		pending = pending[1:]
		if earlier, settled := chosen[next.Name]; settled {
			if earlier.model != nil && !next.Range.Contains(earlier.model.ID.Version) && !reported[wanted(next.Dependency)] {
				reported[wanted(next.Dependency)] = true
				outcome.Findings = append(outcome.Findings, conflict(earlier, next))
			}
			continue
		}
		requirement := next.Requirement
		if v, isHeld := held[next.Name]; isHeld && next.Range.Contains(v) {
			requirement.Range = version.Exactly(v)
		}
		model, err := r.highest(ctx, requirement)
		if err != nil {
			return Outcome{}, err
		}
		picked := &choice{next, model}
		chosen[next.Name] = picked
		if model == nil {
			outcome.Findings = append(outcome.Findings, r.noMatch(ctx, next))
			continue
		}
		outcome.Order = append(outcome.Order, model.ID)
		for _, need := range model.Needs() {
			if model.RangeRetaining() {
				loose = append(loose, demand{need, picked})
			} else {
				pending = append(pending, demand{need, picked})
			}
		}
	}
	return outcome, nil
}

func (r *Resolver) noMatch(ctx context.Context, d demand) change.Finding {
	finding := change.Failf(NoMatch, d.declaration(), "%s, but no published version meets that: %s", d.statement(), r.whatIsPublished(ctx, d.Name))
	if d.by != nil {
		finding.Causes = d.chain()
	}
	return finding
}

func conflict(earlier *choice, later demand) change.Finding {
	finding := change.Failf(Conflict, later.declaration(), "%s, but %s", later.statement(), earlier.statement())
	finding.Causes = append(later.chain(), earlier.by.chain()...)
	finding.Causes = append(finding.Causes, earlier.cause())
	// The two chains often start at the same declaration.
	seen := map[string]bool{}
	finding.Causes = slices.DeleteFunc(finding.Causes, func(cause change.Cause) bool {
		repeated := seen[cause.Message]
		seen[cause.Message] = true
		return repeated
	})
	return finding
}

func (d demand) statement() string {
	if d.by == nil {
		return wanted(d.Dependency) + " is asked for"
	}
	return spoken(d.by.model.ID) + " needs " + wanted(d.Dependency)
}

func (c *choice) statement() string {
	if _, exact := c.Range.Exact(); exact {
		return c.demand.statement()
	}
	return c.demand.statement() + ", which resolves to " + c.model.ID.Version.String()
}

func (c *choice) cause() change.Cause {
	return change.Cause{Message: c.statement(), Location: c.Place.Location()}
}

// chain lists the steps from a declared dependency to this choice, which may be nil.
func (c *choice) chain() []change.Cause {
	var causes []change.Cause
	for ; c != nil; c = c.by {
		causes = append(causes, c.cause())
	}
	slices.Reverse(causes)
	return causes
}

func (d demand) chain() []change.Cause {
	return append(d.by.chain(), change.Cause{Message: d.statement(), Location: d.Place.Location()})
}

// declaration returns the place of the declared dependency that the demand stems from.
func (d demand) declaration() *change.Location {
	for d.by != nil {
		d = d.by.demand
	}
	return d.Place.Location()
}
