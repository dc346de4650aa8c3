// Package source gives formats the files of a contract, wherever they are kept.
//
// A contract is a file or a folder inside a root. Its other files, such as the
// targets of a $ref, are read through the same root and cannot lie outside it.
package source

import (
	"context"
	"io/fs"
	"path"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
)

// OutsideRoot is the error for a path that leaves its root.
var OutsideRoot = change.ErrorCode("OUTSIDE_ROOT", "A reference, index entry or link leads out of its repository, folder or catalog.")

// Files is a read-only tree of files. Paths are relative to its root and use
// slashes. A path that does not exist gives a NOT_FOUND error.
type Files interface {
	// Read returns a file's bytes, which the caller may keep but not change.
	Read(ctx context.Context, path string) ([]byte, error)
	// List returns the names in a folder, sorted. A subfolder's name ends in a slash.
	List(ctx context.Context, folder string) ([]string, error)
	// Name returns a path as reports show it.
	Name(path string) string
}

// Source is a file or a folder in a tree of files.
type Source struct {
	Files  Files
	Path   string
	Folder bool
	Limits document.Limits
}

// Name returns the source as reports show it.
func (s Source) Name() string { return s.Files.Name(s.Path) }

// Rooted returns the same source with its Path relative to its root, and with
// Files that reach everything in that root.
func (s Source) Rooted() (Source, error) {
	if file, alone := s.Files.(*namedFile); alone {
		return inRoot(file.name, false, s.Limits)
	}
	return s, nil
}

// Join returns the file at a path relative to the folder, or to the file's folder.
func (s Source) Join(relative string) (Source, error) {
	s, err := s.Rooted()
	if err != nil {
		return Source{}, err
	}
	base := s.Path
	if !s.Folder {
		base = path.Dir(base)
	}
	joined := path.Join(base, relative)
	if path.IsAbs(relative) || strings.Contains(relative, `\`) || !fs.ValidPath(joined) {
		return Source{}, change.Errorf(OutsideRoot, nil, "%q leads out of %s", relative, s.Files.Name("."))
	}
	return Source{Files: s.Files, Path: joined, Limits: s.Limits}, nil
}

// Parse reads the file as JSON or YAML.
func (s Source) Parse(ctx context.Context) (*document.Document, error) {
	data, err := s.Files.Read(ctx, s.Path)
	if err != nil {
		return nil, err
	}
	return document.Parse(ctx, s.Name(), data, s.Limits)
}

// List returns the names in the folder, as [Files.List] does.
func (s Source) List(ctx context.Context) ([]string, error) { return s.Files.List(ctx, s.Path) }

func notFound(name string) error {
	return change.Errorf(change.NotFound, nil, "%s: no such file or folder", name)
}
