package migrations

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// name is what a migration's path says about its place in the order.
type name struct {
	path string
	// series is the folders that have no number. Each series has an order of its own.
	series string
	// number has no leading zeros in its groups. It is nil for a file without one.
	number []string
	// unit is the same for the files of one migration, such as those of its folder.
	unit string
	// hashed is set for Alembic's names, which say nothing about the order.
	hashed bool
}

func (n name) isNumbered() bool { return n.number != nil || n.hashed }

// isHashed knows the twelve hex digits of 9ae1027a6acf_x.py from a counter or a time of that length.
func isHashed(base string) bool {
	const length = 12
	if path.Ext(base) != ".py" || strings.IndexAny(base, "_.") != length || strings.Trim(base[:length], digits+"abcdef") != "" {
		return false
	}
	return strings.Trim(base[:length], digits) != "" || !strings.HasPrefix(base, "20") && !strings.HasPrefix(base, "00")
}

// parseName reads the numbers of 0042_x.sql, V4_2__x.sql and 2024-01-15-120000_x/up.sql.
func parseName(file string) name {
	n, end := name{path: file, unit: file}, 0
	for step := range strings.SplitSeq(file, "/") {
		number, rest := cutNumber(step)
		end += len(step) + 1
		isFolder := end <= len(file)
		switch {
		case !isFolder && isHashed(step):
			n.number, n.hashed = nil, true
		case number != nil && isFolder:
			n.number, n.unit = append(n.number, number...), file[:end]
		case number != nil:
			_, suffix, _ := strings.Cut(rest, ".")
			n.number, n.unit = append(n.number, number...), strings.TrimSuffix(file, suffix)
		case isFolder && n.number == nil:
			n.series += step + "/"
		}
	}
	return n
}

const digits = "0123456789"

func cutNumber(step string) (groups []string, rest string) {
	rest = strings.TrimLeft(step, "VvUum")
	if after, found := strings.CutPrefix(step, "Version"); found {
		rest = after
	} else if len(step)-len(rest) > 1 {
		return nil, step
	}
	first := rest[:len(rest)-len(strings.TrimLeft(rest, digits))]
	if first == "" {
		return nil, step
	}
	// After a plain counter, an underscore starts the description: 0007_2024_backfill.sql.
	separators := "."
	if isDate := (len(first) == 4 || len(first) == 8) && strings.HasPrefix(first, "20"); isDate || rest != step {
		separators = "._-"
	}
	groups, rest = []string{strings.TrimLeft(first, "0")}, rest[len(first):]
	for rest != "" && strings.ContainsAny(rest[:1], separators) {
		after := strings.TrimLeft(rest[1:], digits)
		if len(after) == len(rest)-1 || after != "" && !strings.ContainsAny(after[:1], "._-") {
			break
		}
		groups, rest = append(groups, strings.TrimLeft(rest[1:len(rest)-len(after)], "0")), after
	}
	return groups, rest
}

// key is the same for equal numbers of one series, 1.0 and 1 among them.
func (n name) key() string { return n.series + strings.TrimRight(strings.Join(n.number, "."), ".") }

// compare orders by number, and files without one by path.
func (n name) compare(other name) int {
	numerically := func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }
	return cmp.Or(cmp.Compare(n.series, other.series), slices.CompareFunc(n.number, other.number, numerically), cmp.Compare(n.path, other.path))
}

// isCompanion knows the files that are no migrations: notes, and the indexes that tools rewrite.
func isCompanion(base string) bool {
	stem, _, _ := strings.Cut(base, ".")
	return stem == "" || strings.EqualFold(stem, "README") || strings.HasSuffix(base, "ModelSnapshot.cs") ||
		base == "atlas.sum" || base == "_journal.json" || base == "migration_lock.toml"
}

// matches reports whether a pattern fits a file's path, its name or one of its folders.
func matches(patterns []string, file string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		fits := func(text string) bool {
			matched, _ := path.Match(strings.TrimSuffix(pattern, "/"), text) // gather has checked the patterns
			return matched
		}
		for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
			if fits(folder) {
				return true
			}
		}
		return fits(file) || fits(path.Base(file))
	})
}
