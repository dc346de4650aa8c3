package source

import (
	"context"
	"os"
	"slices"
	"strings"
	"syscall"
)

// Held is the files of a root, with one folder kept open. Staying inside a root
// costs two system calls for each step of a path, and the steps down to that
// folder are then taken once. It answers as the files themselves do, also after Close.
type Held struct {
	Files
	// open is nil if the folder is not on disk.
	open   *os.Root
	prefix string
}

// Hold keeps a folder open, if it is on disk.
func Hold(files Files, folder string) *Held {
	h := &Held{Files: files, prefix: folder + "/"}
	if d, onDisk := files.(*disk); onDisk {
		if root, err := os.OpenRoot(d.root); err == nil {
			h.open, _ = root.OpenRoot(folder) // reading reports what is wrong with it
			_ = root.Close()
		}
	}
	return h
}

// Close lets go of the folder.
func (h *Held) Close() {
	if h.open != nil {
		_ = h.open.Close()
	}
}

// file returns nil for all that only the root can settle, such as a link out of the folder, or the wording of an error.
func (h *Held) file(path string) *os.File {
	rest, inside := strings.CutPrefix(path+"/", h.prefix)
	if h.open == nil || !inside {
		return nil
	}
	if rest = strings.TrimSuffix(rest, "/"); rest == "" {
		rest = "."
	}
	file, _ := h.open.OpenFile(rest, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	return file
}

// Read returns a file's bytes.
func (h *Held) Read(ctx context.Context, path string) ([]byte, error) {
	if file := h.file(path); file != nil {
		defer file.Close()
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return ReadAll(h.Name(path), file, info.Size(), h.Files.(*disk).limits)
		}
	}
	return h.Files.Read(ctx, path)
}

// Names is [Files.List] without the slashes, which cost a system call for each entry.
func (h *Held) Names(ctx context.Context, folder string) ([]string, error) {
	if file := h.file(folder); file != nil {
		defer file.Close()
		if names, err := file.Readdirnames(-1); err == nil {
			slices.Sort(names)
			return names, nil
		}
	}
	names, err := h.List(ctx, folder)
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, "/")
	}
	return names, err
}
