package source

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
)

// Text returns a single file held in memory.
func Text(name, text string, limits document.Limits) Source {
	return Source{Files: namedText{memory{path.Base(name): text}, name}, Path: path.Base(name), Limits: limits}
}

// Memory returns a folder of files held in memory, keyed by relative path.
func Memory(files map[string]string, limits document.Limits) (Source, error) {
	cleaned := make(memory, len(files))
	for name, text := range files {
		cleaned[path.Clean(strings.ReplaceAll(name, `\`, "/"))] = text
	}
	if len(cleaned) < len(files) {
		return Source{}, change.Errorf(change.InvalidRequest, nil, "two keys of files name the same path")
	}
	for _, name := range cleaned.paths() {
		if !fs.ValidPath(name) {
			return Source{}, change.Errorf(OutsideRoot, nil, "%q in files is not a relative path inside the source", name)
		}
	}
	return Source{Files: cleaned, Path: ".", Folder: true, Limits: limits}, nil
}

type memory map[string]string

func (m memory) paths() []string { return slices.Sorted(maps.Keys(m)) }

func (m memory) Read(_ context.Context, file string) ([]byte, error) {
	text, ok := m[file]
	if !ok {
		return nil, notFound(file)
	}
	return []byte(text), nil
}

func (m memory) List(_ context.Context, folder string) ([]string, error) {
	prefix := strings.TrimPrefix(folder+"/", "./")
	var names []string
	for _, file := range m.paths() {
		if rest, inside := strings.CutPrefix(file, prefix); inside {
			names = append(names, strings.SplitAfterN(rest, "/", 2)[0])
		}
	}
	if names == nil {
		return nil, notFound(folder)
	}
	return slices.Compact(names), nil
}

func (m memory) Name(file string) string { return file }

// namedText shows its one file under a name that need not be a relative path.
type namedText struct {
	memory
	name string
}

func (t namedText) Name(file string) string {
	if _, ok := t.memory[file]; ok {
		return t.name
	}
	return file
}
