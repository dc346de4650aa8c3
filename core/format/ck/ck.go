// Package ck reads and compiles Construction Kit models, and classifies the changes between them.
//
// One table of shapes describes every element. The loader checks a published
// model against it leniently and the compiler checks a source strictly, the writer
// takes its order from it, and the diff walks it to state facts, which the rule
// table then judges.
//
// Elements are paired by id, so their order never counts, and a rename is a
// removal and an addition. The diff inspects nothing inherited from another model.
// Migrations, acknowledgements, minEngineVersion, usedSurface and keys that the
// shapes do not list are not compared.
package ck

import (
	"context"
	"strings"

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
	other, compiled := newer.(*Model)
	if !compiled {
		return compareSources(ctx, m, newer)
	}
	if err := checkSameModel(m.Place, other.Place); err != nil {
		return nil, err
	}
	d := diff{old: m, new: other}
	d.model()
	return d.changes, ctx.Err()
}

// checkSameModel takes the places of two valid ids.
func checkSameModel(before, after document.Node) error {
	oldName, _, _ := strings.Cut(strings.TrimSpace(before.Text()), "-")
	newName, _, _ := strings.Cut(strings.TrimSpace(after.Text()), "-")
	if oldName == newName {
		return nil
	}
	return after.Errorf(format.Incomparable, "this is the model %s, but %s is the model %s; only versions of one model can be compared",
		newName, before.Document().Name(), oldName)
}
