package cascade

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format/ck"
	"umwelt/core/resolve"
	"umwelt/core/source"
	"umwelt/core/version"
)

// BlueprintMove is a blueprint whose floors must follow the plan. They have been rehearsed with the plan's releases.
type BlueprintMove struct {
	// ID is the newest release of one major of the blueprint.
	ID version.ID `json:"id"`
	resolve.Fix
}

func (p *planner) blueprints(ctx context.Context, planned []Rebuild) (moves []BlueprintMove, _ error) {
	manifests, err := p.newestBlueprints(ctx)
	if err != nil || manifests == nil {
		return nil, err
	}
	future := resolve.New(append(catalog.Set{asPublished(planned)}, p.catalogs...))
	services, _, err := future.NewestServices(ctx)
	for _, m := range manifests {
		floors, raised := p.raise(m.Models)
		if !raised {
			continue
		}
		var rehearsal resolve.Rehearsal
		if err == nil {
			rehearsal, err = future.Repair(ctx, m, floors, resolve.Setting{Services: services})
		}
		if resolve.Fatal(err) {
			return nil, err
		}
		if rehearsal.Fix != nil {
			moves = append(moves, BlueprintMove{m.ID, *rehearsal.Fix})
			continue
		}
		finding := change.Warnf(NotPlanned, m.Place.Location(), "the blueprint %s has floors that must move, but none were found that install", m.ID)
		for _, cause := range rehearsal.Findings {
			finding.Causes = append(finding.Causes, change.Cause{Message: cause.Message})
		}
		if err != nil {
			finding.Causes = append(finding.Causes, change.Cause{Message: err.Error()})
		}
		p.findings = append(p.findings, finding)
	}
	return moves, nil
}

// newestBlueprints reads the newest of each name and major. One that cannot be read leaves only the plan incomplete, so it is a warning.
func (p *planner) newestBlueprints(ctx context.Context) (manifests []*resolve.Manifest, _ error) {
	warn := func(subject string, err error) {
		if err != nil {
			finding := resolve.Unreadable(subject, err)
			finding.Severity = change.SeverityWarning
			p.findings = append(p.findings, finding)
		}
	}
	shelves := p.catalogs.Blueprints()
	names, err := shelves.Names(ctx)
	warn("the list of blueprints", err)
	for _, name := range names {
		releases, err := shelves.Releases(ctx, name)
		warn(name, err)
		for _, release := range catalog.NewestOfEachMajor(releases) {
			m, err := resolve.PublishedManifest(ctx, release)
			if warn(release.String(), err); err == nil {
				manifests = append(manifests, m)
			}
		}
	}
	return manifests, ctx.Err()
}

// raise moves each floor that points at a line of the plan.
func (p *planner) raise(floors []ck.Dependency) (_ []ck.Dependency, raised bool) {
	floors = slices.Clone(floors)
	for i, floor := range floors {
		step := p.moves[neededLine(floor)]
		if step == nil || !floor.Floor.Less(step.ID.Version) {
			continue
		}
		if floor.Range.Above(step.ID.Version) {
			floor.Range = resolve.MajorOf(step.ID).Range
		}
		floors[i], raised = resolve.From(floor, step.ID.Version), true
	}
	return floors, raised
}

// asPublished returns a catalog that has the id and the pins of each planned release.
func asPublished(planned []Rebuild) catalog.Catalog {
	future := &catalog.Memory{Label: "the plan"}
	for _, step := range planned {
		header, _ := json.Marshal(map[string]any{"modelId": step.ID, "dependencies": step.Against}, json.Deterministic(true)) // only text
		future.Add(step.ID, source.Text(step.ID.String()+".json", string(header), document.Limits{}))
	}
	return future
}
