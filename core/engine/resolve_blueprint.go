package engine

import (
	"context"
	"slices"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/format/ck"
	"umwelt/core/resolve"
	"umwelt/core/version"
)

// readBlueprint reads a manifest and, unless it came alone as text, its seed data.
func readBlueprint(ctx context.Context, file mainFile, alone bool) (*resolve.Manifest, error) {
	manifest, err := resolve.ReadManifest(file.Source, file.root)
	if err != nil {
		return manifest, err
	}
	if !alone {
		return manifest, manifest.ReadSeeds(ctx)
	}
	for _, path := range manifest.SeedPaths {
		manifest.Findings = append(manifest.Findings, change.Notef(resolve.BadSeed, path.Location(), "the seed data is not checked, because only the manifest's text was given"))
	}
	return manifest, nil
}

// publishedBlueprint returns the blueprint that a request names by its id, or
// nil. A model of that name wins, except over a release in the blueprint context.
func (e *Engine) publishedBlueprint(ctx context.Context, r ResolveRequest) (*resolve.Manifest, error) {
	var text string
	if r.Source != nil && r.Source.Path == "" && r.Source.Text == nil && r.Source.Files == nil && r.Source.Git == nil {
		text = r.Source.Release
	} else if len(r.Dependencies) == 1 {
		text = r.Dependencies[0]
	}
	id, err := version.ParseID(text)
	if err != nil || r.Context == resolve.Import {
		return nil, nil //nolint:nilerr // it is no id, so it is read as something else
	}
	catalogs, err := e.catalogs(r.CatalogChoice)
	if err != nil {
		return nil, err
	}
	if r.Source == nil || r.Context != resolve.Blueprint {
		if models, err := catalogs.Releases(ctx, id.Name); err != nil || len(models) > 0 {
			return nil, err
		}
	}
	blueprints := catalogs.Blueprints()
	if releases, err := blueprints.Releases(ctx, id.Name); err != nil || len(releases) == 0 {
		return nil, err
	}
	var release catalog.Release
	if release, err = blueprints.Find(ctx, id); err != nil {
		return nil, err
	}
	return resolve.PublishedManifest(ctx, release)
}

func (q question) rehearse(ctx context.Context, resolver *resolve.Resolver, budget int) (resolve.Rehearsal, error) {
	services, notes, err := resolver.Services(ctx, q.services)
	if err != nil {
		return resolve.Rehearsal{}, err
	}
	if q.manifest == nil {
		q.manifest = &resolve.Manifest{Blueprint: ck.Blueprint{Models: q.dependencies}}
	}
	rehearsal, err := resolver.Rehearse(ctx, q.manifest, resolve.Setting{Installed: q.installed, Services: services, Budget: budget})
	rehearsal.Findings = slices.Concat(rehearsal.Findings, notes)
	return rehearsal, err
}
