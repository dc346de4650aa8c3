package ckgate

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format"
	"umwelt/core/format/ck"
	"umwelt/core/gate"
	"umwelt/core/resolve"
	"umwelt/core/source"
	"umwelt/core/version"
	"umwelt/core/work"
)

// Model is a CK model under test.
type Model struct {
	run     *Run
	file    source.Source
	options Options
	// root is the main file as it was parsed to learn its format. It serves the first examination.
	root  document.Node
	name  string
	needs []ck.Dependency
	cycle string

	last *examination
}

// examination is one look at the model and the catalogs.
type examination struct {
	gate.Evidence
	options  Options
	language int
	// source is nil for a compiled file.
	source *ck.Source
	// compiled is nil if the model does not compile.
	compiled *ck.Model
	// old is the baseline's model.
	old *ck.Model
	// published is the baseline among the published releases alone.
	published gate.Baseline
	// The catalogs go on after an outage, and remember it.
	dependencies, baselines catalog.Set
}

// Examine compiles the model and compares it with its baseline.
func (m *Model) Examine(ctx context.Context) (gate.Evidence, error) {
	x := &examination{
		Evidence:     gate.Evidence{Name: cmp.Or(m.name, m.file.Name()), Format: format.CK, File: m.file, DeclaredChanges: m.options.DeclaredChanges},
		options:      m.options,
		dependencies: slices.Concat(m.run.passed, m.options.Published.Tolerant(), m.options.Local),
		baselines:    m.options.Baselines.Tolerant(),
	}
	m.last = x
	root, err := gate.Reparse(ctx, m.file, &m.root)
	if err != nil {
		return x.Evidence, err
	}
	x.Place = root.Get("modelId")
	id, _, err := ck.ReadManifest(root)
	if id.Name == "" {
		return x.Evidence, err
	}
	if x.Name, x.Declared = id.Name, id.Version; m.cycle != "" {
		x.Findings = append(x.Findings, change.Failf(SiblingCycle, root.Get("dependencies").Location(), "these models depend on each other: %s", m.cycle))
		return x.Evidence, nil
	}
	err = x.examine(ctx, root)
	return x.Evidence, err
}

// Compared returns the models of the last examination. The candidate is nil if
// it does not compile, and the baseline if there is none.
func (m *Model) Compared() (baseline, candidate *ck.Model) { return m.last.old, m.last.compiled }

// Catalogs returns those that the model's dependencies resolve against.
func (m *Model) Catalogs() catalog.Set { return slices.Concat(m.options.Published, m.options.Local) }

func (x *examination) examine(ctx context.Context, root document.Node) error {
	resolver := resolve.New(x.dependencies)
	steps := []func() error{
		func() error { return x.read(ctx, root) },
		func() error { return x.findBaseline(ctx) },
		func() error {
			// Only to have the dependencies at hand: compiling reports their faults.
			if _, ranges, err := ck.ReadManifest(root); err == nil && ck.IsSourceManifest(root) {
				_, _ = resolver.Compile(ctx, ranges, ck.ExactPins)
			}
			return nil
		},
	}
	if err := work.Each(len(steps), len(steps), func(i int) error { return steps[i]() }); err != nil {
		return err
	}
	if !change.Passed(x.Findings) {
		return nil
	}
	if err := x.compile(ctx, resolver); err != nil || x.compiled == nil {
		return err
	}
	x.Acknowledging = x.language == 2
	for _, entry := range x.compiled.Acknowledgements() {
		x.Acknowledgements = append(x.Acknowledgements, gate.Acknowledgement{Key: entry.Change, Reason: entry.Reason, Place: entry.Place})
	}
	return x.compare(ctx)
}

func (x *examination) read(ctx context.Context, root document.Node) (err error) {
	if ck.IsSourceManifest(root) {
		if x.source, err = ck.ReadSourceFrom(ctx, x.File, root); err == nil {
			x.language = x.source.Language
		}
	} else if x.compiled, err = ck.Load(root); err == nil {
		x.language, x.Generated = x.compiled.Language, true
	}
	return err
}

func (x *examination) mode() ck.Mode {
	retain := x.old != nil && x.old.RangeRetaining()
	if *cmp.Or(x.options.RangeRetention, &retain) {
		return ck.RetainRanges
	}
	return ck.ExactPins
}

