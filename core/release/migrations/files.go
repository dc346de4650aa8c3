package migrations

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"

	"golang.org/x/text/unicode/norm"

	"umwelt/core/change"
	"umwelt/core/git"
	"umwelt/core/source"
)

func (f Folder) isOther(file string) bool {
	return isCompanion(path.Base(file)) || matches(f.Others, file)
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
	modes, err := f.modes()
	if modes == nil {
		return nil, err
	}
	names, err := f.Repository.WorkFiles(ctx, f.Path)
	if err != nil {
		return nil, err
	}
	ids := make(map[string]string, len(names))
	regular, paths := make([]string, 0, len(names)), make([]string, 0, len(names))
	for _, name := range names {
		switch mode, exists := modes[norm.NFC.String(name)]; {
		case !exists || f.isOther(name):
		case mode.IsRegular():
			regular, paths = append(regular, name), append(paths, f.Path+"/"+name)
		default:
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

// modes returns the kind of each file below the folder, or nil if that is not there.
// Its names are composed, as git composes them on macOS.
func (f Folder) modes() (map[string]fs.FileMode, error) {
	top, topErr := filepath.EvalSymlinks(f.Top)
	folder, err := filepath.EvalSymlinks(filepath.Join(f.Top, f.Path))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if below, _ := filepath.Rel(top, folder); err == nil && topErr == nil && !filepath.IsLocal(below) { // both are absolute
		return nil, change.Errorf(source.OutsideRoot, nil, "%s: a symbolic link leads out of the repository", f.Name())
	}
	modes := map[string]fs.FileMode{}
	if err = cmp.Or(topErr, err); err == nil {
		err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				modes[norm.NFC.String(name)] = entry.Type()
			}
			return err
		})
	}
	if err != nil {
		return nil, source.FileError(f.Name(), err)
	}
	return modes, nil
}
