package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format"
	"umwelt/core/format/ck"
	"umwelt/core/resolve"
	"umwelt/core/version"
)

var _ = declare("resolve", "Works out the versions that a list of dependencies installs, and whether they fit together.", (*Engine).Resolve)

// ResolveRequest has either dependencies or a source.
type ResolveRequest struct {
	Deadline
	CatalogChoice
	// Context decides what a range resolves to. The default is the source's own context, or else compile.
	Context resolve.Context `json:"context,omitzero"`
	// Dependencies lists range ids such as Basic-[2.0,3.0), or for an import exact ids such as Basic-2.0.2.
	Dependencies []string `json:"dependencies,omitzero"`
	// Source is a source model, a compiled model or a blueprint. A release may be a published blueprint.
	Source *Source `json:"source,omitzero"`
	// Installed holds the tenant's models by name. An import checks the tenant only if this or services is given.
	Installed map[string]string `json:"installed,omitzero"`
	// Services holds the versions that the services ship, by name. A blueprint's default is the catalog's newest.
	Services map[string]string `json:"services,omitzero"`
	// RangeRetention resolves a compile as for a model that keeps its ranges. The default is what a source model's baseline does, and otherwise false.
	RangeRetention *bool `json:"rangeRetention,omitzero"`
	// Apply writes the fix into the blueprint and its seed data. The source must be a path.
	Apply bool `json:"apply,omitzero"`
	// FixBudget is how many versions the search for a fix may try. The default is 200,000.
	FixBudget int `json:"fixBudget,omitzero"`
}

// ResolveResult is what the dependencies resolve to.
type ResolveResult struct {
	// Passed is true if no finding is an error.
	Passed bool `json:"passed"`
	// Context is the context that was used.
	Context resolve.Context `json:"context"`
	// Versions holds the whole closure by name; for a blueprint, the models that it and its blueprintDependencies declare.
	Versions resolve.Versions `json:"versions"`
	// Findings says who needs what, and what was there instead.
	Findings []change.Finding `json:"findings"`
	// Fix is present if a blueprint has a fault that other floors would mend.
	Fix *resolve.Fix `json:"fix,omitzero"`
	// MustPublish lists the releases that a blueprint needs before any floors can work.
	MustPublish []resolve.Missing `json:"mustPublish,omitempty"`
	// Written lists the files that apply changed. The rest of the result is then about the files as they are now.
	Written []string `json:"written,omitempty"`
}

// Resolve works out the versions that a list of dependencies installs.
func (e *Engine) Resolve(ctx context.Context, r ResolveRequest) (ResolveResult, error) {
	return perform(ctx, e, r, func(ctx context.Context) (ResolveResult, error) {
		result, err := e.resolve(ctx, r)
		if err != nil || !r.Apply || result.Fix == nil {
			return result, err
		}
		fix := result.Fix
		written, err := fix.Write(ctx)
		if err != nil {
			return result, fmt.Errorf("%w; the floors that work are %s", err, strings.Join(fix.Dependencies, ", "))
		}
		result, err = e.resolve(ctx, r)
		result.Fix, result.Written = fix, written
		return result, err
	})
}

func (e *Engine) resolve(ctx context.Context, r ResolveRequest) (result ResolveResult, _ error) {
	q, err := e.readQuestion(ctx, r)
	if err != nil {
		return result, err
	}
	if r.Apply && (r.Source == nil || r.Source.Path == "" || q.manifest == nil || q.context != resolve.Blueprint) {
		return result, change.Errorf(change.InvalidRequest, nil, "apply needs the path of a blueprint, to write the fix to")
	}
	catalogs, err := e.catalogs(r.CatalogChoice)
	if err != nil {
		return result, err
	}
	var rehearsal resolve.Rehearsal
	if q.context == resolve.Blueprint {
		rehearsal, err = q.rehearse(ctx, resolve.New(catalogs), r.FixBudget)
	} else {
		rehearsal.Outcome, err = q.answer(ctx, catalogs)
	}
	return ResolveResult{
		Passed: change.Passed(rehearsal.Findings), Context: q.context, Versions: rehearsal.Versions(), Findings: rehearsal.Findings,
		Fix: rehearsal.Fix, MustPublish: rehearsal.Missing,
	}, err
}

