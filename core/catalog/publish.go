package catalog

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/source"
	"umwelt/core/version"
)

// Publication is a release that is ready to be written.
type Publication struct {
	version.ID
	Description string
	Content     []byte
}

// NeedsNewEngine reports whether a path in a catalog is in the tree that older engines do not read.
func NeedsNewEngine(path string) bool { return strings.HasPrefix(path, treeV3) }

// Writer holds a folder catalog's lock. The system frees the lock when the process ends.
type Writer struct {
	tree  *tree
	top   string
	locks []*flock.Flock
	// writeIndex stores an index that has gained entries.
	writeIndex func(source.Source, []byte) error
}

// Lock waits until no other publisher is at work in a folder catalog. Top is the
// tree to write to, such as ck-models/v2.
func Lock(ctx context.Context, folder, top string, limits document.Limits) (*Writer, error) {
	w := &Writer{tree: &tree{root: source.Folder(folder, limits)}, top: top, writeIndex: source.Source.Write}
	// Everyone takes the v2 lock, so that a version cannot land in both trees.
	for _, top := range slices.Compact([]string{treeV2, w.top}) {
		if err := w.lock(ctx, folder, top); err != nil {
			w.Unlock()
			return nil, cmp.Or(ctx.Err(), change.Errorf(change.IOFailure, nil, "cannot lock catalog %s: %v", folder, err))
		}
	}
	return w, nil
}

func (w *Writer) lock(ctx context.Context, folder, top string) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	// Creating the file through the root keeps it inside the catalog.
	name := path.Join(top, ".catalog-index.lock")
	if err := root.MkdirAll(top, 0o777); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_RDONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_ = file.Close()
	w.locks = append(w.locks, flock.New(filepath.Join(folder, name)))
	_, err = w.locks[len(w.locks)-1].TryLockContext(ctx, 5*time.Millisecond)
	return err
}

// Unlock lets the next publisher in.
func (w *Writer) Unlock() {
	for _, lock := range w.locks {
		_ = lock.Close()
	}
}

// Write adds a release, and returns its file's name. The file comes first and
// the indexes follow from the inside out, each in one step, so that an index
// never lists what is not there.
func (w *Writer) Write(ctx context.Context, p Publication) (string, error) {
	name := fmt.Sprintf("%d/ck-%s-%s.json", p.Version.Major(), strings.ToLower(p.Name), p.Version)
	file, err := w.tree.root.Join(path.Join(nameFolder(w.top, p.Name), name))
	if err != nil {
		return "", err
	}
	w.sweep(path.Dir(file.Path), nameFolder(w.top, p.Name), w.top)
	if err := file.Write(p.Content); err != nil {
		return "", err
	}
	return file.Name(), w.Index(ctx, p)
}

// sweep clears away what killed publishers left. The lock says that none is at work.
func (w *Writer) sweep(folders ...string) {
	root, err := os.OpenRoot(w.tree.Name())
	if err != nil {
		return // the write that follows reports it
	}
	defer root.Close()
	for _, folder := range folders {
		leftovers, _ := fs.Glob(root.FS(), path.Join(folder, source.ScratchPattern))
		for _, leftover := range leftovers {
			_ = root.Remove(leftover)
		}
	}
}

// Remove deletes a release's file, if it is in the other tree than the writer's.
// It is for replacing a local build, which no index has to know of.
func (w *Writer) Remove(r Release) error {
	if strings.HasPrefix(r.File.Path, w.top+"/") {
		return nil
	}
	root, err := os.OpenRoot(w.tree.Name())
	if err == nil {
		defer root.Close()
		err = root.Remove(r.File.Path)
	}
	if err != nil {
		return source.FileError(r.File.Name(), err)
	}
	return nil
}
