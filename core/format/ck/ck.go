// Package ck reads Construction Kit models and classifies the changes between them.
//
// One table of shapes describes every element. The loader checks a model against
// it, and the diff walks it to state facts, which the rule table then judges.
//
// Elements are paired by id, so their order never counts, and a rename is a
// removal and an addition. Nothing inherited from another model is inspected.
// Migrations, acknowledgements, minEngineVersion, usedSurface and keys that the
// shapes do not list are not compared.
package ck

import (
	"context"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format"
	"umwelt/core/source"
	"umwelt/core/version"
)

// Format is the format of compiled CK models.
var Format = format.Format{
	Name:       format.CK,
	Recognises: func(root document.Node) bool { return root.Get("modelId").Exists() },
	Load: func(_ context.Context, _ source.Source, root document.Node, _ format.Options) (format.Contract, error) {
		return Load(root)
	},
	Rules: Rules,
}

// Version returns the version in the model's id.
func (m *Model) Version() version.Version { return m.ID.Version }

// VersionPlace returns the model's id, which ends in its version.
func (m *Model) VersionPlace() document.Node { return m.Place }

// ChangesTo lists the changes from m to another version of the same model.
func (m *Model) ChangesTo(ctx context.Context, newer format.Contract) ([]change.Change, error) {
	other := newer.(*Model)
	if other.ID.Name != m.ID.Name {
		return nil, other.root.Get("modelId").Errorf(format.Incomparable,
			"this is the model %s, but %s is the model %s; only versions of one model can be compared",
			other.ID.Name, m.root.Document().Name(), m.ID.Name)
	}
	d := diff{old: m, new: other}
	d.model()
	return d.changes, ctx.Err()
}
