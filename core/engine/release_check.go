package engine

import (
	"cmp"
	"context"
	"slices"

	"umwelt/core/change"
	"umwelt/core/gate"
	"umwelt/core/release"
	"umwelt/core/release/immutable"
	"umwelt/core/release/lockstep"
	"umwelt/core/release/migrations"
	"umwelt/core/release/pins"
	"umwelt/core/version"
	"umwelt/core/work"
)

var _ = declare("release.check", "Checks all that a version promises, and gives the next version and the upgrade steps.", (*Engine).ReleaseCheck)

// ReleaseCheckRequest names a version of the product that umwelt.yaml describes.
type ReleaseCheckRequest struct {
	Deadline
	Product
	Push
	CatalogChoice
	// Version is the version to be released. The default is the commit's tag, or else the version of the lockstep files or the OpenAPI contracts.
	Version string `json:"version,omitzero"`
	// Base is a git revision that the migrations are compared with too, such as a pull request's base.
	Base string `json:"base,omitzero"`
	// Environment holds the shell's variables, for the Compose files.
	Environment map[string]string `json:"environment,omitzero"`
}

// ReleaseCheckResult is the verdict on a release. Its findings are those of all parts. A part that does not apply, or could not run, is absent.
type ReleaseCheckResult struct {
	release.Outcome
	// Version is the version that was checked.
	Version version.Version `json:"version"`
	// Baseline is the release that it follows. The first has none.
	Baseline version.Version `json:"baseline,omitzero"`
	// Level is the highest level among the changes to the product's contracts and variables.
	Level version.Level `json:"level"`
	// MinimumVersion is the one next version that they require. It is absent for a first release, and if one of them could not be checked.
	MinimumVersion version.Version `json:"minimumVersion,omitzero"`
	// Packages holds the gate's verdict on each contract, and on the configuration variables.
	Packages []gate.Package `json:"packages"`
	// Tags says how the version is published.
	Tags *ReleaseTagsResult `json:"tags,omitzero"`
	// Lockstep is the verdict on the files' versions.
	Lockstep *lockstep.Result `json:"lockstep,omitzero"`
	// Migrations is the verdict on the migrations.
	Migrations *migrations.Result `json:"migrations,omitzero"`
	// Pins is the verdict on the Compose files.
	Pins *pins.Result `json:"pins,omitzero"`
	// Immutable is the verdict on the released tags.
	Immutable *immutable.Result `json:"immutable,omitzero"`
	// Upgrade lists the steps from the baseline to this version, and the way back.
	Upgrade []release.Step `json:"upgrade"`
}

// ReleaseCheck runs every check that umwelt.yaml gives something to check.
func (e *Engine) ReleaseCheck(ctx context.Context, r ReleaseCheckRequest) (ReleaseCheckResult, error) {
	return performRelease(ctx, e, r, r.Version, func(ctx context.Context, run *releaseRun) (ReleaseCheckResult, error) {
		c := &releaseCheck{releaseRun: run, payload: r}
		err := c.check(ctx)
		return c.result, err
	})
}

type releaseCheck struct {
	*releaseRun
	payload ReleaseCheckRequest
	result  ReleaseCheckResult
	// own holds the verdicts that bear on the product's version, and documents the OpenAPI ones among them.
	own       []gate.Package
	documents []lockstep.File
}

func (c *releaseCheck) check(ctx context.Context) error {
	if !c.settings.Root.Get("release").Exists() && len(c.settings.Contracts) == 0 {
		return change.Errorf(change.InvalidRequest, nil, "there is nothing to check: describe the product under release in umwelt.yaml, or run one check alone")
	}
	history, err := c.history(ctx, c.home)
	if err != nil {
		return err
	}
	if err := c.settleVersion(ctx, history); err != nil {
		return err
	}
	// The registry is asked while the files are read.
	parts := []func(context.Context) ([]change.Finding, error){c.checkContracts, c.checkMigrations, c.checkPins, c.checkImmutable}
	found := make([][]change.Finding, len(parts))
	if err := work.Each(len(parts), len(parts), func(i int) (err error) {
		found[i], err = parts[i](ctx)
		return err
	}); err != nil {
		return err
	}
	own, err := c.conclude(ctx, history)
	c.result.Outcome = release.Conclude(slices.Concat(own, slices.Concat(found...)))
	c.result.Undecided = c.result.Undecided || slices.ContainsFunc(c.result.Packages, func(p gate.Package) bool { return p.Undecided() })
	return err
}

