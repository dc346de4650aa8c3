package tenant

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"umwelt/core/change"
	"umwelt/core/format/ck"
	"umwelt/core/store"
	"umwelt/core/version"
)

// PendingMigration is a data migration that the host has to run, and then confirm.
type PendingMigration struct {
	// ID is what to confirm, such as System/1. It is never used again in this tenant.
	ID string `json:"id"`
	// FromVersion is the version that the script starts from.
	FromVersion version.Version `json:"fromVersion"`
	// ToVersion is the version that the script leads to.
	ToVersion version.Version `json:"toVersion"`
	// ScriptPath is the script's name in the model's migration meta.
	ScriptPath string `json:"scriptPath"`
	// Description is the meta's description.
	Description string `json:"description,omitzero"`
	// Breaking is the meta's flag.
	Breaking bool `json:"breaking"`
	// Script is the script as the compiled model embeds it. Only events carry it.
	Script jsontext.Value `json:"script,omitzero"`
}

func describe(model *store.Model, m store.Migration) PendingMigration {
	return PendingMigration{ID: model.Name + "/" + strconv.Itoa(m.Number), FromVersion: m.From, ToVersion: m.To, ScriptPath: m.Path, Description: m.Description, Breaking: m.Breaking}
}

// queueMigrations adds what an upgrade makes due. Migrations that a downgrade
// has set aside keep their numbers and are not added twice.
func queueMigrations(held *store.Model, next *ck.Header) error {
	migrations, err := next.MigrationsSince(held.Version)
	setAside := map[version.Version]bool{}
	for _, m := range held.Pending {
		setAside[m.To] = true
	}
	for _, m := range migrations {
		if setAside[m.To] {
			continue
		}
		held.Issued++
		pending := store.Migration{Number: held.Issued, From: m.From, To: m.To, Path: m.Path, Description: m.Description, Breaking: m.Breaking}
		if m.Script.Exists() {
			pending.Script = m.Script.AppendJSON(nil)
		}
		held.Pending = append(held.Pending, pending)
	}
	slices.SortStableFunc(held.Pending, func(a, b store.Migration) int { return a.To.Compare(b.To) })
	return err
}

// due leaves out what a downgrade has set aside: a script cannot run against a model older than its target.
func due(model *store.Model) []store.Migration {
	if later := slices.IndexFunc(model.Pending, func(m store.Migration) bool { return model.Version.Less(m.To) }); later >= 0 {
		return model.Pending[:later]
	}
	return model.Pending
}

// assignTasks ends the events with the host's work. Migrations need the new
// model in the cache, and others should hear of it once its data is migrated.
func (r *Registry) assignTasks(ctx context.Context, d *draft) (err error) {
	if d.updated {
		d.log(ReloadCache, Debug, version.ID{}, "reload the CK cache")
	}
	for _, name := range inOrder(slices.Collect(maps.Keys(d.offered)), func(name string) []string { return d.offered[name].Needs }) {
		model := d.offered[name]
		if model.Unmet != nil {
			continue // its types are gone, so a script would find no data; it is offered when it recovers
		}
		for _, m := range due(model) {
			offer := describe(model, m)
			if offer.Script, err = r.store.Script(ctx, m); err != nil {
				return err
			}
			d.log(MigrationDue, Info, model.ID(), "migration %s is due: %s takes the data from %s to %s", offer.ID, m.Path, m.From, m.To).Migration = &offer
		}
	}
	if d.updated {
		d.log(TenantUpdated, Debug, version.ID{}, "notify the other services of the update")
	}
	return nil
}

// Confirm records that the host has run migrations. Confirming one twice is harmless.
func (r *Registry) Confirm(ctx context.Context, tenant string, ids []string) (TenantState, error) {
	d, err := r.update(ctx, tenant, func(d *draft) error {
		err := d.unpack()
		for i := 0; i < len(ids) && err == nil; i++ {
			err = d.confirm(ids[i])
		}
		return err
	})
	if err != nil {
		return TenantState{}, err
	}
	return d.state(), nil
}

func (d *draft) confirm(id string) error {
	name, digits, _ := strings.Cut(id, "/")
	number, err := strconv.Atoi(digits)
	if err != nil || !version.ValidName(name) {
		return change.Errorf(change.InvalidRequest, nil, "%q is not the id of a migration, such as System/1", id)
	}
	model := d.models[name]
	if model == nil || number < 1 || number > model.Issued {
		return change.Errorf(change.NotFound, nil, "tenant %s never had a migration %s", d.record.Tenant, id)
	}
	if i := slices.IndexFunc(model.Pending, func(m store.Migration) bool { return m.Number == number }); i >= 0 {
		model.Pending, d.changed = slices.Delete(model.Pending, i, i+1), true
	}
	return nil
}
