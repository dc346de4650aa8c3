package git

import (
	"bytes"
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/source"
)

// Source returns a file or folder as it is in a revision. The path is relative
// to the folder that the repository was opened in, and its root is the repository.
func (r *Repository) Source(ctx context.Context, revision, relative string) (source.Source, error) {
	file := path.Join(r.prefix, filepath.ToSlash(relative))
	if path.IsAbs(relative) || !fs.ValidPath(file) {
		return source.Source{}, change.Errorf(source.OutsideRoot, nil, "%q is not a relative path inside the repository", relative)
	}
	root, err := r.object(ctx, revision+"^{tree}", "revision "+revision)
	if err != nil {
		return source.Source{}, err
	}
	files := &tree{repository: r, id: root.id, revision: revision, entryPath: file}
	if files.entry, err = files.fetch(ctx, file); err != nil {
		return source.Source{}, err
	}
	return source.Source{Files: files, Path: file, Folder: files.entry.kind == "tree", Limits: r.limits}, nil
}

// Tagged returns a file as it is at a tag, without reading anything yet. The
// path starts at the top of the repository.
func (r *Repository) Tagged(tag Tag, file string) source.Source {
	return source.Source{Files: &tree{repository: r, id: tag.Commit + "^{tree}", revision: tag.Name}, Path: file, Limits: r.limits}
}

// Has reports whether a tag has a file. It asks the file's folder, so that an
// object that the clone lacks is not taken for a file that never existed.
func (r *Repository) Has(ctx context.Context, tag Tag, file string) (bool, error) {
	files, folder := r.Tagged(tag, file).Files, "."
	for step := range strings.SplitSeq(file, "/") {
		names, err := files.List(ctx, folder)
		if err != nil || !slices.Contains(names, step) && !slices.Contains(names, step+"/") {
			return false, err
		}
		folder = path.Join(folder, step)
	}
	return true, nil
}

// tree is the files of one revision.
type tree struct {
	repository   *Repository
	id, revision string
	// The entry was fetched to learn its kind, and is kept for the read that follows.
	entryPath string
	entry     object
}

func (t *tree) Name(file string) string { return t.revision + ":" + file }

func (t *tree) fetch(ctx context.Context, file string) (object, error) {
	switch {
	case file == t.entryPath && t.entry.id != "":
		return t.entry, nil
	case file == ".":
		return t.repository.object(ctx, t.id, t.Name(file))
	}
	return t.repository.object(ctx, t.id+":"+file, t.Name(file))
}

func (t *tree) Read(ctx context.Context, file string) ([]byte, error) {
	found, err := t.fetch(ctx, file)
	if err == nil && found.kind != "blob" {
		return nil, change.Errorf(change.IOFailure, nil, "%s: not a regular file", t.Name(file))
	}
	return found.content, err
}

func (t *tree) List(ctx context.Context, folder string) ([]string, error) {
	found, err := t.fetch(ctx, folder)
	if err != nil {
		return nil, err
	}
	if found.kind != "tree" {
		return nil, change.Errorf(change.NotFound, nil, "%s: not a folder", t.Name(folder))
	}
	// Each entry is "MODE NAME", a NUL, and the object's id in binary.
	var names []string
	for rest := found.content; len(rest) > 0; {
		entry, after, _ := bytes.Cut(rest, []byte{0})
		rest = after[min(len(found.id)/2, len(after)):]
		mode, name, _ := strings.Cut(string(entry), " ")
		if mode == "40000" {
			name += "/"
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return names, nil
}
