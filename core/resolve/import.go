package resolve

import (
	"context"
	"maps"

	"umwelt/core/format/ck"
)

// Import resolves exact pins and everything that they need. If the tenant is
// not nil, each pinned model's needs must be met by it or by another of the pins.
func (r *Resolver) Import(ctx context.Context, pins []ck.Dependency, tenant Versions) (Outcome, error) {
	return r.importWith(ctx, pins, tenant, nil)
}

// ImportModel is [Resolver.Import] for a compiled model that need not be published.
func (r *Resolver) ImportModel(ctx context.Context, header *ck.Header, tenant Versions) (Outcome, error) {
	pin := ck.Dependency{Requirement: header.ID.Pin(), Floor: header.ID.Version, Place: header.Place}
	return r.importWith(ctx, []ck.Dependency{pin}, tenant, &model{Header: *header})
}

func (r *Resolver) importWith(ctx context.Context, pins []ck.Dependency, tenant Versions, unpublished *model) (Outcome, error) {
	w := &walk{Resolver: r, preferred: tenant, unpublished: unpublished}
	if err := w.from(ctx, pins); err != nil || tenant == nil {
		return w.outcome(), err
	}
	after := maps.Clone(tenant)
	for _, pin := range pins {
		after[pin.Name] = pin.Floor
	}
	for _, pin := range pins {
		if c := w.chosen[pin.Name]; c.model != nil && c.model.ID.Version == pin.Floor {
			w.findings = append(w.findings, unmet(pin, &c.model.Header, after)...)
		}
	}
	return w.outcome(), nil
}
