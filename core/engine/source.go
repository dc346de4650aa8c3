package engine

import (
	"cmp"
	"context"

	"umwelt/core/change"
	"umwelt/core/git"
	"umwelt/core/source"
	"umwelt/core/version"
)

// Source says where a contract is. It has exactly one of path, text, files, git and release.
type Source struct {
	// Path is a file or a folder.
	Path string `json:"path,omitzero"`
	// Text is the content of a single file.
	Text *string `json:"text,omitzero"`
	// Name is the file name that locations show for text. With files, it is the main file.
	Name string `json:"name,omitzero"`
	// Files holds the content of several files, by relative path.
	Files map[string]string `json:"files,omitzero"`
	// Git is a file or a folder in a git revision.
	Git *GitSource `json:"git,omitzero"`
	// Release is a published model in the catalogs, such as Basic-2.0.2.
	Release string `json:"release,omitzero"`
}

// GitSource is a file or a folder in a git revision.
type GitSource struct {
	// Repo is a folder of the repository. The default is the working directory.
	Repo string `json:"repo,omitzero"`
	// Rev is a tag, a branch, a commit or any other revision.
	Rev string `json:"rev"`
	// Path is relative to repo.
	Path string `json:"path"`
}

// open finds a source. The field is its name in the payload.
func (e *Engine) open(ctx context.Context, field string, s Source, choice CatalogChoice) (source.Source, error) {
	forms := 0
	for _, given := range []bool{s.Path != "", s.Text != nil, s.Files != nil, s.Git != nil, s.Release != ""} {
		if given {
			forms++
		}
	}
	limits := e.options.Limits
	switch {
	case forms != 1:
		return source.Source{}, change.Errorf(change.InvalidRequest, nil, "%s needs exactly one of path, text, files, git and release", field)
	case s.Path != "":
		return source.Disk(s.Path, limits)
	case s.Text != nil:
		return source.Text(cmp.Or(s.Name, field), *s.Text, limits), nil
	case s.Files != nil:
		folder, err := source.Memory(s.Files, limits)
		if err != nil || s.Name == "" {
			return folder, err
		}
		return folder.Join(s.Name)
	case s.Git != nil:
		if s.Git.Rev == "" {
			return source.Source{}, change.Errorf(change.InvalidRequest, nil, "%s.git needs a rev", field)
		}
		repository, err := git.Open(ctx, s.Git.Repo, limits)
		if err != nil {
			return source.Source{}, err
		}
		return repository.Source(ctx, s.Git.Rev, s.Git.Path)
	}
	return e.openRelease(ctx, s.Release, choice)
}

func (e *Engine) openRelease(ctx context.Context, text string, choice CatalogChoice) (source.Source, error) {
	id, err := version.ParseID(text)
	if err != nil {
		return source.Source{}, change.Errorf(change.InvalidVersion, nil, "%v", err)
	}
	catalogs, err := e.catalogs(choice)
	if err != nil {
		return source.Source{}, err
	}
	release, err := catalogs.Find(ctx, id)
	return release.File, err
}
