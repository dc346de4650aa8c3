package catalog

import (
	"context"
	"slices"

	"umwelt/core/source"
	"umwelt/core/version"
)

// Memory holds releases that are not published anywhere yet. It may be read
// concurrently, but not while a release is added.
type Memory struct {
	// Label is the catalog's name in reports.
	Label    string
	releases []Release
}

// Add makes a file count as a release.
func (m *Memory) Add(id version.ID, file source.Source) {
	m.releases = append(m.releases, Release{ID: id, Catalog: m, File: file})
}

// Name returns the label.
func (m *Memory) Name() string { return m.Label }

// Names lists everything that was added.
func (m *Memory) Names(context.Context) (names []string, _ error) {
	for _, r := range m.releases {
		names = append(names, r.Name)
	}
	return names, nil
}

// Releases lists what was added under one name.
func (m *Memory) Releases(_ context.Context, name string) ([]Release, error) {
	return slices.DeleteFunc(slices.Clone(m.releases), func(r Release) bool { return r.Name != name }), nil
}
