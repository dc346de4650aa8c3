package engine

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/ckgate"
	"umwelt/core/config"
	"umwelt/core/document"
	"umwelt/core/format"
	"umwelt/core/format/ck"
	"umwelt/core/gate"
	"umwelt/core/git"
	"umwelt/core/source"
	"umwelt/core/version"
	"umwelt/core/work"
)

// gateRun turns paths into subjects, and shares catalogs and git processes between them.
type gateRun struct {
	*Engine
	request GateRequest
	version version.Version
	models  *ckgate.Run

	configs      memo[config.File]
	sets         memo[catalog.Set]
	repositories memo[repositoryRefs]
	tags         memo[*catalog.Tags]
}

// memo computes each value once.
type memo[T any] struct{ values sync.Map }

func (m *memo[T]) get(key string, compute func() (T, error)) (T, error) {
	value, _ := m.values.LoadOrStore(key, sync.OnceValues(compute))
	return value.(func() (T, error))()
}

type repositoryRefs struct {
	*git.Repository
	refs git.Refs
}

func (run *gateRun) subject(ctx context.Context, path string) (gate.Subject, error) {
	opened, err := source.Disk(path, run.options.Limits)
	if err != nil {
		return nil, err
	}
	folder := path
	if !opened.Folder {
		folder = filepath.Dir(path)
	}
	from := run.request.Config
	if from == "" {
		from = config.Find(folder)
	}
	settings, err := run.configs.get(from, func() (config.File, error) {
		settings, err := config.Load(ctx, from, run.options.Limits)
		return settings, cmp.Or(err, checkEntries(settings))
	})
	if err != nil {
		return nil, err
	}
	// The baseline of a file is parsed beside it, though only its content tells whether that is needed.
	var file mainFile
	var tagged *gate.Tagged
	err = work.Each(2, 2, func(side int) (err error) {
		if side == 0 {
			file, err = parseMain(ctx, opened)
		} else if !opened.Folder && !slices.Contains(manifests, filepath.Base(path)) {
			tagged = run.tagged(ctx, opened, run.settingsOf(ctx, settings, path))
			tagged.Prepare(ctx)
		}
		return err
	})
	if err != nil {
		return gate.Unreadable{File: opened, Err: err}, nil //nolint:nilerr // the other paths are still checked
	}
	own := run.settingsOf(ctx, settings, file.Name())
	if name := cmp.Or(run.request.Format, own.Format); name == format.CK || name == "" && recognise(file.root) == &ck.Format {
		return run.model(file, settings, own)
	}
	if tagged == nil {
		tagged = run.tagged(ctx, file.Source, own)
	}
	tagged.Root = file.root
	return tagged, nil
}

// checkEntries keeps a mistyped path from dropping the changes that are declared under it.
func checkEntries(settings config.File) error {
	for _, entry := range settings.Contracts {
		if len(entry.Changes) == 0 {
			continue
		}
		if _, err := os.Stat(entry.Path); err != nil {
			return entry.Changes[0].Place.Errorf(change.NotFound, "this change is declared for %s, which does not exist", entry.Path)
		}
	}
	return nil
}

// settingsOf finds a contract's entry, which names its main file or the folder whose main file that is.
func (e *Engine) settingsOf(ctx context.Context, settings config.File, file string) config.Contract {
	own, ofFolder := settings.For(file), settings.For(filepath.Dir(file))
	if own.Path != "" || ofFolder.Path == "" {
		return own
	}
	main, err := parseMain(ctx, source.Folder(ofFolder.Path, e.options.Limits))
	if err == nil && main.Path == filepath.Base(file) {
		return ofFolder
	}
	return own
}

