package engine

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"umwelt/core/change"
	"umwelt/core/ckgate"
	"umwelt/core/config"
	"umwelt/core/format"
	"umwelt/core/gate"
	"umwelt/core/version"
)

var _ = declare("gate", "Checks that each contract's declared version covers its changes since the last release.", (*Engine).Gate)

// GateRequest names the contracts to check. A CK model's releases are in the
// catalogs, and any other contract's in the tags of its git repository.
type GateRequest struct {
	Deadline
	CatalogChoice
	// Paths lists files and folders. The default is every contract in umwelt.yaml.
	Paths []string `json:"paths,omitzero"`
	// Apply writes the minimum version into a contract whose only fault is a version that is too low.
	Apply bool `json:"apply,omitzero"`
	// Changelog writes the release's section into the CHANGELOG.md beside each contract that passes.
	Changelog bool `json:"changelog,omitzero"`
	// Config is the umwelt.yaml to use. The default is the nearest one above each path.
	Config string `json:"config,omitzero"`
	// Version overrides the version that a contract declares. A CK model's cannot be overridden.
	Version string `json:"version,omitzero"`
	// TagPrefix is what release tags have in front of the version, such as "api/". It overrides umwelt.yaml.
	TagPrefix *string `json:"tagPrefix,omitzero"`
	// Format overrides the format that is recognised from the content.
	Format format.Name `json:"format,omitzero"`
	// Direction is how a plain JSON Schema is used. The default is input.
	Direction format.Direction `json:"direction,omitzero"`
	// LocalCatalog is the folder of earlier local builds of CK models.
	LocalCatalog string `json:"localCatalog,omitzero"`
	// BaselineCatalog is the one catalog in which CK baselines are looked up. It may be the local one.
	BaselineCatalog string `json:"baselineCatalog,omitzero"`
	// RequireMigration fails a major change of a CK model that no migration leads to.
	RequireMigration bool `json:"requireMigration,omitzero"`
	// RangeRetention says whether a CK model keeps its ranges. The default is to follow its baseline.
	RangeRetention *bool `json:"rangeRetention,omitzero"`
	// Build makes this the compile gate of a CK build, and says where its baseline comes from.
	Build ckgate.Build `json:"build,omitzero"`
}

// GateResult holds one verdict for each contract.
type GateResult struct {
	// Passed is true if every package passed.
	Passed bool `json:"passed"`
	// Undecided is true if a catalog, a tag or a contract could not be read, so that a verdict is missing.
	Undecided bool `json:"undecided,omitzero"`
	// Packages keeps the order of the paths, except that a CK model follows those that it depends on.
	Packages []gate.Package `json:"packages"`
}

// Gate checks that each contract's declared version covers its changes.
func (e *Engine) Gate(ctx context.Context, r GateRequest) (GateResult, error) {
	return perform(ctx, e, r, func(ctx context.Context) (GateResult, error) { return e.gate(ctx, r) })
}

func (e *Engine) gate(ctx context.Context, r GateRequest) (result GateResult, err error) {
	run := &gateRun{Engine: e, request: r, models: ckgate.NewRun()}
	if err := cmp.Or(checkChoice("format", r.Format), checkChoice("direction", r.Direction), checkChoice("build", r.Build)); err != nil {
		return result, err
	}
	if r.Version != "" {
		if run.version, err = version.Parse(r.Version); err != nil {
			return result, change.Errorf(change.InvalidVersion, nil, "%v", err)
		}
	}
	paths, err := run.paths(ctx)
	if err != nil {
		return result, err
	}
	// Every path is opened before anything is written.
	subjects := make([]gate.Subject, len(paths))
	for i, path := range paths {
		if subjects[i], err = run.subject(ctx, path); err != nil {
			return result, err
		}
	}
	options := gate.Options{Apply: r.Apply, Changelog: r.Changelog, Today: time.Now()}
	result.Passed = true
	for _, subject := range ckgate.InDependencyOrder(subjects) {
		verdict, err := gate.Check(ctx, subject, options)
		if err != nil {
			return result, err
		}
		result.Packages = append(result.Packages, verdict)
		result.Passed, result.Undecided = result.Passed && verdict.Passed, result.Undecided || verdict.Undecided()
	}
	return result, nil
}

// paths returns each path once.
func (run *gateRun) paths(ctx context.Context) ([]string, error) {
	paths := slices.Clone(run.request.Paths)
	if len(paths) == 0 {
		settings, err := config.Load(ctx, cmp.Or(run.request.Config, run.options.Config), run.options.Limits)
		if err != nil {
			return nil, err
		}
		if len(settings.Contracts) == 0 {
			return nil, change.Errorf(change.InvalidRequest, nil, "there is nothing to gate: name a contract's path, or list contracts in umwelt.yaml")
		}
		run.request.Config = settings.Root.Document().Name()
		for _, contract := range settings.Contracts {
			paths = append(paths, contract.Path)
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(paths, func(path string) bool {
		repeated := seen[filepath.Clean(path)]
		seen[filepath.Clean(path)] = true
		return repeated
	}), nil
}
