package source

import (
	"cmp"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"umwelt/core/change"
)

// ScratchPattern matches the files that a process leaves if it is killed while writing.
const ScratchPattern = ".umwelt-*.tmp"

// Write replaces or creates the file, and the folders above it. Whenever the
// process or the machine stops, the file holds either all of its old bytes or
// all of the new ones. It keeps its permissions, and a link stays a link.
func (s Source) Write(data []byte) error {
	s, err := s.Rooted()
	if err != nil {
		return err
	}
	d, onDisk := s.Files.(*disk)
	if !onDisk {
		return change.Errorf(change.InvalidRequest, nil, "%s is not on disk, so it cannot be written", s.Name())
	}
	folder, file, err := d.followLinks(s.Path)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err == nil {
		defer root.Close()
		err = replace(root, file, data)
	}
	if err != nil {
		return change.Errorf(change.IOFailure, nil, "cannot write %s: %v", s.Name(), cmp.Or(errors.Unwrap(err), err))
	}
	return nil
}

// followLinks returns the file that a path stands for, and the folder that confines it.
func (d *disk) followLinks(path string) (folder, file string, err error) {
	target, err := filepath.EvalSymlinks(filepath.Join(d.root, path))
	if err != nil {
		return d.root, filepath.FromSlash(path), nil //nolint:nilerr // a new file, which the root confines
	}
	if folder, err = filepath.EvalSymlinks(d.root); err != nil {
		return "", "", FileError(d.Name("."), err)
	}
	if file, err = filepath.Rel(folder, target); err != nil || !filepath.IsLocal(file) {
		return "", "", change.Errorf(OutsideRoot, nil, "%s: a symbolic link leads out of %s", d.Name(path), d.root)
	}
	if slices.ContainsFunc(strings.Split(filepath.ToSlash(file), "/"), func(name string) bool { return strings.EqualFold(name, ".git") }) {
		return "", "", change.Errorf(OutsideRoot, nil, "%s: a symbolic link leads into git's own folder", d.Name(path))
	}
	return folder, file, nil
}

func replace(root *os.Root, file string, data []byte) error {
	folder := filepath.Dir(file)
	if err := root.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	scratch := filepath.Join(folder, strings.Replace(ScratchPattern, "*", rand.Text(), 1))
	out, err := root.OpenFile(scratch, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if old, statErr := root.Stat(file); statErr == nil {
		err = out.Chmod(old.Mode().Perm())
	}
	if err == nil {
		_, err = out.Write(data)
	}
	if err = cmp.Or(err, out.Sync(), out.Close()); err == nil {
		err = root.Rename(scratch, file)
	}
	if err != nil {
		_ = root.Remove(scratch)
		return err
	}
	// Syncing the folder keeps this write ahead of the next one. Not every system can.
	if parent, err := root.Open(folder); err == nil {
		_ = parent.Sync()
		_ = parent.Close()
	}
	return nil
}
