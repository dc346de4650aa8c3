package engine

import (
	"context"
	"maps"

	"umwelt/core/change"
	"umwelt/core/resolve"
	"umwelt/core/tenant"
)

var (
	_ = declare("tenant.apply", "Installs a blueprint's models in a tenant, if its rehearsal on that tenant passes.", (*Engine).TenantApply)
	_ = declare("tenant.fixAll", "Upgrades all of a tenant's models, unless that would turn one ResolveFailed.", (*Engine).TenantFixAll)
)

// TenantApplyRequest has either dependencies or a source.
type TenantApplyRequest struct {
	Deadline
	CatalogChoice
	// Tenant is the tenant's name.
	Tenant string `json:"tenant"`
	// Dependencies lists the floors, as range ids such as Basic-[2.0,3.0).
	Dependencies []string `json:"dependencies,omitzero"`
	// Source is a blueprint.
	Source *Source `json:"source,omitzero"`
	// Services holds the versions that the services ship, by name. Those that are needed and missing are installed. None is assumed.
	Services map[string]string `json:"services,omitzero"`
	tenant.Caution
}

// TenantApplyResult is the rehearsal on the tenant, and what was done about it.
type TenantApplyResult struct {
	ResolveResult
	tenant.Plan
}

// TenantApply installs a blueprint's models in a tenant.
func (e *Engine) TenantApply(ctx context.Context, r TenantApplyRequest) (TenantApplyResult, error) {
	return performOnTenants(ctx, e, r, func(ctx context.Context, tenants *tenant.Registry) (result TenantApplyResult, _ error) {
		if (r.Source == nil) == (r.Dependencies == nil) {
			return result, change.Errorf(change.InvalidRequest, nil, "tenant.apply needs either dependencies or a source")
		}
		resolver, services, err := e.supplies(r.CatalogChoice, r.Services)
		if err != nil {
			return result, err
		}
		rehearse := func(installed resolve.Versions) (_ resolve.Versions, _ []change.Finding, err error) {
			result.ResolveResult, err = e.Resolve(ctx, r.rehearsalOn(installed))
			if err == nil && result.Context != resolve.Blueprint {
				err = change.Errorf(change.InvalidRequest, nil, "the source is a model, not a blueprint; import it instead")
			}
			return result.Versions, result.Findings, err
		}
		verdict, err := tenants.Apply(ctx, r.Tenant, tenant.Blueprint{Resolver: resolver, Services: services, Rehearse: rehearse}, r.Caution)
		result.Plan, result.Findings, result.Passed = verdict.Plan, verdict.Findings, change.Passed(verdict.Findings)
		return result, err
	})
}

func (r TenantApplyRequest) rehearsalOn(installed resolve.Versions) ResolveRequest {
	// With no services at all the rehearsal would assume the catalog's newest, and a guess must not be installed.
	rehearsal := ResolveRequest{CatalogChoice: r.CatalogChoice, Dependencies: r.Dependencies, Source: r.Source, Installed: map[string]string{}, Services: map[string]string{}}
	if r.Source == nil {
		rehearsal.Context = resolve.Blueprint
	}
	maps.Copy(rehearsal.Services, r.Services)
	for name, held := range installed {
		rehearsal.Installed[name] = held.String()
	}
	return rehearsal
}

// supplies returns where new versions come from: the catalogs and the services.
func (e *Engine) supplies(choice CatalogChoice, shipped map[string]string) (*resolve.Resolver, resolve.Versions, error) {
	services, err := readVersions("services", shipped)
	if err != nil {
		return nil, nil, err
	}
	catalogs, err := e.catalogs(choice)
	return resolve.New(catalogs), services, err
}

// TenantFixAllRequest names a tenant, and says how far its models may move.
type TenantFixAllRequest struct {
	Deadline
	CatalogChoice
	// Tenant is the tenant's name.
	Tenant string `json:"tenant"`
	// Services holds the versions that the services ship, by name. These models go to that version, not to the catalog's newest.
	Services map[string]string `json:"services,omitzero"`
	// AllowMajor lets a model move to a newer major.
	AllowMajor bool `json:"allowMajor,omitzero"`
	tenant.Caution
}

// TenantFixAllResult is the plan, and what speaks against it.
type TenantFixAllResult struct {
	// Passed is true if no finding is an error.
	Passed bool `json:"passed"`
	// Findings names each model that is ResolveFailed after the plan, and each major that was held back.
	Findings []change.Finding `json:"findings"`
	tenant.Plan
}

// TenantFixAll upgrades all of a tenant's models.
func (e *Engine) TenantFixAll(ctx context.Context, r TenantFixAllRequest) (TenantFixAllResult, error) {
	return performOnTenants(ctx, e, r, func(ctx context.Context, tenants *tenant.Registry) (TenantFixAllResult, error) {
		resolver, services, err := e.supplies(r.CatalogChoice, r.Services)
		if err != nil {
			return TenantFixAllResult{}, err
		}
		verdict, err := tenants.FixAll(ctx, r.Tenant, tenant.Upgrades{Resolver: resolver, Services: services, AllowMajor: r.AllowMajor}, r.Caution)
		return TenantFixAllResult{change.Passed(verdict.Findings), verdict.Findings, verdict.Plan}, err
	})
}
