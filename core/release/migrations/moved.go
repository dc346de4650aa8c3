package migrations

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/release"
)

// findShipped looks for the migrations of a folder that the base does not have,
// which keeps one that was moved from passing as new.
func (c *comparison) findShipped(ctx context.Context) (err error) {
	switch {
	case c.present == nil:
		return change.Errorf(change.NotFound, nil, "%s: no such folder; name the folder of the migrations", c.Name())
	case c.base.Commit == "":
		c.findings = append(c.findings, change.Notef(Remark, nil, "there is no earlier release tag, so no migration has shipped yet"))
		return nil
	}
	everything, err := c.Repository.Blobs(ctx, c.base, ".")
	if err != nil {
		return err
	}
	former := c.Folder
	var witness string
	if former.Path, witness = c.formerFolder(everything); witness == "" {
		c.findings = append(c.findings, change.Warnf(Remark, nil, "%s did not exist at %s, so none of its migrations has shipped", c.Path, c.base.Name))
		return nil
	}
	c.fail(Renamed, witness, "the migrations in %s shipped in %s and have been moved to %s; move them back", former.Path, c.base.Name, c.Path)
	c.former, c.forked = former.Path, nil
	c.shipped, err = former.blobs(ctx, c.base)
	return err
}

// formerFolder finds a file of the base that has left its place for this folder,
// and returns its folder then and its name now. A name or content alone tells
// only for a file with a number: anything else may be a namesake.
func (c *comparison) formerFolder(everything map[string]string) (folder, witness string) {
	byID := map[string]string{}
	for _, file := range slices.Sorted(maps.Keys(c.present)) {
		if parseName(file).isNumbered() {
			byID[c.present[file]] = file
		}
	}
	for _, old := range slices.Sorted(maps.Keys(everything)) {
		for rest, more := old, true; more; _, rest, more = strings.Cut(rest, "/") {
			id, present := c.present[rest]
			if present && (id == everything[old] || parseName(rest).isNumbered()) && c.hasLeft(old) {
				return path.Clean(strings.TrimSuffix(old, rest)), rest
			}
		}
		if now := byID[everything[old]]; now != "" && parseName(path.Base(old)).isNumbered() && c.hasLeft(old) {
			return path.Dir(old), now
		}
	}
	return "", ""
}

func (c *comparison) hasLeft(file string) bool {
	_, err := os.Lstat(filepath.Join(c.Top, file))
	return err != nil || slices.ContainsFunc(c.Unlisted, func(folder string) bool { return release.Overlap(folder, file) })
}
