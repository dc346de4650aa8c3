package resolve

import (
	"context"
	"runtime"
	"slices"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/format/ck"
	"umwelt/core/version"
	"umwelt/core/work"
)

// Line is the newest release of one major of a model.
type Line struct {
	*ck.Header
	// Load checks the model's elements.
	Load func() (*ck.Model, error)
}

// Lines reads the newest release of every name and major, and sorts them. What
// cannot be read is a finding. Progress is called after each name, from any goroutine.
func (r *Resolver) Lines(ctx context.Context, progress work.Progress) ([]Line, []change.Finding, error) {
	names, err := r.catalogs.Names(ctx)
	if err != nil {
		return nil, nil, err
	}
	lines, findings := make([][]Line, len(names)), make([][]change.Finding, len(names))
	step := progress.Counting(len(names))
	err = work.Each(len(names), r.catalogs.Readers(runtime.GOMAXPROCS(0)), func(i int) error {
		defer step()
		releases, err := r.published(ctx, names[i])
		if err != nil {
			findings[i] = append(findings[i], Unreadable(names[i], err))
		}
		for _, release := range catalog.NewestOfEachMajor(releases) {
			var newest *model
			if newest, err = r.read(ctx, release); err == nil {
				lines[i] = append(lines[i], Line{&newest.Header, newest.load})
			} else if findings[i] = append(findings[i], Unreadable(release.String(), err)); Fatal(err) {
				break
			}
		}
		if Fatal(err) {
			return err
		}
		return nil
	})
	return slices.Concat(lines...), slices.Concat(findings...), err
}

// DependentsOf picks the lines that depend on a name, directly or through another line.
func DependentsOf(lines []Line, name string) []Line {
	users := map[string][]version.ID{}
	for _, line := range lines {
		for _, need := range slices.Concat(line.Pins, line.Ranges) {
			users[need.Name] = append(users[need.Name], line.ID)
		}
	}
	depends := map[version.ID]bool{}
	for pending := []string{name}; len(pending) > 0; pending = pending[1:] {
		for _, user := range users[pending[0]] {
			if !depends[user] && user.Name != name {
				depends[user], pending = true, append(pending, user.Name)
			}
		}
		delete(users, pending[0])
	}
	return slices.DeleteFunc(slices.Clone(lines), func(line Line) bool { return !depends[line.ID] })
}

// Hierarchy returns a model together with those of its pins that can be read.
func (r *Resolver) Hierarchy(ctx context.Context, m *ck.Model) (*ck.Hierarchy, error) {
	var models []*ck.Model
	for _, pin := range m.Pins {
		pinned, err := r.highest(ctx, pin.Requirement)
		if Fatal(err) {
			return nil, err
		}
		if pinned == nil {
			continue
		}
		if loaded, err := pinned.load(); err == nil {
			models = append(models, loaded)
		}
	}
	return ck.NewHierarchy(append(models, m)...), nil
}
