package migrations

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"umwelt/core/change"
	"umwelt/core/git"
	"umwelt/core/source"
)

func (f Folder) isOther(file string) bool {
	return matches(companions, path.Base(file)) || matches(f.Others, file)
}

func (f Folder) file(name string) source.Source {
	return source.Source{Files: f.Files, Path: path.Join(f.Path, name), Limits: f.Limits}
}

// blobs returns the ids of the migrations at a tag, or nil if it has no such folder.
func (f Folder) blobs(ctx context.Context, tag git.Tag) (map[string]string, error) {
	if tag.Commit == "" {
		return nil, nil
	}
	blobs, err := f.Repository.Blobs(ctx, tag, f.Path)
	maps.DeleteFunc(blobs, func(file, _ string) bool { return f.isOther(file) })
	return blobs, err
}

// hashWorkTree returns the ids of the migrations on disk, or nil if the folder is
// not there. A link has no id: only its target's content can tell.
func (f Folder) hashWorkTree(ctx context.Context) (map[string]string, error) {
	if _, err := f.List(ctx); change.HasCode(err, change.NotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	names, err := f.Repository.WorkFiles(ctx, f.Path)
	if err != nil {
		return nil, err
	}
	ids := make(map[string]string, len(names))
	var regular, paths []string
	for _, name := range slices.DeleteFunc(names, f.isOther) {
		switch info, err := os.Lstat(filepath.Join(f.Top, f.Path, name)); {
		case err != nil:
			if err = source.FileError(f.file(name).Name(), err); !change.HasCode(err, change.NotFound) {
				return nil, err
			}
		case info.Mode().IsRegular():
			regular, paths = append(regular, name), append(paths, path.Join(f.Path, name))
		case !info.IsDir():
			ids[name] = ""
		}
	}
	hashes, err := f.Repository.Hashes(ctx, paths)
	if err != nil {
		return nil, err
	}
	for i, name := range regular {
		ids[name] = hashes[i]
	}
	return ids, nil
}
