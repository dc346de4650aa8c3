package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"umwelt/core/engine"
	"umwelt/core/store"
	"umwelt/core/tenant"
	"umwelt/core/work"
	"umwelt/tests/stores"
)

var _ = suite("tenant-file", func(b *bench) error {
	return measureTenants(filepath.Join(b.scratch, "small.umw"), filepath.Join(b.scratch, "large.umw"))
})

var _ = suite("tenant-postgres", func(*bench) error {
	server, err := stores.NewPostgres()
	if errors.Is(err, stores.ErrNoPostgres) {
		return skipped(err.Error())
	} else if err != nil {
		return err
	}
	defer server.Remove()
	small, smallErr := server.NewSchema()
	large, largeErr := server.NewSchema()
	if err := errors.Join(smallErr, largeErr); err != nil {
		return err
	}
	return measureTenants(small, large)
})

// typicalTenant is what each tenant holds, from the real catalog.
var typicalTenant = []string{
	"System-2.2.2", "System.Bot-3.1.1", "System.Communication-3.28.0", "System.Identity-2.11.0", "System.Notification-2.1.0",
	"System.StreamData-1.7.1", "System.UI-2.4.0", "Basic-2.0.2", "Basic.Energy-1.3.0", "EnergyCommunity-4.1.0",
}

func measureTenants(smallStore, largeStore string) error {
	catalog, err := data("ck", "catalog")
	if err != nil {
		return err
	}
	small, err := populate(smallStore, catalog, 1_000)
	if err != nil {
		return err
	}
	defer small.close()
	large, err := populate(largeStore, catalog, 10_000)
	if err != nil {
		return err
	}
	defer large.close()
	const reads, writes = 200, 10
	nothingToDo := func(p *population) subject { return p.importing("System-2.2.2", tenant.Unchanged, reads) }
	upgrade := func(p *population, model string) subject { return p.importing(model, tenant.Imported, writes) }
	return errors.Join(
		atMost(3, "an import with nothing to do, against a one-row SELECT", 41, nothingToDo(small), small.bare(reads, selectRow)),
		atMost(3, "a real import, against a one-row commit", 41, upgrade(small, "EnergyCommunity-4.2.0"), small.bare(writes, commitRow)),
		atMost(1.25, "an import with nothing to do, 10,000 tenants against 1,000", 41, nothingToDo(large), nothingToDo(small)),
		atMost(1.25, "a real import, 10,000 tenants against 1,000", 41, upgrade(large, "Basic.Accounting-1.5.0"), upgrade(small, "Basic.Accounting-1.5.0")),
	)
}

// population is a store full of tenants, with a table of its own for the baselines.
type population struct {
	size       int
	engine     *engine.Engine
	db         *sql.DB
	statements map[string]*sql.Stmt
}

const (
	selectRow = `SELECT n FROM bare WHERE name = $1`
	commitRow = `UPDATE bare SET n = n + 1 WHERE name = $1 RETURNING n`
)

func populate(location, catalog string, size int) (p *population, err error) {
	ctx := context.Background()
	p = &population{size: size, statements: map[string]*sql.Stmt{}}
	if p.engine, err = engine.Open(engine.Options{Store: location, Catalogs: []string{catalog}}); err == nil {
		_, err = p.engine.TenantMigrate(ctx, engine.TenantMigrateRequest{})
	}
	for i := 0; i < len(typicalTenant) && err == nil; i++ {
		_, err = p.engine.TenantImport(ctx, engine.TenantImportRequest{Tenant: "template", Model: typicalTenant[i]})
	}
	if err == nil {
		err = copyTenant(ctx, location, size)
	}
	if err == nil {
		err = stores.Execute(location, `CREATE TABLE bare (name TEXT PRIMARY KEY, n INTEGER); INSERT INTO bare SELECT name, 0 FROM umwelt_tenants; ANALYZE`)
	}
	if err == nil {
		p.db, err = stores.Direct(location)
	}
	for _, query := range []string{selectRow, commitRow} {
		if err == nil {
			p.statements[query], err = p.db.Prepare(query)
		}
	}
	return p, err
}

func copyTenant(ctx context.Context, location string, copies int) error {
	s, err := store.Open(location)
	if err != nil {
		return err
	}
	defer s.Close()
	template, err := s.Load(ctx, "template")
	if err != nil {
		return err
	}
	models, err := template.Models()
	if err != nil {
		return err
	}
	return work.Each(copies, 4, func(i int) error {
		_, err := s.Save(ctx, store.Record{Tenant: fmt.Sprint("tenant", i)}, models)
		return err
	})
}

func (p *population) close() {
	p.engine.Close()
	_ = p.db.Close()
}

// each times a batch of calls, and gives the mean. It visits every tenant once, in a scattered order, before any twice.
func (p *population) each(batch int, call func(name string) error) subject {
	visited := 0
	return func() (sample, error) {
		start := time.Now()
		for range batch {
			visited++
			if err := call(fmt.Sprint("tenant", visited*7919%p.size)); err != nil {
				return sample{}, err
			}
		}
		return sample{time: time.Since(start) / time.Duration(batch)}, nil
	}
}

func (p *population) importing(model string, want tenant.Decision, batch int) subject {
	return p.each(batch, func(name string) error {
		result, err := p.engine.TenantImport(context.Background(), engine.TenantImportRequest{Tenant: name, Model: model})
		if err == nil && result.Decision != want {
			err = fmt.Errorf("%s was %s, not %s", model, result.Decision, want)
		}
		return err
	})
}

func (p *population) bare(batch int, query string) subject {
	return p.each(batch, func(name string) error { return p.statements[query].QueryRow(name).Scan(new(int)) })
}