func (c *releaseCheck) settleVersion(ctx context.Context, history release.History) error {
	if c.version = cmp.Or(c.version, history.OfHead()); c.version.IsZero() {
		files, err := c.lockstepFiles(nil)
		if err == nil && len(files) == 0 {
			files, err = c.openAPIDocuments(ctx)
		}
		carried, cause := lockstep.Check(ctx, files, c.version)
		if c.version = carried.Version; c.version.IsZero() {
			return cmp.Or(err, cause, change.Errorf(change.InvalidRequest, nil, "name the version to check: the commit has no release tag, and umwelt.yaml lists no file that carries one"))
		}
	}
	tags, err := c.imageTags(ctx, ReleaseTagsRequest{})
	c.result.Version, c.result.Tags = c.version, &tags
	return err
}

func (c *releaseCheck) hasMigrations() bool {
	return len(c.settings.Release.Migrations) > 0 || c.has(release.DefaultMigrations)
}

func (c *releaseCheck) checkMigrations(ctx context.Context) ([]change.Finding, error) {
	result, err := c.migrations(ctx, ReleaseMigrationsRequest{})
	if change.HasCode(err, change.NotFound) && !c.hasMigrations() {
		return nil, nil
	}
	if err == nil && result.Passed && c.payload.Base != "" {
		var sinceBase migrations.Result
		sinceBase, err = c.migrations(ctx, ReleaseMigrationsRequest{Base: c.payload.Base})
		if !sinceBase.Passed {
			result.Outcome = sinceBase.Outcome
		}
	}
	return keep(ctx, "the migrations", &c.result.Migrations, result, err)
}

func (c *releaseCheck) checkPins(ctx context.Context) ([]change.Finding, error) {
	if len(c.settings.Release.Compose) == 0 {
		return nil, nil
	}
	result, err := c.pins(ctx, ReleasePinsRequest{Environment: c.payload.Environment})
	return keep(ctx, "the pins", &c.result.Pins, result, err)
}

func (c *releaseCheck) checkImmutable(ctx context.Context) ([]change.Finding, error) {
	result, err := c.immutable(ctx, ReleaseImmutableRequest{Push: c.payload.Push})
	return keep(ctx, "the released tags", &c.result.Immutable, result, err)
}

// keep stores the result of a part and returns its findings, or turns its failure into one.
func keep[R release.Checked](ctx context.Context, what string, into **R, result R, err error) ([]change.Finding, error) {
	if err != nil {
		return release.CouldNotCheck(ctx, what, err)
	}
	*into = &result
	return result.Summed().Findings, nil
}

// conclude finds the next version and the steps that lead to this one.
func (c *releaseCheck) conclude(ctx context.Context, history release.History) (findings []change.Finding, _ error) {
	baseline, err := history.Baseline(ctx, c.version)
	if history.IsOwn(baseline, c.version) {
		baseline = history.Before(baseline)
	}
	r := &c.result
	if r.Baseline = baseline.Version; baseline.Found() {
		r.MinimumVersion, r.Level = release.Next(baseline.Version, c.version, c.own)
	}
	if baseline.Found() && c.version.Release().Less(baseline.Version) && !slices.ContainsFunc(c.own, func(p gate.Package) bool { return p.Fails(gate.Downgrade) }) {
		findings = append(findings, change.Failf(gate.Downgrade, nil, "%s is below the release %s, and a downgrade is not allowed", c.version, baseline.Name))
	}
	if r.Migrations != nil || !c.hasMigrations() { // steps that leave out a migration would do harm
		r.Upgrade = release.Upgrade(r.Baseline, c.version, cmp.Or(r.Migrations, &migrations.Result{}).Pending, c.settings.Release.Upgrade)
	}
	return findings, err
}
