package engine

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"umwelt/core/change"
	"umwelt/core/git"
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

func (run *releaseRun) migrations(ctx context.Context, r ReleaseMigrationsRequest) (all migrations.Result, err error) {
	paths := orElse(r.Folders, orElse(run.settings.Release.Migrations, []string{filepath.Join(run.home, release.DefaultMigrations)}))
	var unlisted []string
	if len(r.Folders) == 0 {
		if unlisted, err = run.unlistedMigrations(ctx, paths, r.Base); err != nil {
			return all, err
		}
	}
	var findings []change.Finding
	var absent error
	for _, path := range paths {
		result, err := run.migrationsIn(ctx, path, unlisted, r)
		if change.HasCode(err, change.NotFound) && len(r.Folders)+len(run.settings.Release.Migrations) == 0 {
			absent = err // the settings may have lost their folder along with its files
		} else if err != nil {
			return all, err
		}
		findings = append(findings, result.Findings...)
		all.Base, all.Shipped, all.Pending = result.Base, all.Shipped+result.Shipped, append(all.Pending, result.Pending...)
		unlisted = slices.DeleteFunc(unlisted, func(folder string) bool { return release.Overlap(folder, result.MovedFrom()) })
	}
	deleted, err := run.deletedMigrations(ctx, unlisted, r)
	if all.Outcome = release.Conclude(append(findings, deleted...)); len(deleted) > 0 {
		return all, err
	}
	return all, cmp.Or(err, absent)
}

// unlistedMigrations returns the folders that the settings had at the base, and have no more.
func (run *releaseRun) unlistedMigrations(ctx context.Context, paths []string, base string) (unlisted []string, _ error) {
	top, err := topOf(run.home)
	if err != nil {
		return nil, err
	}
	repository, err := run.repository(ctx, top)
	if err != nil {
		return nil, err
	}
	bases, err := run.bases(ctx, repository, base)
	settings, settingsErr := run.settingsFile()
	listed, pathErr := run.fromTop(paths)
	if err := cmp.Or(err, settingsErr, pathErr); err != nil {
		return nil, err
	}
	for _, base := range bases {
		then, err := release.ListedAt(ctx, repository, base.Tag, settings)
		if err != nil {
			return nil, err
		}
		for _, folder := range then.Migrations {
			if !slices.Contains(unlisted, folder) && !slices.ContainsFunc(listed, func(other string) bool { return release.Overlap(folder, other) }) {
				unlisted = append(unlisted, folder)
			}
		}
	}
	return unlisted, nil
}

func (run *releaseRun) bases(ctx context.Context, repository *git.Repository, revision string) ([]release.Shipped, error) {
	if revision != "" {
		base, err := repository.Revision(ctx, revision)
		return []release.Shipped{{Tag: base}}, err
	}
	history, err := run.history(ctx, run.home)
	if err != nil {
		return nil, err
	}
	return history.Baselines(ctx, run.version)
}

// deletedMigrations checks those of the unlisted folders that are gone.
func (run *releaseRun) deletedMigrations(ctx context.Context, unlisted []string, r ReleaseMigrationsRequest) (findings []change.Finding, _ error) {
	for _, folder := range unlisted {
		top, _ := topOf(run.home) // the folders were found through it
		path := filepath.Join(top, folder)
		if _, err := os.Lstat(path); err == nil {
			continue
		}
		result, err := run.migrationsIn(ctx, path, nil, r)
		if err != nil && !change.HasCode(err, change.NotFound) {
			return nil, err
		}
		findings = append(findings, result.Findings...)
	}
	return findings, nil
}

func (run *releaseRun) migrationsIn(ctx context.Context, path string, unlisted []string, r ReleaseMigrationsRequest) (none migrations.Result, err error) {
	folder := migrations.Folder{Others: orElse(r.NotMigrations, run.settings.Release.NotMigrations), Unlisted: unlisted}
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
