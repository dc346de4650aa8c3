package engine

import (
	"context"
	"sync"

	"umwelt/core/change"
	"umwelt/core/store"
	"umwelt/core/tenant"
)

var (
	_ = declare("tenant.status", "Lists a tenant's models, with their states and pending migrations.", (*Engine).TenantStatus)
	_ = declare("tenant.confirm", "Records that the host has run data migrations, so that they are not offered again.", (*Engine).TenantConfirm)
	_ = declare("tenant.migrate", "Creates the store, or converts it to this engine's storage version.", (*Engine).TenantMigrate)
	_ = declare("metrics", "Returns the counters of the downgrade guard and of re-validation.", (*Engine).Metrics)
)

// lazyRegistry opens the store for the first call that needs it.
type lazyRegistry struct {
	mutex    sync.Mutex
	registry *tenant.Registry
}

func (l *lazyRegistry) open(location string) (_ *tenant.Registry, err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.registry == nil {
		l.registry, err = tenant.Open(location)
	}
	return l.registry, err
}

func (l *lazyRegistry) close() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.registry != nil {
		l.registry.Close()
		l.registry = nil
	}
}

// performOnTenants is [perform] for an operation that needs the store.
func performOnTenants[R any](ctx context.Context, e *Engine, request payload, body func(context.Context, *tenant.Registry) (R, error)) (R, error) {
	return perform(ctx, e, request, func(ctx context.Context) (none R, _ error) {
		tenants, err := e.tenants.open(e.options.Store)
		if err != nil {
			return none, err
		}
		return body(ctx, tenants)
	})
}

// TenantStatusRequest names a tenant.
type TenantStatusRequest struct {
	Deadline
	// Tenant is the tenant's name.
	Tenant string `json:"tenant"`
}

// TenantStatusResult is what a tenant holds.
type TenantStatusResult struct{ tenant.TenantState }

// TenantStatus lists a tenant's models.
func (e *Engine) TenantStatus(ctx context.Context, r TenantStatusRequest) (TenantStatusResult, error) {
	return performOnTenants(ctx, e, r, func(ctx context.Context, tenants *tenant.Registry) (TenantStatusResult, error) {
		state, err := tenants.Status(ctx, r.Tenant)
		return TenantStatusResult{state}, err
	})
}

// TenantConfirmRequest names data migrations that the host has run.
type TenantConfirmRequest struct {
	Deadline
	// Tenant is the tenant's name.
	Tenant string `json:"tenant"`
	// Migrations lists their ids, such as System/1. Confirming one twice is harmless.
	Migrations []string `json:"migrations"`
}

// TenantConfirmResult is what the tenant holds afterwards.
type TenantConfirmResult struct{ tenant.TenantState }

// TenantConfirm records that the host has run data migrations.
func (e *Engine) TenantConfirm(ctx context.Context, r TenantConfirmRequest) (TenantConfirmResult, error) {
	return performOnTenants(ctx, e, r, func(ctx context.Context, tenants *tenant.Registry) (TenantConfirmResult, error) {
		if len(r.Migrations) == 0 {
			return TenantConfirmResult{}, change.Errorf(change.InvalidRequest, nil, "tenant.confirm needs the ids of the migrations")
		}
		state, err := tenants.Confirm(ctx, r.Tenant, r.Migrations)
		return TenantConfirmResult{state}, err
	})
}

// TenantMigrateRequest has no fields of its own.
type TenantMigrateRequest struct{ Deadline }

// TenantMigrateResult says what became of the store's layout.
type TenantMigrateResult struct{ store.Conversion }

// TenantMigrate creates or converts the store.
func (e *Engine) TenantMigrate(ctx context.Context, r TenantMigrateRequest) (TenantMigrateResult, error) {
	return performOnTenants(ctx, e, r, func(ctx context.Context, tenants *tenant.Registry) (TenantMigrateResult, error) {
		done, err := tenants.Migrate(ctx)
		return TenantMigrateResult{done}, err
	})
}

// MetricsRequest says whose calls to count.
type MetricsRequest struct {
	Deadline
	// Scope counts the calls of every process that has used the store (the default), of this process, or of this engine.
	Scope tenant.MetricsScope `json:"scope,omitzero"`
}

// MetricsResult holds the counters.
type MetricsResult struct{ tenant.Metrics }

// Metrics returns the counters. An engine without a store has counted nothing.
func (e *Engine) Metrics(ctx context.Context, r MetricsRequest) (MetricsResult, error) {
	return perform(ctx, e, r, func(ctx context.Context) (result MetricsResult, err error) {
		if err := checkChoice("scope", r.Scope); err != nil {
			return result, err
		}
		switch {
		case r.Scope == tenant.ProcessScope:
			return MetricsResult{tenant.ProcessMetrics()}, nil
		case r.Scope != tenant.StoreScope && e.options.Store == "":
			return MetricsResult{tenant.NoMetrics()}, nil
		}
		tenants, err := e.tenants.open(e.options.Store)
		switch {
		case err != nil:
		case r.Scope == tenant.EngineScope:
			result.Metrics = tenants.OwnMetrics()
		default:
			result.Metrics, err = tenants.StoreMetrics(ctx)
		}
		return result, err
	})
}