// question is a resolve request, parsed.
type question struct {
	context      resolve.Context
	dependencies []ck.Dependency
	// manifest is set if the source is a blueprint.
	manifest *resolve.Manifest
	// model is set if the source is a compiled model.
	model               *ck.Header
	installed, services resolve.Versions
	// declarer is set if the source is a source model.
	declarer version.ID
	retain   *bool
}

func (e *Engine) readQuestion(ctx context.Context, r ResolveRequest) (q question, err error) {
	if err := checkChoice("context", r.Context); err != nil {
		return q, err
	}
	if (r.Source == nil) == (r.Dependencies == nil) {
		return q, change.Errorf(change.InvalidRequest, nil, "resolve needs either dependencies or a source")
	}
	if r.FixBudget < 0 {
		return q, change.Errorf(change.InvalidRequest, nil, "fixBudget cannot be negative")
	}
	if q.installed, err = readVersions("installed", r.Installed); err != nil {
		return q, err
	}
	if q.services, err = readVersions("services", r.Services); err != nil {
		return q, err
	}
	if q.manifest, err = e.publishedBlueprint(ctx, r); q.manifest != nil {
		q.context, q.dependencies = cmp.Or(r.Context, resolve.Blueprint), q.manifest.Models
	}
	if q.retain = r.RangeRetention; q.manifest != nil || err != nil {
		return q, err
	}
	if r.Source != nil {
		err = e.readDependenciesOf(ctx, r, &q)
		q.context = cmp.Or(r.Context, q.context)
		return q, err
	}
	q.context = cmp.Or(r.Context, resolve.Compile)
	parse := ck.ParseRange
	if q.context == resolve.Import {
		parse = ck.ParsePin
	}
	for _, text := range r.Dependencies {
		dependency, err := parse(text, document.Node{})
		if err != nil {
			return q, err
		}
		q.dependencies = append(q.dependencies, dependency)
	}
	return q, nil
}

func (e *Engine) readDependenciesOf(ctx context.Context, r ResolveRequest, q *question) error {
	opened, err := e.open(ctx, "source", *r.Source, r.CatalogChoice)
	if err != nil {
		return err
	}
	file, err := parseMain(ctx, opened)
	if err != nil {
		return err
	}
	switch root := file.root; {
	case ck.IsBlueprint(root):
		q.manifest, err = readBlueprint(ctx, file, r.Source.Text != nil)
		q.context, q.dependencies = resolve.Blueprint, q.manifest.Models
	case !ck.Format.Recognises(root):
		return root.Errorf(format.Unknown, "this is neither a CK model nor a blueprint: it has no modelId and no blueprintId")
	case ck.IsSourceManifest(root):
		q.context = resolve.Compile
		q.declarer, q.dependencies, err = ck.ReadManifest(root)
	default:
		header, err := ck.ReadHeader(root)
		q.context, q.model, q.dependencies = resolve.Import, &header, header.Needs()
		return err
	}
	if err == nil && r.Context == resolve.Import {
		return file.root.Errorf(change.InvalidRequest, "an import needs a compiled model, whose pins are exact; this file has ranges")
	}
	return err
}

func readVersions(field string, byName map[string]string) (resolve.Versions, error) {
	if byName == nil {
		return nil, nil
	}
	versions := resolve.Versions{}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		id, err := version.ParseID(name + "-" + byName[name])
		if err != nil {
			return nil, change.Errorf(change.InvalidVersion, nil, "%s: %v", field, err)
		}
		versions[id.Name] = id.Version
	}
	return versions, nil
}

// answer resolves a compile or an import.
func (q question) answer(ctx context.Context, catalogs catalog.Set) (resolve.Outcome, error) {
	resolver := resolve.New(catalogs)
	if q.context == resolve.Compile {
		if q.declarer.Name == "" && q.retain == nil {
			return resolver.Compile(ctx, q.dependencies, ck.ExactPins)
		}
		mode, err := chooseMode(ctx, catalogs, q.declarer, q.retain)
		if err != nil {
			return resolve.Outcome{}, err
		}
		return resolver.Compile(ctx, q.dependencies, mode)
	}
	var tenant resolve.Versions
	if q.installed != nil || q.services != nil {
		tenant = resolve.Setting{Installed: q.installed, Services: q.services}.Tenant()
	}
	if q.model != nil {
		return resolver.ImportModel(ctx, q.model, tenant)
	}
	return resolver.Import(ctx, q.dependencies, tenant)
}
