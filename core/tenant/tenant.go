// Package tenant decides which versions of CK models a tenant holds.
//
// An embedded import never lowers a version; an explicit one may. A model whose
// needs the tenant does not meet is installed all the same, as ResolveFailed, so
// the order in which services start does not matter. Every change re-validates
// the whole tenant, and is stored in one step together with the outcome.
//
// The package touches no data of the host. What the host has to do (log, migrate,
// notify, reload) comes back as events.
package tenant

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"umwelt/core/change"
	"umwelt/core/store"
)

// longestName is in bytes, and is well within what an index takes.
const longestName = 255

// Registry holds the tenants of one store. It is safe for concurrent use.
type Registry struct {
	store  *store.Store
	counts *tally
}

// Open returns the tenants at a store's location, which it does not touch yet.
func Open(location string) (*Registry, error) {
	s, err := store.Open(location)
	if err != nil {
		return nil, err
	}
	return &Registry{s, &tally{store: s}}, nil
}

// Close saves the last counts, and closes the store.
func (r *Registry) Close() {
	r.counts.save(true)
	r.store.Close()
}

// Migrate creates the store, or converts it to this engine's storage version.
func (r *Registry) Migrate(ctx context.Context) (store.Conversion, error) {
	return r.store.Migrate(ctx)
}

func (r *Registry) load(ctx context.Context, tenant string) (store.Record, error) {
	switch {
	case tenant == "":
		return store.Record{}, change.Errorf(change.InvalidRequest, nil, "the tenant's name is missing")
	case len(tenant) > longestName:
		return store.Record{}, change.Errorf(change.LimitExceeded, nil, "the tenant's name is longer than %d bytes", longestName)
	case !utf8.ValidString(tenant) || strings.ContainsFunc(tenant, unicode.IsControl) || strings.TrimSpace(tenant) != tenant:
		return store.Record{}, change.Errorf(change.InvalidRequest, nil, "the tenant's name, %q, must be UTF-8 with no control character and no blank at either end", tenant)
	}
	return r.store.Load(ctx, tenant)
}

// update lets decide edit a draft of the tenant, and stores the draft. If another
// call has changed the tenant meanwhile, decide runs again on what that one left.
func (r *Registry) update(ctx context.Context, tenant string, decide func(*draft) error) (*draft, error) {
	for overtaken := (store.Record{}); ; {
		record, err := r.load(ctx, tenant)
		if err != nil {
			return nil, err
		}
		if record == overtaken {
			return nil, change.Errorf(change.IOFailure, nil, "%s ignores a write to the tenant %s; look for a trigger or a row policy on its tables", r.store.Name(), tenant)
		}
		d := &draft{record: record}
		if err := decide(d); err != nil {
			return nil, err
		}
		// Whatever can fail comes first, so that a stored change is always reported.
		if err := r.assignTasks(ctx, d); err != nil {
			return nil, err
		}
		if d.changed {
			if saved, err := r.store.Save(ctx, record, d.sorted()); err != nil {
				return nil, err
			} else if !saved {
				overtaken = record
				continue
			}
		}
		r.counts.add(d.counted)
		return d, nil
	}
}