func (run *gateRun) model(file mainFile, settings config.File, own config.Contract) (gate.Subject, error) {
	r := run.request
	switch {
	case len(own.Waivers) > 0:
		return nil, own.Waivers[0].Place.Errorf(change.InvalidDocument, "CK models have no waivers; raise the version instead")
	case r.Version != "":
		return nil, change.Errorf(change.InvalidRequest, nil, "%s is a CK model, whose version is in its modelId and cannot be overridden", file.Name())
	}
	locations, err := run.locationsFor(r.CatalogChoice, settings)
	if err != nil {
		return nil, err
	}
	options := ckgate.Options{
		Build: r.Build, RequireMigration: r.RequireMigration, Reconcile: r.Apply, RangeRetention: r.RangeRetention, DeclaredChanges: own.Changes,
	}
	if r.LocalCatalog != "" {
		options.Local = catalog.Set{catalog.Local(r.LocalCatalog, run.options.Limits)}
	}
	// A local build needs no other catalog than the local one.
	if _, noLocal := os.Stat(r.LocalCatalog); len(locations) > 0 || r.Build != ckgate.LocalBuild || noLocal != nil {
		if options.Published, err = run.set(locations); err != nil {
			return nil, err
		}
	}
	switch options.Baselines, options.LocalBaselines = options.Published, r.Build != ckgate.RemoteBuild; r.BaselineCatalog {
	case "":
	case r.LocalCatalog:
		options.Baselines = nil
	default:
		options.Baselines, err = run.set([]string{r.BaselineCatalog})
		options.LocalBaselines = false
	}
	return run.models.Model(file.Source, file.root, options), err
}

// locationsFor puts the catalogs of a contract's own umwelt.yaml before those of the engine's.
func (e *Engine) locationsFor(choice CatalogChoice, settings config.File) ([]string, error) {
	if choice.Catalogs == nil && len(e.options.Catalogs) == 0 {
		choice.Catalogs = settings.Catalogs
	}
	return e.CatalogLocations(choice)
}

func (run *gateRun) set(locations []string) (catalog.Set, error) {
	return run.sets.get(strings.Join(locations, "\x00"), func() (catalog.Set, error) {
		access := run.options.Access
		access.CacheSuffices = run.request.Build == ckgate.LocalBuild
		return access.Open(locations, run.options.Limits)
	})
}

func (run *gateRun) tagged(ctx context.Context, file source.Source, own config.Contract) *gate.Tagged {
	absolute := func(path string) string {
		path, _ = filepath.Abs(path) // on failure there is no repository
		return path
	}
	top, inRepository := source.Repository(filepath.Dir(absolute(file.Name())))
	fromTop := func(path string) string {
		if relative, err := filepath.Rel(top, absolute(path)); err == nil && path != "" {
			return filepath.ToSlash(relative)
		}
		return path
	}
	how := reading{format: cmp.Or(run.request.Format, own.Format), options: format.Options{Direction: cmp.Or(run.request.Direction, own.Direction)}}
	return &gate.Tagged{
		File: file, Path: fromTop(file.Name()), FormerPath: cmp.Or(fromTop(own.FormerPath), linkTarget(top, absolute(file.Name()))), Settings: own, Version: run.version,
		Tags: func() (*catalog.Tags, error) {
			if !inRepository {
				return nil, change.Errorf(catalog.Unreachable, nil, "%s is not in a git repository, so it has no release tags; to compare two files, use classify", file.Name())
			}
			return run.readTags(ctx, top, *cmp.Or(run.request.TagPrefix, &own.TagPrefix))
		},
		Load: func(ctx context.Context, file source.Source, root document.Node) (format.Contract, format.Name, error) {
			l, err := run.load(ctx, mainFile{file, root}, how)
			if err != nil {
				return nil, "", err
			}
			return l.Contract, l.format.Name, nil
		},
	}
}

// linkTarget returns the path in the repository that a link leads to, or "". A
// tag may hold the file though it lacks the link.
func linkTarget(top, path string) string {
	target, targetErr := filepath.EvalSymlinks(path)
	realTop, topErr := filepath.EvalSymlinks(top)
	inside, err := filepath.Rel(realTop, target)
	if cmp.Or(targetErr, topErr, err) != nil || !filepath.IsLocal(inside) || filepath.Join(top, inside) == path {
		return ""
	}
	return filepath.ToSlash(inside)
}

func (run *gateRun) readTags(ctx context.Context, top, prefix string) (*catalog.Tags, error) {
	return run.tags.get(top+"\x00"+prefix, func() (*catalog.Tags, error) {
		r, err := run.repositories.get(top, func() (r repositoryRefs, err error) {
			if r.Repository, err = git.Open(ctx, top, run.options.Limits); err == nil {
				r.refs, err = r.Refs(ctx)
			}
			return r, err
		})
		if err != nil {
			return nil, err
		}
		return catalog.ReadTags(ctx, r.Repository, r.refs, prefix)
	})
}
