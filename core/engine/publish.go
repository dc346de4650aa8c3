package engine

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/ckgate"
	"umwelt/core/config"
	"umwelt/core/format"
	"umwelt/core/format/ck"
	"umwelt/core/gate"
)

var _ = declare("publish", "Gates a CK model and, if it passes, adds it to a folder catalog.", (*Engine).Publish)

// PublishRequest names a model and the catalog to put it into.
type PublishRequest struct {
	Deadline
	CatalogChoice
	// Source is a source model or a compiled one.
	Source Source `json:"source"`
	// To is the folder catalog to write to. The default is the first folder among the catalogs; the others supply dependencies.
	To string `json:"to,omitzero"`
	// Local says that to is the catalog of local builds, which has no gate.
	Local bool `json:"local,omitzero"`
	// Replace overwrites a version in the local catalog. A published version is never replaced.
	Replace bool `json:"replace,omitzero"`
	// ConfirmBaseModel confirms that every service that reads the catalog runs the CK v2 engine.
	ConfirmBaseModel bool `json:"confirmBaseModel,omitzero"`
	// RequireMigration refuses a major change that no migration leads to.
	RequireMigration bool `json:"requireMigration,omitzero"`
	// RangeRetention says whether a source model keeps its ranges. The default is to follow its baseline.
	RangeRetention *bool `json:"rangeRetention,omitzero"`
}

// PublishResult says whether the model is in the catalog.
type PublishResult struct {
	// Passed is true if the catalog holds the model now, whoever put it there.
	Passed bool `json:"passed"`
	// Published is true if this call wrote it.
	Published bool `json:"published"`
	// File is the model's file in the catalog.
	File string `json:"file,omitzero"`
	// Findings says why the model was refused, and what else is worth knowing.
	Findings []change.Finding `json:"findings"`
	// Package is the gate's verdict.
	Package gate.Package `json:"package"`
}

// Publish gates a CK model and adds it to a folder catalog.
func (e *Engine) Publish(ctx context.Context, r PublishRequest) (PublishResult, error) {
	return perform(ctx, e, r, func(ctx context.Context) (PublishResult, error) {
		publication, err := e.readPublication(ctx, r)
		if err != nil {
			return PublishResult{}, err
		}
		outcome, err := ckgate.Publish(ctx, publication)
		return PublishResult{outcome.Verdict.Passed, outcome.Written, outcome.File, outcome.Verdict.Findings, outcome.Verdict}, err
	})
}

func (e *Engine) readPublication(ctx context.Context, r PublishRequest) (p ckgate.Publication, _ error) {
	if r.Replace && !r.Local || r.Local && r.To == "" {
		return p, change.Errorf(change.InvalidRequest, nil, "replace needs local, and local needs to: only a local catalog, named outright, goes without the gate")
	}
	opened, err := e.open(ctx, "source", r.Source, r.CatalogChoice)
	if err != nil {
		return p, err
	}
	file, err := parseMain(ctx, opened)
	if err != nil {
		return p, err
	}
	if !ck.Format.Recognises(file.root) {
		return p, file.root.Errorf(format.Unknown, "only CK models are published to a catalog; other contracts are released by a git tag")
	}
	var settings config.File
	if r.Source.Path != "" {
		if settings, err = config.Load(ctx, filepath.Dir(file.Name()), e.options.Limits); err != nil {
			return p, err
		}
	}
	locations, err := e.locationsFor(r.CatalogChoice, settings)
	if err != nil {
		return p, err
	}
	p = ckgate.Publication{
		File: file.Source, Root: file.root, Folder: r.To, Local: r.Local, Replace: r.Replace,
		ConfirmBase: r.ConfirmBaseModel, RequireMigration: r.RequireMigration, RangeRetention: r.RangeRetention,
		DeclaredChanges: e.settingsOf(ctx, settings, file.Name()).Changes,
	}
	for _, location := range locations {
		if !catalog.IsURL(location) {
			p.Folder = cmp.Or(p.Folder, location)
		}
	}
	if p.Folder == "" || catalog.IsURL(p.Folder) {
		return p, change.Errorf(catalog.NoCatalog, nil, "publishing needs a catalog that is a folder; for one on the web, publish to a checkout of it")
	}
	if others := slices.DeleteFunc(slices.Clone(locations), func(location string) bool { return location == p.Folder }); len(others) > 0 {
		p.Others, err = e.options.Access.Open(others, e.options.Limits)
	}
	return p, err
}
