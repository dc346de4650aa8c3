package release

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/git"
	"umwelt/core/source"
)

// What is checked where umwelt.yaml names nothing else.
const (
	DefaultMigrations = "migrations"
	DefaultVariables  = ".env.example"
)

// Listing is what a release's own umwelt.yaml had checked, defaults included, so
// that no check ends just because its files are gone. Paths start at the top of
// the repository, and need not have existed.
type Listing struct {
	// Contracts holds those that shared the product's tags.
	Contracts  []string
	Migrations []string
	// Variables may hold the folders of Compose projects.
	Variables []string
}

// ListedAt reads the settings as they were at a tag. A tag cannot be corrected, so what makes no sense there is passed over.
func ListedAt(ctx context.Context, repository *git.Repository, tag git.Tag, settings source.Source) (l Listing, _ error) {
	home := path.Dir(settings.Path)
	root, err := firstDocument(ctx, repository, tag, settings.Path, path.Join(home, "umwelt.yaml"), path.Join(home, "umwelt.yml"))
	for entry := range root.Get("contracts").Items() {
		if prefix := entry.Get("tagPrefix"); !prefix.Exists() || prefix.Text() == root.Get("tagPrefix").Text() {
			l.Contracts = slices.Concat(l.Contracts, pathsIn(home, entry), pathsIn(home, entry.Get("path")))
		}
	}
	section := root.Get("release")
	if l.Migrations = pathsIn(home, section.Get("migrations")); l.Migrations == nil {
		l.Migrations = []string{path.Join(home, DefaultMigrations)}
	}
	if l.Variables = pathsIn(home, section.Get("variables")); l.Variables == nil {
		l.Variables = append([]string{path.Join(home, DefaultVariables)}, pathsIn(home, section.Get("compose"))...)
	}
	return l, err
}

func firstDocument(ctx context.Context, repository *git.Repository, tag git.Tag, paths ...string) (none document.Node, _ error) {
	for _, file := range slices.Compact(paths) {
		doc, err := repository.Tagged(tag, file).Parse(ctx)
		if err == nil {
			return doc.Root(), nil
		}
		if !slices.Contains([]change.Code{change.NotFound, document.Empty, document.SyntaxError}, change.AsError(err).Code) {
			return none, err
		}
	}
	return none, nil
}

// pathsIn flattens a path or lists of them.
func pathsIn(home string, n document.Node) (paths []string) {
	for item := range n.Items() {
		paths = append(paths, pathsIn(home, item)...)
	}
	if n.Kind() > document.Null && n.Kind() < document.Array {
		if file := path.Join(home, strings.ReplaceAll(strings.TrimSpace(n.Text()), `\`, "/")); fs.ValidPath(file) {
			paths = append(paths, file)
		}
	}
	return paths
}

// Exists reports whether a file or a folder is there.
func Exists(ctx context.Context, files source.Files, file string) (bool, error) {
	names, err := files.List(ctx, path.Dir(file))
	if change.HasCode(err, change.NotFound) {
		return false, nil
	}
	return file == "." || slices.Contains(names, path.Base(file)) || slices.Contains(names, path.Base(file)+"/"), err
}
