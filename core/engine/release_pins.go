package engine

import (
	"cmp"
	"context"

	"umwelt/core/release/compose"
	"umwelt/core/release/pins"
	"umwelt/core/source"
)

var _ = declare("release.pins", "Checks that Compose files pin exact versions or digests, and one version of the product.", (*Engine).ReleasePins)

// ReleasePinsRequest names the Compose files of production deployments.
type ReleasePinsRequest struct {
	Deadline
	Product
	// Files are merged in order, as by `docker compose -f`. A folder, or a file with a default name such as compose.yaml, starts another deployment.
	Files []string `json:"files,omitzero"`
	// Merge makes all the files one deployment, whatever their names.
	Merge bool `json:"merge,omitzero"`
	// Images names the product's images, and limits the check to them. A * stands for any text but a slash.
	Images []string `json:"images,omitzero"`
	// EnvFiles replace the .env beside a deployment's first file.
	EnvFiles []string `json:"envFiles,omitzero"`
	// Environment holds the shell's variables, which win over those files.
	Environment map[string]string `json:"environment,omitzero"`
}

// ReleasePins checks that Compose files pin their images.
func (e *Engine) ReleasePins(ctx context.Context, r ReleasePinsRequest) (pins.Result, error) {
	return performRelease(ctx, e, r, "", func(ctx context.Context, run *releaseRun) (pins.Result, error) { return run.pins(ctx, r) })
}

func (run *releaseRun) pins(ctx context.Context, r ReleasePinsRequest) (pins.Result, error) {
	deployments, err := run.deployments(r)
	envFiles, envErr := run.files(r.EnvFiles, run.settings.Release.EnvFiles)
	if err := cmp.Or(err, envErr); err != nil {
		return pins.Result{}, err
	}
	var projects []compose.Project
	for _, files := range deployments {
		projects = append(projects, compose.Project{Files: files, EnvFiles: envFiles, Environment: r.Environment})
	}
	return pins.Check(ctx, projects, orElse(r.Images, run.settings.Release.Images))
}

// deployments falls back on umwelt.yaml, and then on what Compose finds in the product's folder.
func (run *releaseRun) deployments(r ReleasePinsRequest) (all [][]source.Source, _ error) {
	named, err := run.files(r.Files, nil)
	for i, file := range named {
		if i == 0 || !r.Merge && compose.StartsProject(file) {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], file)
	}
	if len(r.Files) > 0 {
		return all, err
	}
	for _, paths := range orElse(run.settings.Release.Compose, [][]string{{run.home}}) {
		files, err := run.files(nil, paths)
		if err != nil {
			return nil, err
		}
		all = append(all, files)
	}
	return all, nil
}
