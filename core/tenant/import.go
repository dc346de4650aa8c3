package tenant

import (
	"context"
	"slices"
	"sync"

	"umwelt/core/format/ck"
	"umwelt/core/store"
	"umwelt/core/version"
)

// ImportMode says who asks for an import.
type ImportMode string

// A service's embedded import is guarded against downgrades; an operator's explicit one is not.
const (
	Embedded ImportMode = "embedded"
	Explicit ImportMode = "explicit"
)

// Choices lists the modes.
func (ImportMode) Choices() []string { return []string{"embedded", "explicit"} }

// Decision is what became of an import.
type Decision string

// The decisions.
const (
	Imported  Decision = "imported"
	Unchanged Decision = "unchanged"
	Skipped   Decision = "skipped"
)

// Choices lists the decisions.
func (Decision) Choices() []string { return []string{"imported", "unchanged", "skipped"} }

// SkipReason says why an embedded import was skipped.
type SkipReason string

// The reasons.
const (
	NewerInstalled      SkipReason = "newer_installed"
	NewerMajorInstalled SkipReason = "newer_major_installed"
)

// Choices lists the reasons.
func (SkipReason) Choices() []string { return []string{"newer_installed", "newer_major_installed"} }

// ImportOutcome is what an import did.
type ImportOutcome struct {
	// Decision is what became of the import.
	Decision Decision `json:"decision"`
	// Reason is set if the import was skipped.
	Reason SkipReason `json:"reason,omitzero"`
	// Installed is the version that the tenant holds afterwards.
	Installed version.Version `json:"installed"`
	// State is the state of that version.
	State ModelState `json:"state"`
	// Events lists what to log and what to do, in order.
	Events []Event `json:"events"`
}

// Import installs a model, unless the guard decides otherwise. It calls read, at
// most once, only if it needs the model's content.
func (r *Registry) Import(ctx context.Context, tenant string, id version.ID, mode ImportMode, read func() (*ck.Header, error)) (ImportOutcome, error) {
	var outcome ImportOutcome
	var held *store.Model
	read = sync.OnceValues(read)
	d, err := r.update(ctx, tenant, func(d *draft) (err error) {
		outcome = ImportOutcome{Decision: Unchanged}
		if held, err = d.record.Model(id.Name); err != nil {
			return err
		}
		guarded := mode != Explicit && held != nil
		switch {
		case guarded && id.Version.Less(held.Version):
			outcome.Decision, outcome.Reason = Skipped, d.skip(r.store.Name(), id, held.ID())
			return nil
		case guarded && id.Version == held.Version && held.Unmet == nil:
			d.leave(held)
			return nil
		case guarded && id.Version == held.Version:
			outcome.Decision, err = d.settle(id, nil)
		default:
			outcome.Decision, err = d.settle(id, read)
		}
		held = d.models[id.Name]
		return err
	})
	if err != nil {
		return ImportOutcome{}, err
	}
	outcome.Installed, outcome.State, outcome.Events = held.Version, stateOf(held), d.events
	return outcome, nil
}

// settle installs what read returns, if there is a read and that differs from what is held, and re-validates.
func (d *draft) settle(id version.ID, read func() (*ck.Header, error)) (decision Decision, err error) {
	var header *ck.Header
	if err = d.unpack(); err == nil && read != nil {
		header, err = read()
	}
	if err != nil {
		return "", err
	}
	if held := d.models[id.Name]; header == nil || held != nil && held.Version == id.Version && slices.Equal(held.Needs, needsOf(header)) {
		decision = Unchanged
		d.leave(held)
	} else if decision, err = Imported, d.install(header); err != nil {
		return "", err
	}
	_, err = d.revalidate()
	return decision, err
}

func (d *draft) leave(held *store.Model) {
	d.log(ModelUnchanged, Debug, held.ID(), "%s is installed already", held.ID())
	d.offer(held)
}

// loggedSkips holds each skip that this process has reported, by any of its engines.
var loggedSkips sync.Map

func (d *draft) skip(storeName string, embedded, held version.ID) SkipReason {
	reason, level, verdict := NewerInstalled, Info, "downgrade prevented"
	if embedded.Version.Major() < held.Version.Major() {
		reason, level, verdict = NewerMajorInstalled, Warning, "this service is too old for the tenant"
	}
	type skip struct {
		store, tenant  string
		embedded, held version.ID
	}
	if _, repeated := loggedSkips.LoadOrStore(skip{storeName, d.record.Tenant, embedded, held}, nil); repeated {
		level = Debug
	}
	d.log(ModelSkipped, level, held, "%s: %s is embedded, and %s stays installed", verdict, embedded, held)
	d.count(skipped, embedded.Name, string(reason))
	return reason
}
