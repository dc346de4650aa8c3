// Package ckgate puts Construction Kit models through the gate, and publishes them.
//
// It supplies what the gate leaves to a format: compiling, the baseline of each
// major line, siblings, migrations and octo-ckc's codes. The CI gate, the compile
// gate and the publish gate are one verdict under different labels.
package ckgate

import (
	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format/ck"
	"umwelt/core/gate"
	"umwelt/core/resolve"
	"umwelt/core/source"
)

// The findings that only CK models have.
var (
	NoMigration   = change.FindingCode("MIGRATION_MISSING", "A major change has no migration script that leads to the declared version.")
	NotReconciled = change.FindingCode("RANGE_NOT_RECONCILED", "A dependency has a newer major than its range allows, and apply leaves ranges alone.")
	SiblingCycle  = change.FindingCode("SIBLING_CYCLE", "Models of one run depend on each other in a circle.")
)

// Build says where the compile gate takes its baseline from.
type Build string

// A local build also reads the local catalog, and goes on without the network.
const (
	LocalBuild  Build = "local"
	RemoteBuild Build = "remote"
)

// Choices lists the kinds of build.
func (Build) Choices() []string { return []string{"local", "remote"} }

// Options says how a model is gated.
type Options struct {
	// Dependencies resolve against Published and Local, the catalog of earlier local builds.
	Published, Local catalog.Set
	// Baselines holds the catalogs in which the baseline is looked up, and LocalBaselines adds Local to them.
	Baselines      catalog.Set
	LocalBaselines bool
	// Build is empty for the CI gate.
	Build            Build
	RequireMigration bool
	// Reconcile reports the ranges that exclude a newer major.
	Reconcile bool
	// RangeRetention is nil to follow the baseline.
	RangeRetention  *bool
	DeclaredChanges []gate.Statement
}

// Run is the models of one call. Each one that passes counts as published for those after it.
type Run struct {
	siblings catalog.Memory
	// passed is empty, or holds siblings once that has a model.
	passed catalog.Set
	models int
}

// NewRun starts a run.
func NewRun() *Run { return &Run{siblings: catalog.Memory{Label: "this run"}} }

// Model returns the subject for a source model's manifest, or for a compiled model.
func (r *Run) Model(file source.Source, root document.Node, options Options) *Model {
	m := &Model{run: r, file: file, root: root, options: options}
	r.models++
	// A fault in the manifest is reported when the model is examined.
	id, needs, _ := ck.ReadManifest(root)
	m.name, m.needs = id.Name, needs
	return m
}

// InDependencyOrder puts each model behind the others that it depends on, and otherwise keeps the order.
func InDependencyOrder(subjects []gate.Subject) []gate.Subject {
	models, positions := make([]*Model, len(subjects)), make([]int, len(subjects))
	named := map[string][]int{}
	for i, subject := range subjects {
		positions[i], models[i] = i, &Model{} // any other subject needs nothing
		if m, isModel := subject.(*Model); isModel {
			models[i], named[m.name] = m, append(named[m.name], i)
		}
	}
	order, cycles := resolve.InOrder(positions, func(i int) (siblings []int) {
		for _, need := range models[i].needs {
			if need.Name != models[i].name { // the compiler reports that
				siblings = append(siblings, named[need.Name]...)
			}
		}
		return siblings
	})
	for _, cycle := range cycles {
		var names []string
		for _, i := range cycle {
			names = append(names, models[i].name)
		}
		for _, i := range cycle {
			models[i].cycle = resolve.Circle(names)
		}
	}
	ordered := make([]gate.Subject, len(order))
	for turn, i := range order {
		ordered[turn] = subjects[i]
	}
	return ordered
}
