package catalog

import (
	"context"
	"maps"
	"slices"

	"umwelt/core/source"
	"umwelt/core/version"
)

// Memory holds releases that are not published anywhere yet. It may be read
// concurrently, but not while a release is added.
type Memory struct {
	// Label is the catalog's name in reports.
	Label    string
	releases map[string][]Release
}

// Add makes a file count as a release.
func (m *Memory) Add(id version.ID, file source.Source) {
	if m.releases == nil {
		m.releases = map[string][]Release{}
	}
	m.releases[id.Name] = append(m.releases[id.Name], Release{ID: id, Catalog: m, File: file})
}

// Name returns the label.
func (m *Memory) Name() string { return m.Label }

// Names lists everything that was added.
func (m *Memory) Names(context.Context) ([]string, error) {
	return slices.Collect(maps.Keys(m.releases)), nil
}

// Releases lists what was added under one name.
func (m *Memory) Releases(_ context.Context, name string) ([]Release, error) {
	return m.releases[name], nil
}