// compile leaves no model if the source or its dependencies have a fault.
func (x *examination) compile(ctx context.Context, resolver *resolve.Resolver) error {
	var findings []change.Finding
	if x.source == nil {
		outcome, err := resolver.ImportModel(ctx, &x.compiled.Header, nil)
		if err != nil {
			return err
		}
		findings = slices.Concat(outcome.Findings, x.compiled.MalformedAcknowledgements())
		if change.Passed(findings) {
			unbound, err := resolver.Unbound(ctx, x.compiled, outcome)
			if findings = append(findings, unbound...); err != nil {
				return err
			}
		}
	} else {
		built, err := resolver.Build(ctx, x.source, x.mode())
		if err != nil {
			return err
		}
		x.compiled, findings = built.Model, built.Findings
	}
	if !change.Passed(findings) {
		x.compiled = nil
	}
	outages := x.dependencies.Outages()
	if len(outages) > 0 && slices.ContainsFunc(findings, func(f change.Finding) bool { return f.Code == resolve.NoMatch }) {
		return change.Errorf(catalog.Unreachable, nil, "the dependencies cannot be resolved: %s", strings.Join(outages, "; "))
	}
	if len(x.baselines.Outages()) == 0 {
		for _, outage := range outages {
			findings = append(findings, change.Warnf(gate.Unreachable, nil, "a dependency may have a newer release: %s", outage))
		}
	}
	x.Findings = append(x.Findings, findings...)
	return x.reconcile(ctx)
}

// reconcile tells of the ranges that apply leaves behind a newer major.
func (x *examination) reconcile(ctx context.Context) error {
	if !x.options.Reconcile || x.source == nil {
		return nil
	}
	for _, declared := range x.source.Ranges {
		releases, err := x.dependencies.Releases(ctx, declared.Name)
		if err != nil {
			return err
		}
		if len(releases) == 0 {
			continue
		}
		if newest := releases[len(releases)-1]; declared.Range.Above(newest.Version) && newest.Version.Major() > declared.Floor.Major() {
			x.Findings = append(x.Findings, change.Warnf(NotReconciled, declared.Place.Location(),
				"not reconciled automatically: range %s excludes %s; update the range and run again", declared.Requirement, newest.ID))
		}
	}
	return nil
}

func (x *examination) compare(ctx context.Context) (err error) {
	x.Compared = true
	if x.old == nil {
		return nil
	}
	if x.Changes, err = x.old.ChangesTo(ctx, x.compiled); err != nil || !x.published.Found() || x.published.Version == x.Baseline.Version {
		return err
	}
	// The baseline is a local build, which must not hide a change since the last real release.
	released, err := x.load(ctx, x.published.Release)
	if err != nil {
		return err
	}
	changes, err := released.ChangesTo(ctx, x.compiled)
	mustShow := func(c change.Change) bool { return c.Level == version.Major || c.NeedsAcknowledgement }
	// Where the version is too low even for the local build, that verdict stands.
	coversLocal := change.Judge(x.Changes, x.Baseline.Version).Level <= x.Declared.Covers(x.Baseline.Version)
	if change.Judge(changes, x.published.Version).Level > x.Declared.Covers(x.published.Version) || coversLocal && slices.ContainsFunc(changes, mustShow) {
		x.Baseline, x.old, x.Changes = x.published, released, changes
	}
	return err
}

// load reads a release of the model under test, in that model's spelling.
func (x *examination) load(ctx context.Context, release catalog.Release) (*ck.Model, error) {
	doc, err := release.Parse(ctx)
	if err == nil && release.Name != x.Name {
		respelled := bytes.ReplaceAll(doc.Root().AppendJSON(nil), []byte(`"`+release.Name+"-"), []byte(`"`+x.Name+"-"))
		doc, err = document.Parse(ctx, doc.Name(), respelled, x.File.Limits)
	}
	if err != nil {
		return nil, err
	}
	model, err := ck.Load(doc.Root())
	if err == nil {
		err = release.Check(version.ID{Name: release.Name, Version: model.ID.Version}, model.Place)
	}
	return model, err
}
