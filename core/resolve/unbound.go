package resolve

import (
	"context"

	"umwelt/core/change"
	"umwelt/core/format/ck"
)

// Dangling is the finding for a compiled model whose reference names nothing.
var Dangling = change.FindingCode("REFERENCE_UNBOUND", "A compiled model refers to an element that neither it nor its dependencies define.")

// Unbound checks a compiled model's references against the closure that it resolved to.
func (r *Resolver) Unbound(ctx context.Context, compiled *ck.Model, closure Outcome) (findings []change.Finding, _ error) {
	models := []*ck.Model{compiled}
	for _, id := range closure.Order {
		if id.Name == compiled.ID.Name {
			continue
		}
		found, err := r.highest(ctx, id.Pin())
		if err != nil {
			return nil, err
		}
		dependency, err := found.load()
		if err != nil {
			return nil, err
		}
		models = append(models, dependency)
	}
	hierarchy := ck.NewHierarchy(models...)
	for reference := range compiled.References() {
		if _, bound := hierarchy.Find(reference); !bound {
			findings = append(findings, change.Failf(Dangling, reference.Location(), "%s refers to %s/%s, which is not defined", reference.From, reference.Model, reference.To.ID))
		}
	}
	return findings, nil
}
