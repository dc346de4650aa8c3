package tenant

import (
	"maps"
	"slices"
	"strings"

	"umwelt/core/format/ck"
	"umwelt/core/resolve"
	"umwelt/core/store"
)

// draft is a tenant with the changes of one call, before they are stored.
type draft struct {
	record store.Record
	// models is nil until unpack, which the common call does without.
	models map[string]*store.Model
	// installed holds the names of the models that this call installs.
	installed map[string]bool
	// changed is set if there is something to store, and updated if the host has to hear of it.
	changed, updated bool
	// offered holds the models whose pending migrations the host is to run.
	offered map[string]*store.Model
	events  []Event
	counted []store.Series
}

func (d *draft) unpack() error {
	models, err := d.record.Models()
	d.models, d.installed = make(map[string]*store.Model, len(models)), map[string]bool{}
	for _, m := range models {
		d.models[m.Name] = m
	}
	return err
}

// discard drops everything that was decided.
func (d *draft) discard() { *d = draft{record: d.record} }

func (d *draft) sorted() []*store.Model {
	return slices.SortedFunc(maps.Values(d.models), func(a, b *store.Model) int { return strings.Compare(a.Name, b.Name) })
}

func (d *draft) versions() resolve.Versions {
	versions := make(resolve.Versions, len(d.models))
	for name, m := range d.models {
		versions[name] = m.Version
	}
	return versions
}

// install puts a model in the place of any other version, with the migrations that this makes due.
func (d *draft) install(header *ck.Header) error {
	id := header.ID
	m, isHeld := d.models[id.Name]
	switch {
	case !isHeld:
		m = &store.Model{Name: id.Name}
		d.models[id.Name] = m
		d.log(ModelImported, Info, id, "imported %s", id)
	case m.Version == id.Version:
		d.log(ModelImported, Info, id, "imported %s again, with other dependencies", id)
	case id.Version.Less(m.Version):
		d.log(ModelDowngraded, Warning, id, "Explicit downgrade of CK model %s from %s to %s", id.Name, m.Version, id.Version)
		d.count(downgraded, id.Name)
	default:
		d.log(ModelImported, Info, id, "upgraded %s from %s to %s", id.Name, m.Version, id.Version)
		if err := queueMigrations(m, header); err != nil {
			return err
		}
	}
	m.Version, m.Needs = id.Version, needsOf(header)
	d.installed[id.Name], d.changed, d.updated = true, true, true
	d.offer(m)
	return nil
}

func needsOf(header *ck.Header) (needs []string) {
	for _, need := range header.Needs() {
		needs = append(needs, need.String())
	}
	return needs
}

func (d *draft) offer(m *store.Model) {
	if len(m.Pending) == 0 {
		return
	}
	if d.offered == nil {
		d.offered = map[string]*store.Model{}
	}
	d.offered[m.Name] = m
}

// inOrder lists models so that each comes after those that it needs. A cycle is cut where it closes.
func inOrder(names []string, needs func(name string) []string) (order []string) {
	waiting := make(map[string]bool, len(names))
	for _, name := range names {
		waiting[name] = true
	}
	var visit func(string)
	visit = func(name string) {
		if !waiting[name] {
			return
		}
		delete(waiting, name)
		for _, need := range needs(name) {
			visit(nameIn(need))
		}
		order = append(order, name)
	}
	for _, name := range slices.Sorted(slices.Values(names)) {
		visit(name)
	}
	return order
}

// nameIn returns the model that a stored need is about.
func nameIn(need string) string {
	name, _, _ := strings.Cut(need, "-")
	return name
}
