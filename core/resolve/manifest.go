package resolve

import (
	"context"
	"slices"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format/ck"
	"umwelt/core/source"
	"umwelt/core/version"
)

// Manifest is a blueprint with its seed data. A bare list of floors is one that has only Models.
type Manifest struct {
	ck.Blueprint
	File  source.Source
	Seeds []Seed
	// Findings says which seed data could not be read.
	Findings []change.Finding
}

// Seed is the header of one file of seed data.
type Seed struct {
	File   source.Source
	Ranges []ck.Dependency
}

// ReadManifest reads a blueprint. It does not read the seed data yet.
func ReadManifest(file source.Source, root document.Node) (*Manifest, error) {
	blueprint, err := ck.ReadBlueprint(root)
	return &Manifest{Blueprint: blueprint, File: file}, err
}

// ReadSeeds reads the seed data. A file that is missing or malformed is a finding, because the install would fail on it.
func (m *Manifest) ReadSeeds(ctx context.Context) error {
	read := map[string]bool{}
	for _, path := range m.SeedPaths {
		file, err := m.File.Join(path.Text())
		if err == nil && !read[file.Path] {
			read[file.Path] = true
			err = m.readSeed(ctx, file)
		}
		if err != nil && (Fatal(err) || change.HasCode(err, catalog.Unreachable)) {
			return err
		} else if err != nil {
			m.Findings = append(m.Findings, change.Failf(BadSeed, path.Location(), "the seed data cannot be read: %v", err))
		}
	}
	return nil
}

func (m *Manifest) readSeed(ctx context.Context, file source.Source) error {
	doc, err := file.Parse(ctx)
	if err != nil {
		return err
	}
	ranges, err := ck.ReadSeedRanges(doc.Root())
	m.Seeds = append(m.Seeds, Seed{file, ranges})
	return err
}

// PublishedManifest reads a blueprint in a catalog, with its seed data.
func PublishedManifest(ctx context.Context, release catalog.Release) (*Manifest, error) {
	doc, err := release.Parse(ctx)
	if err != nil {
		return nil, err
	}
	m, err := ReadManifest(release.File, doc.Root())
	if err == nil {
		err = release.Check(m.ID, m.Place)
	}
	if err != nil {
		return nil, err
	}
	return m, m.ReadSeeds(ctx)
}

// bases finds the blueprints that are applied before another.
type bases struct {
	*rehearsal
	byName map[string]*Manifest
	// reasons says how each one came to be involved.
	reasons map[*Manifest][]change.Cause
	err     error
}

// basesOf lists them in the order in which they are applied. Each range takes its highest published match.
func (run *rehearsal) basesOf(ctx context.Context, top *Manifest) ([]*Manifest, map[*Manifest][]change.Cause, error) {
	b := bases{rehearsal: run, byName: map[string]*Manifest{top.ID.Name: top}, reasons: map[*Manifest][]change.Cause{}}
	ordered, cycles := InOrder([]*Manifest{top}, func(m *Manifest) (found []*Manifest) {
		for _, d := range m.Bases {
			if base := b.find(ctx, m, d, top); base != nil {
				found = append(found, base)
			}
		}
		return found
	})
	for _, cycle := range cycles {
		var ids []version.ID
		for _, m := range cycle {
			ids = append(ids, m.ID)
		}
		run.Findings = append(run.Findings, change.Failf(Cycle, cycle[0].Place.Location(), "these blueprints depend on each other in a cycle: %s", Circle(ids)))
	}
	return ordered[:len(ordered)-1], b.reasons, b.err
}

func (b *bases) find(ctx context.Context, by *Manifest, d ck.Dependency, top *Manifest) *Manifest {
	if d.Name == top.ID.Name {
		return top
	}
	failf := func(code change.Code, format string, arguments ...any) *Manifest {
		finding := change.Failf(code, d.Place.Location(), "%s needs the blueprint %s, but "+format, append([]any{spoken(by.ID), wanted(d)}, arguments...)...)
		finding.Causes = b.reasons[by]
		b.Findings = append(b.Findings, finding)
		return nil
	}
	if known := b.byName[d.Name]; known != nil && !d.Range.Contains(known.ID.Version) {
		return failf(Conflict, "another blueprint brings in %s", known.ID.Version)
	} else if known != nil || b.err != nil {
		return known
	}
	releases, err := b.blueprints.Releases(ctx, d.Name)
	release, found := highestIn(releases, d.Range)
	if b.err = err; !found {
		return failf(NoMatch, "%s", b.blueprints.Describe(ctx, d.Name, releases))
	}
	base, err := PublishedManifest(ctx, release)
	if err != nil {
		b.err = b.skip(release.ID, err)
		return nil
	}
	b.byName[d.Name] = base
	b.reasons[base] = append(slices.Clip(b.reasons[by]), change.Cause{
		Message: spoken(by.ID) + " first applies the blueprint " + spoken(base.ID), Location: d.Place.Location(),
	})
	return base
}
