package engine

import (
	"context"
	"path/filepath"

	"umwelt/core/change"
	"umwelt/core/release"
	"umwelt/core/release/migrations"
)

var _ = declare("release.migrations", "Checks that no shipped migration has changed, and that new ones come last and only roll forward.", (*Engine).ReleaseMigrations)

// ReleaseMigrationsRequest names the migrations of a work tree.
type ReleaseMigrationsRequest struct {
	Deadline
	Product
	// Folders hold the migrations. The default is migrations.
	Folders []string `json:"folders,omitzero"`
	// Base is a git revision to compare with, such as a pull request's base. The default is the last release.
	Base string `json:"base,omitzero"`
	// Version is the version to be released, and picks the release that it follows. The default is the highest that the commit descends from.
	Version string `json:"version,omitzero"`
	// NotMigrations holds patterns, such as *.md, for the other files in the folders.
	NotMigrations []string `json:"notMigrations,omitzero"`
}

// ReleaseMigrations checks that migrations are only ever added.
func (e *Engine) ReleaseMigrations(ctx context.Context, r ReleaseMigrationsRequest) (migrations.Result, error) {
	return performRelease(ctx, e, r, r.Version, func(ctx context.Context, run *releaseRun) (migrations.Result, error) { return run.migrations(ctx, r) })
}

func (run *releaseRun) migrations(ctx context.Context, r ReleaseMigrationsRequest) (all migrations.Result, _ error) {
	var findings []change.Finding
	for _, path := range orElse(r.Folders, orElse(run.settings.Release.Migrations, []string{filepath.Join(run.home, "migrations")})) {
		result, err := run.migrationsIn(ctx, path, r)
		if err != nil {
			return all, err
		}
		findings = append(findings, result.Findings...)
		all.Base, all.Shipped, all.Pending = result.Base, all.Shipped+result.Shipped, append(all.Pending, result.Pending...)
	}
	all.Outcome = release.Conclude(findings)
	return all, nil
}

func (run *releaseRun) migrationsIn(ctx context.Context, path string, r ReleaseMigrationsRequest) (none migrations.Result, err error) {
	folder := migrations.Folder{Others: orElse(r.NotMigrations, run.settings.Release.NotMigrations)}
	if folder.Top, err = topOf(path); err != nil {
		return none, err
	}
	if folder.Source, err = run.confined(path); err != nil {
		return none, err
	}
	if folder.Repository, err = run.repository(ctx, folder.Top); err != nil {
		return none, err
	}
	if r.Base != "" {
		return folder.SinceRevision(ctx, r.Base)
	}
	return folder.SinceRelease(ctx, func() (release.History, error) { return run.history(ctx, path) }, run.version)
}
