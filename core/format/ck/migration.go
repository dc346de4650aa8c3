package ck

import (
	"cmp"
	"slices"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/version"
)

// Migration is an entry in a compiled model's migration meta.
type Migration struct {
	From, To          version.Version
	Path, Description string
	Breaking          bool
	// Script is absent if the model does not embed it.
	Script document.Node
}

// MigrationsSince returns the migrations that take data from an earlier version
// to the model's own, in the order in which they run. Of several ways to one
// version it takes the one that starts nearest to where the data then is.
func (h *Header) MigrationsSince(held version.Version) ([]Migration, error) {
	all, err := readMigrations(h.Place.Parent().Get("migrations"))
	all = slices.DeleteFunc(all, func(m Migration) bool { return !held.Less(m.To) || h.ID.Version.Less(m.To) })
	slices.SortStableFunc(all, func(a, b Migration) int { return cmp.Or(a.To.Compare(b.To), a.From.Compare(b.From)) })
	var due []Migration
	for len(all) > 0 {
		best, ways := all[0], 0
		for ; ways < len(all) && all[ways].To == best.To; ways++ {
			if !held.Less(all[ways].From) {
				best = all[ways]
			}
		}
		for _, way := range all[:ways] {
			if way.From == best.From {
				due = append(due, way)
			}
		}
		held, all = best.To, all[ways:]
	}
	return due, err
}

func readMigrations(embedded document.Node) (all []Migration, err error) {
	for entry := range embedded.Get("meta").Get("migrations").Items() {
		m := Migration{Path: entry.Get("scriptPath").Text(), Description: entry.Get("description").Text(), Breaking: entry.Get("breaking").IsTrue()}
		if m.From, m.To, err = readHop(entry, "fromVersion", "toVersion"); err != nil {
			return nil, err
		}
		all = append(all, m)
	}
	matchScripts(all, slices.Collect(embedded.Get("scripts").Items()))
	return all, nil
}

// matchScripts pairs each migration with a script that names the same two
// versions or, as a compiler embeds them in order, with the one in its place.
func matchScripts(migrations []Migration, scripts []document.Node) {
	type hop struct{ from, to version.Version }
	byHop := map[hop][]document.Node{}
	for _, script := range scripts {
		if from, to, err := readHop(script, "sourceVersion", "targetVersion"); err == nil {
			byHop[hop{from, to}] = append(byHop[hop{from, to}], script)
		}
	}
	for i, m := range migrations {
		if named := byHop[hop{m.From, m.To}]; len(named) > 0 {
			migrations[i].Script, byHop[hop{m.From, m.To}] = named[0], named[1:]
		} else if len(scripts) == len(migrations) {
			migrations[i].Script = scripts[i]
		}
	}
}

func readHop(entry document.Node, fromKey, toKey string) (from, to version.Version, err error) {
	read := func(key string) (version.Version, error) {
		v, err := version.ParseRelease(entry.Get(key).Text())
		if err != nil {
			err = cmp.Or(entry.Get(key), entry).Errorf(change.InvalidVersion, "the migration's %s: %v", key, err)
		}
		return v, err
	}
	if from, err = read(fromKey); err == nil {
		to, err = read(toKey)
	}
	return from, to, err
}
