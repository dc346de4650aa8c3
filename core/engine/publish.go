package engine

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/ckgate"
	"umwelt/core/config"
	"umwelt/core/format"
	"umwelt/core/format/ck"
	"umwelt/core/gate"
	"umwelt/core/source"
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
	settings, err := e.publicationSettings(ctx, r.Source)
	if err != nil {
		return p, err
	}
	locations, err := e.locationsFor(r.CatalogChoice, settings)
	if err != nil {
		return p, err
	}
	p = ckgate.Publication{
		File: file.Source, Root: file.root, Folder: r.To, Local: r.Local, Replace: r.Replace,
		ConfirmBase: r.ConfirmBaseModel, RequireMigration: r.RequireMigration, RangeRetention: r.RangeRetention,
		DeclaredChanges: e.declaredChangesOf(ctx, settings, file),
	}
	if r.Local && slices.ContainsFunc(locations, func(location string) bool { return sameFolder(location, r.To) }) {
		return p, change.Errorf(change.InvalidRequest, nil, "%s is named as a catalog of published releases, so it cannot take local builds", r.To)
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

// publicationSettings reads the umwelt.yaml that was named, or else the nearest to the source or to the engine.
func (e *Engine) publicationSettings(ctx context.Context, s Source) (config.File, error) {
	from := e.options.Config
	if named, err := os.Stat(from); s.Path != "" && (err != nil || named.IsDir()) {
		folder := s.Path
		if info, err := os.Stat(folder); err == nil && !info.IsDir() {
			folder = filepath.Dir(folder)
		}
		from = cmp.Or(config.Find(folder), from)
	}
	settings, err := config.Load(ctx, from, e.options.Limits)
	return settings, cmp.Or(err, checkEntries(settings))
}

// declaredChangesOf finds a model's entry by name too, since a compiled file is not where its source is.
func (e *Engine) declaredChangesOf(ctx context.Context, settings config.File, file mainFile) []gate.Statement {
	if own := e.settingsOf(ctx, settings, file.Name()); own.Path != "" {
		return own.Changes
	}
	id, _, _ := ck.ReadManifest(file.root)
	for _, entry := range settings.Contracts {
		opened, err := source.Disk(entry.Path, e.options.Limits)
		if err != nil || entry.Changes == nil {
			continue
		}
		if listed, err := parseMain(ctx, opened); err == nil && ck.Format.Recognises(listed.root) {
			if other, _, _ := ck.ReadManifest(listed.root); other.Name == id.Name {
				return entry.Changes
			}
		}
	}
	return nil
}

func sameFolder(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
