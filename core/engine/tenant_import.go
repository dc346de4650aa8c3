package engine

import (
	"context"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format/ck"
	"umwelt/core/resolve"
	"umwelt/core/tenant"
	"umwelt/core/version"
)

var _ = declare("tenant.import", "Imports a model into a tenant, behind the downgrade guard, and re-validates the tenant.", (*Engine).TenantImport)

// TenantImportRequest has a model, a source or both.
type TenantImportRequest struct {
	Deadline
	CatalogChoice
	// Tenant is the tenant's name.
	Tenant string `json:"tenant"`
	// Model is an exact id such as System-2.2.2. Its content is read only if the import needs it.
	Model string `json:"model,omitzero"`
	// Source is the compiled model, if it is not to come from the catalogs.
	Source *Source `json:"source,omitzero"`
	// Mode is embedded, which is the default and never downgrades, or explicit.
	Mode tenant.ImportMode `json:"mode,omitzero"`
}

// TenantImportResult is what an import did.
type TenantImportResult struct{ tenant.ImportOutcome }

// TenantImport imports a model into a tenant.
func (e *Engine) TenantImport(ctx context.Context, r TenantImportRequest) (TenantImportResult, error) {
	return performOnTenants(ctx, e, r, func(ctx context.Context, tenants *tenant.Registry) (result TenantImportResult, _ error) {
		if err := checkChoice("mode", r.Mode); err != nil {
			return result, err
		}
		id, read, err := e.modelToImport(ctx, r)
		if err == nil {
			result.ImportOutcome, err = tenants.Import(ctx, r.Tenant, id, r.Mode, read)
		}
		return result, err
	})
}

// modelToImport returns the model's id, and the way to read its content.
func (e *Engine) modelToImport(ctx context.Context, r TenantImportRequest) (id version.ID, read func() (*ck.Header, error), err error) {
	read = func() (*ck.Header, error) { return e.readToImport(ctx, r, id) }
	switch {
	case r.Model == "" && r.Source == nil:
		return id, nil, change.Errorf(change.InvalidRequest, nil, "tenant.import needs a model or a source")
	case r.Model == "":
		header, err := read()
		if err != nil {
			return id, nil, err
		}
		return header.ID, func() (*ck.Header, error) { return header, nil }, nil
	case !strings.Contains(r.Model, "-"): // elsewhere a bare name means 1.0.0, which here could be a downgrade
		return id, nil, change.Errorf(change.InvalidVersion, nil, "%q is not an exact id such as Basic-2.0.2: it has no version", r.Model)
	}
	pin, err := ck.ParsePin(r.Model, document.Node{})
	id = version.ID{Name: pin.Name, Version: pin.Floor}
	return id, read, err
}

func (e *Engine) readToImport(ctx context.Context, r TenantImportRequest, id version.ID) (*ck.Header, error) {
	if r.Source == nil {
		catalogs, err := e.catalogs(r.CatalogChoice)
		if err != nil {
			return nil, err
		}
		return resolve.New(catalogs).Published(ctx, id)
	}
	opened, err := e.open(ctx, "source", *r.Source, r.CatalogChoice)
	if err != nil {
		return nil, err
	}
	file, err := parseMain(ctx, opened)
	if err != nil {
		return nil, err
	}
	if !ck.Format.Recognises(file.root) || ck.IsSourceManifest(file.root) {
		return nil, file.root.Errorf(change.InvalidRequest, "an import needs a compiled CK model, such as `umwelt compile` writes")
	}
	// No gate has seen this model, so all of it is checked.
	model, err := ck.Load(file.root)
	switch {
	case err != nil:
		return nil, err
	case r.Model != "" && model.ID != id:
		return nil, model.Place.Errorf(change.InvalidRequest, "the import is of %s, but its source holds %s", id, model.ID)
	}
	return &model.Header, nil
}
