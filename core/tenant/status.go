package tenant

import (
	"context"

	"umwelt/core/change"
	"umwelt/core/store"
	"umwelt/core/version"
)

// The findings about a tenant.
var (
	StillFailed = change.FindingCode("RESOLVE_FAILED", "An installed model needs a version that the tenant does not hold.")
	NotCreated  = change.FindingCode("STORE_NOT_CREATED", "The store's file does not exist yet, so every tenant is empty.")
)

// ModelState says whether a tenant meets a model's needs.
type ModelState string

// The states.
const (
	Available     ModelState = "Available"
	ResolveFailed ModelState = "ResolveFailed"
)

// Choices lists the states.
func (ModelState) Choices() []string { return []string{"Available", "ResolveFailed"} }

func stateOf(m *store.Model) ModelState {
	if m.Unmet != nil {
		return ResolveFailed
	}
	return Available
}

// InstalledModel is a model that a tenant holds.
type InstalledModel struct {
	// Name is the model's name.
	Name string `json:"name"`
	// Version is the installed version.
	Version version.Version `json:"version"`
	// State says whether the tenant meets the model's needs.
	State ModelState `json:"state"`
	// Unmet says why the model is ResolveFailed.
	Unmet []UnmetDependency `json:"unmet,omitempty"`
	// Migrations lists the data migrations that are due and not confirmed, in their order.
	Migrations []PendingMigration `json:"migrations,omitempty"`
}

// TenantState is what a tenant holds.
type TenantState struct { //nolint:revive // the bindings take this name, without the package
	// Passed is true if no model is ResolveFailed.
	Passed bool `json:"passed"`
	// Models lists the installed models, by name.
	Models []InstalledModel `json:"models"`
	// Findings has an error for each model that is ResolveFailed.
	Findings []change.Finding `json:"findings"`
}

// Status returns what a tenant holds. One that nothing was imported into is empty.
func (r *Registry) Status(ctx context.Context, tenant string) (TenantState, error) {
	d, err := r.update(ctx, tenant, (*draft).unpack)
	if err != nil {
		return TenantState{}, err
	}
	state := d.state()
	if d.record.NoStore {
		state.Findings = append(state.Findings, change.Warnf(NotCreated, nil, "%s does not exist yet; the first import creates it", r.store.Name()))
	}
	return state, nil
}

func (d *draft) state() (state TenantState) {
	for _, m := range d.sorted() {
		model := InstalledModel{Name: m.Name, Version: m.Version, State: stateOf(m), Unmet: d.unmet(m)}
		for _, migration := range due(m) {
			model.Migrations = append(model.Migrations, describe(m, migration))
		}
		state.Models = append(state.Models, model)
		if m.Unmet != nil {
			state.Findings = append(state.Findings, d.failure(m))
		}
	}
	state.Passed = change.Passed(state.Findings)
	return state
}

func (d *draft) failure(m *store.Model) change.Finding {
	return change.Failf(StillFailed, nil, "%s is ResolveFailed: %s", m.ID(), d.causes(m))
}
