package engine

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"umwelt/core/cascade/audit"
	"umwelt/core/change"
	"umwelt/core/config"
	"umwelt/core/format"
	"umwelt/core/format/ck"
	"umwelt/core/source"
	"umwelt/core/work"
)

var _ = declare("audit", "Checks a whole history: every release in the catalogs, or every release tag of some contracts.", (*Engine).Audit)

// AuditRequest says which history to check. With no paths, that is the catalogs.
// If none are named either, it is the catalogs and the contracts of umwelt.yaml.
type AuditRequest struct {
	Deadline
	CatalogChoice
	// Paths lists contracts in git work trees, to check at their release tags instead of the catalogs.
	Paths []string `json:"paths,omitzero"`
	// TagPrefix is what release tags have in front of the version, such as "api/". It overrides umwelt.yaml.
	TagPrefix *string `json:"tagPrefix,omitzero"`
	// Format overrides the format that is recognised from the content.
	Format format.Name `json:"format,omitzero"`
	// Direction is how a plain JSON Schema is used. The default is input.
	Direction format.Direction `json:"direction,omitzero"`
	// Services holds the versions that the services ship, by name, for rehearsing blueprints. The default is the catalog's newest.
	Services map[string]string `json:"services,omitzero"`
	// Progress is told how many of a catalog's models, or of a contract's tags, have been read.
	Progress work.Progress `json:"-"`
}

// AuditResult is what is wrong with a history.
type AuditResult struct {
	// Passed is true if no finding is an error.
	Passed bool `json:"passed"`
	// Checked says how much was looked at.
	Checked audit.Counts `json:"checked"`
	// Findings has the models by name, then the blueprints, then the contracts. Each message starts with its release.
	Findings []audit.Finding `json:"findings"`
}

// Audit checks a whole history. It writes nothing.
func (e *Engine) Audit(ctx context.Context, r AuditRequest) (AuditResult, error) {
	return perform(ctx, e, r, func(ctx context.Context) (AuditResult, error) {
		outcome, err := e.audit(ctx, r)
		return AuditResult{outcome.Passed(), outcome.Checked, outcome.Findings}, err
	})
}

func (e *Engine) audit(ctx context.Context, r AuditRequest) (all audit.Outcome, err error) {
	if err := cmp.Or(checkChoice("format", r.Format), checkChoice("direction", r.Direction)); err != nil {
		return all, err
	}
	paths, withCatalogs := r.Paths, len(r.Paths) == 0
	if withCatalogs && r.Catalogs == nil && len(e.options.Catalogs) == 0 {
		settings, err := config.Load(ctx, e.options.Config, e.options.Limits)
		if err != nil {
			return all, err
		}
		for _, contract := range settings.Contracts {
			paths = append(paths, contract.Path)
		}
		withCatalogs = len(settings.Catalogs) > 0 || len(paths) == 0
	}
	if withCatalogs {
		if all, err = e.auditCatalogs(ctx, r); err != nil {
			return all, err
		}
	}
	run := &gateRun{Engine: e, request: GateRequest{TagPrefix: r.TagPrefix, Format: r.Format, Direction: r.Direction}}
	for _, path := range paths {
		part, err := run.auditTags(ctx, path, withCatalogs, r.Progress)
		if err != nil {
			return all, err
		}
		all.Add(part)
	}
	return all, nil
}

func (e *Engine) auditCatalogs(ctx context.Context, r AuditRequest) (audit.Outcome, error) {
	services, err := readVersions("services", r.Services)
	if err != nil {
		return audit.Outcome{}, err
	}
	catalogs, err := e.catalogs(r.CatalogChoice)
	if err != nil {
		return audit.Outcome{}, err
	}
	outcome, err := audit.Catalogs(ctx, catalogs, services, r.Progress)
	if err == nil && outcome.Checked == (audit.Counts{}) && outcome.Passed() {
		err = change.Errorf(change.NotFound, nil, "%s has no release to audit", catalogs.Name())
	}
	return outcome, err
}

// auditTags leaves a CK model out if the catalogs, which hold its releases, are audited too.
func (run *gateRun) auditTags(ctx context.Context, path string, withCatalogs bool, progress work.Progress) (none audit.Outcome, _ error) {
	opened, err := source.Disk(path, run.options.Limits)
	if err != nil {
		return none, err
	}
	file, err := parseMain(ctx, opened)
	if err != nil || withCatalogs && ck.Format.Recognises(file.root) {
		return none, err
	}
	from := config.Find(filepath.Dir(file.Name()))
	if info, err := os.Stat(run.options.Config); err == nil && !info.IsDir() {
		from = run.options.Config
	}
	settings, err := config.Load(ctx, from, run.options.Limits)
	if err != nil {
		return none, err
	}
	settingsPath := "umwelt.yaml"
	if from != "" {
		if located, err := source.Disk(from, run.options.Limits); err == nil {
			located, _ = located.Rooted() // on failure no waiver is found
			settingsPath = located.Path
		}
	}
	return audit.Tags(ctx, run.tagged(ctx, file.Source, run.settingsOf(ctx, settings, file.Name())), settingsPath, progress)
}
