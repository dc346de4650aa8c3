package engine

import (
	"context"
	"net/url"
	"strings"

	"umwelt/core/format"
	"umwelt/core/format/ck"
	"umwelt/core/source"
	"umwelt/core/work"
)

// reading says how contracts are loaded.
type reading struct {
	catalogs CatalogChoice
	// format is empty to recognise it from the content.
	format  format.Name
	options format.Options
}

// loaded is a contract with the file and the format that it came from.
type loaded struct {
	format.Contract
	file   mainFile
	format *format.Format
}

// load turns a parsed main file into a contract.
func (e *Engine) load(ctx context.Context, file mainFile, how reading) (l loaded, err error) {
	l.file = file
	if e.options.FetchRemote {
		how.options.Fetch = func(address *url.URL) (source.Source, error) { return e.options.Access.File(address, e.options.Limits) }
	}
	if how.format != "" {
		l.format = formatNamed(how.format)
	} else if l.format = recognise(file.root); l.format == nil {
		return l, file.root.Errorf(format.Unknown, "the content is in none of the known formats (%s)", strings.Join(how.format.Choices(), ", "))
	}
	if l.format == &ck.Format && ck.IsSourceManifest(file.root) {
		l.Contract, err = e.loadSourceModel(ctx, file, how.catalogs)
	} else {
		l.Contract, err = l.format.Load(ctx, file.Source, file.root, how.options)
	}
	return l, err
}

// loadPair loads two sources side by side, and checks that they are in one format.
func (e *Engine) loadPair(ctx context.Context, oldSource, newSource Source, how reading) (before, after loaded, err error) {
	sources := map[string]Source{"old": oldSource, "new": newSource}
	before, after, err = work.Both("old", "new", func(field string) (loaded, error) {
		opened, err := e.open(ctx, field, sources[field], how.catalogs)
		if err != nil {
			return loaded{}, err
		}
		file, err := parseMain(ctx, opened)
		if err != nil {
			return loaded{}, err
		}
		return e.load(ctx, file, how)
	})
	if err == nil && before.format != after.format {
		err = after.file.root.Errorf(format.Incomparable, "this is in the format %s, but %s is in the format %s",
			after.format.Name, before.file.Name(), before.format.Name)
	}
	return before, after, err
}
