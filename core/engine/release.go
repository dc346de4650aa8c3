package engine

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/ckgate"
	"umwelt/core/config"
	"umwelt/core/git"
	"umwelt/core/release"
	"umwelt/core/source"
	"umwelt/core/version"
)

// Product says where the settings and the tags of a product are.
type Product struct {
	// Config is an umwelt.yaml, or a folder to look for one from. Its release section fills in what the payload leaves out. The default is the engine's.
	Config string `json:"config,omitzero"`
	// TagPrefix is what release tags have in front of the version. It overrides umwelt.yaml.
	TagPrefix *string `json:"tagPrefix,omitzero"`
}

// releaseRun shares the settings, the tags and the git processes between the checks of one call.
type releaseRun struct {
	*gateRun
	settings config.File
	// home is the folder of umwelt.yaml, or else the one that it was looked for from.
	home      string
	tagPrefix string
	// version is zero if the payload names none.
	version version.Version
	opened  memo[*git.Repository]
}

type productPayload interface {
	payload
	product() Product
}

func (p Product) product() Product { return p }

// performRelease is [perform] for the operations on a product. The version may be empty.
func performRelease[R any](ctx context.Context, e *Engine, request productPayload, versionText string, body func(context.Context, *releaseRun) (R, error)) (R, error) {
	return perform(ctx, e, request, func(ctx context.Context) (none R, err error) {
		from := cmp.Or(request.product().Config, e.options.Config)
		run := &releaseRun{gateRun: &gateRun{Engine: e, models: ckgate.NewRun()}, home: cmp.Or(from, ".")}
		if run.settings, err = config.Load(ctx, from, e.options.Limits); err != nil {
			return none, err
		}
		if run.settings.Root.Exists() {
			run.request.Config = run.settings.Root.Document().Name()
			run.home = filepath.Dir(run.request.Config)
		} else if file, err := source.Disk(run.home, e.options.Limits); err == nil && !file.Folder {
			run.home = filepath.Dir(run.home) // an empty umwelt.yaml
		}
		run.tagPrefix = *cmp.Or(request.product().TagPrefix, &run.settings.TagPrefix)
		if versionText != "" {
			if run.version, err = run.parseVersion(versionText); err != nil {
				return none, err
			}
		}
		return body(ctx, run)
	})
}

// parseVersion also takes a whole git tag, as CI systems hand it over.
func (run *releaseRun) parseVersion(text string) (version.Version, error) {
	return release.ParseExact(release.WithoutPrefix(text, run.tagPrefix))
}

// topOf returns the top of the repository that holds a path.
func topOf(path string) (string, error) {
	absolute, _ := filepath.Abs(path) // on failure there is no repository
	top, found := source.Repository(absolute)
	if !found {
		return "", change.Errorf(catalog.Unreachable, nil, "%s is not in a git repository, so its releases are unknown", path)
	}
	return top, nil
}

func (run *releaseRun) repository(ctx context.Context, top string) (*git.Repository, error) {
	return run.opened.get(top, func() (*git.Repository, error) { return git.Open(ctx, top, run.options.Limits) })
}

// refs leaves the process where the gate looks for it, so that there is only one.
func (run *releaseRun) refs(ctx context.Context, top string) (repositoryRefs, error) {
	return run.repositories.get(top, func() (r repositoryRefs, err error) {
		if r.Repository, err = run.repository(ctx, top); err == nil {
			r.refs, err = r.Refs(ctx)
		}
		return r, err
	})
}

// history reads the releases of the repository that holds a path.
func (run *releaseRun) history(ctx context.Context, path string) (none release.History, _ error) {
	top, err := topOf(path)
	if err != nil {
		return none, err
	}
	if _, err := run.refs(ctx, top); err != nil {
		return none, err
	}
	tags, err := run.readTags(ctx, top, run.tagPrefix)
	return release.History{Tags: tags}, err
}

// confined returns a path, which need not exist, that cannot lead out of its
// repository or, outside one, its folder.
func (run *releaseRun) confined(path string) (source.Source, error) {
	parent, err := source.Disk(filepath.Dir(path), run.options.Limits)
	if change.HasCode(err, change.NotFound) && filepath.Dir(path) != path {
		parent, err = run.confined(filepath.Dir(path))
		parent.Folder = true
	}
	if err != nil {
		return parent, err
	}
	return parent.Join(filepath.Base(path))
}

// settingsFile returns umwelt.yaml, which need not exist, by its path in the repository.
func (run *releaseRun) settingsFile() (source.Source, error) {
	return run.confined(cmp.Or(run.request.Config, filepath.Join(run.home, "umwelt.yaml")))
}

// fromTop returns paths, which need not exist, as they are from the top of their repository.
func (run *releaseRun) fromTop(paths []string) (rooted []string, _ error) {
	for _, path := range paths {
		file, err := run.confined(path)
		if err != nil {
			return nil, err
		}
		rooted = append(rooted, file.Path)
	}
	return rooted, nil
}

func (run *releaseRun) has(name string) bool {
	_, err := os.Lstat(filepath.Join(run.home, name))
	return err == nil
}

// files opens the paths of a payload or, if it has none, those of umwelt.yaml.
func (run *releaseRun) files(named, configured []string) ([]source.Source, error) {
	var files []source.Source
	for _, path := range orElse(named, configured) {
		file, err := run.file(path, len(named) > 0)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// file lets only a path of the payload be a pipe, or a link that leaves the repository.
func (run *releaseRun) file(path string, inPayload bool) (source.Source, error) {
	file, err := source.Disk(path, run.options.Limits)
	if err != nil || inPayload {
		return file, err
	}
	return file.Rooted()
}

func orElse[T any](named, configured []T) []T {
	if len(named) > 0 {
		return named
	}
	return configured
}
