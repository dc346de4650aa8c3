package source

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/work"
)

// Disk returns the file or folder at a path. Its root is the git repository
// that holds it, or else its own folder.
func Disk(name string, limits document.Limits) (Source, error) {
	info, err := os.Stat(name)
	if err != nil {
		return Source{}, FileError(name, err)
	}
	if info.IsDir() {
		return inRoot(name, true, limits)
	}
	return Source{Files: &namedFile{name, info, limits}, Path: filepath.Base(name), Limits: limits}, nil
}

// Folder returns the folder at a path, which is also its root.
func Folder(name string, limits document.Limits) Source {
	return Source{Files: &disk{root: name, entry: ".", entryName: name, limits: limits}, Path: ".", Folder: true, Limits: limits}
}

func inRoot(name string, isFolder bool, limits document.Limits) (Source, error) {
	absolute, err := filepath.Abs(name)
	if err != nil {
		return Source{}, FileError(name, err)
	}
	root := absolute
	if !isFolder {
		root = filepath.Dir(root)
	}
	if repository, found := Repository(root); found {
		root = repository
	}
	entry, _ := filepath.Rel(root, absolute) // root is an ancestor
	files := &disk{root: root, entry: filepath.ToSlash(entry), entryName: name, limits: limits}
	return Source{Files: files, Path: files.entry, Folder: isFolder, Limits: limits}, nil
}

// Repository returns the top of the git work tree that holds an absolute folder.
func Repository(folder string) (string, bool) {
	for {
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			return folder, true
		}
		parent := filepath.Dir(folder)
		if parent == folder {
			return "", false
		}
		folder = parent
	}
}

// namedFile is a file that the user named, which alone may be a pipe or a link
// that leaves the root. Most contracts are one file, so the root is looked for
// only when [Source.Join] asks for another.
type namedFile struct {
	name   string
	info   fs.FileInfo
	limits document.Limits
}

func (f *namedFile) Name(string) string { return f.name }

func (f *namedFile) List(context.Context, string) ([]string, error) {
	return nil, notFound(f.name + "/")
}

func (f *namedFile) Read(ctx context.Context, _ string) ([]byte, error) {
	read := func(flags int) ([]byte, error) {
		file, err := os.OpenFile(f.name, os.O_RDONLY|flags, 0)
		if err != nil {
			return nil, FileError(f.name, err)
		}
		defer file.Close()
		return ReadAll(f.name, file, f.info.Size(), f.limits)
	}
	if f.info.Mode().IsRegular() {
		return read(syscall.O_NONBLOCK) // spares the four system calls in which os tries it out
	}
	return work.Abandonable(ctx, func() ([]byte, error) { return read(0) })
}

// disk is the files below a root. They are shown relative to the entry, the path that the user named.
type disk struct {
	root             string
	entry, entryName string
	limits           document.Limits
}

func (d *disk) Name(path string) string {
	if path == d.entry {
		return d.entryName
	}
	relative, _ := filepath.Rel(d.entry, path) // both are relative to the root
	return filepath.Join(d.entryName, relative)
}

func (d *disk) Read(_ context.Context, path string) ([]byte, error) {
	file, err := d.open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, FileError(d.Name(path), err)
	}
	if !info.Mode().IsRegular() {
		return nil, change.Errorf(change.IOFailure, nil, "%s: not a regular file", d.Name(path))
	}
	return ReadAll(d.Name(path), file, info.Size(), d.limits)
}

func (d *disk) open(path string) (*os.File, error) {
	root, err := os.OpenRoot(d.root)
	if err != nil {
		return nil, FileError(d.Name("."), err)
	}
	defer root.Close()
	// Without O_NONBLOCK, opening a pipe waits for its writer.
	file, err := root.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err == nil {
		return file, nil
	}
	// os.Root has no sentinel for an escape, but all its other failures are the system's.
	if _, fromSystem := errors.AsType[syscall.Errno](err); !fromSystem {
		return nil, change.Errorf(OutsideRoot, nil, "%s: a symbolic link leads out of %s", d.Name(path), d.Name("."))
	}
	return nil, FileError(d.Name(path), err)
}

func (d *disk) List(_ context.Context, folder string) ([]string, error) {
	file, err := d.open(folder)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	entries, err := file.ReadDir(-1)
	if err != nil {
		return nil, FileError(d.Name(folder), err)
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		if names[i] = entry.Name(); entry.IsDir() {
			names[i] += "/"
		}
	}
	slices.Sort(names)
	return names, nil
}

// ReadAll reads a stream that is expected to hold size bytes, and stops at the size limit.
func ReadAll(name string, stream io.Reader, size int64, limits document.Limits) ([]byte, error) {
	if err := limits.CheckSize(name, size); err != nil {
		return nil, err
	}
	stream = io.LimitReader(stream, limits.OrDefault().MaxFileBytes+1)
	var data []byte
	var err error
	if size > 0 {
		buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		_, err = buffer.ReadFrom(stream)
		data = buffer.Bytes()
	} else { // a doubling buffer would take four times the limit
		data, err = io.ReadAll(stream)
	}
	if err != nil {
		return nil, FileError(name, err)
	}
	return data, limits.CheckSize(name, int64(len(data)))
}

// FileError gives an error of the operating system its code and the file's name.
func FileError(name string, err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return notFound(name)
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return change.Errorf(change.IOFailure, nil, "%s: %v", name, err)
}
