package migrations

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/git"
	"umwelt/core/release"
	"umwelt/core/source"
	"umwelt/core/work"
)

// comparison holds the id of each file, by its path in the folder.
type comparison struct {
	Folder
	base             git.Tag
	shipped, present map[string]string
	// forked is what the branch started from, if the base has moved on since.
	forked map[string]string
	// former is the folder of the shipped files, if they have been moved.
	former string

	findings []change.Finding
}

func (c *comparison) fail(code change.Code, file, format string, args ...any) {
	c.findings = append(c.findings, change.Failf(code, release.TopOf(c.file(file).Name()), format, args...))
}

func (c comparison) judge(ctx context.Context) (Result, error) {
	if c.shipped == nil {
		if err := c.findShipped(ctx); err != nil {
			return Result{}, err
		}
	}
	var added []name
	for file := range c.present {
		if _, shipped := c.shipped[file]; !shipped && !c.isAsForked(file) {
			added = append(added, parseName(file))
		}
	}
	slices.SortFunc(added, name.compare)
	added, err := c.checkShipped(ctx, added)
	if err == nil {
		err = c.checkAdded(ctx, added)
	}
	result := Result{Outcome: release.Conclude(c.findings), Base: c.base.Name, Shipped: len(c.shipped), movedFrom: c.former}
	for _, n := range added {
		result.Pending = append(result.Pending, path.Join(c.Path, n.path))
	}
	return result, err
}

// isAsForked reports whether the branch has left a file alone, present or absent.
func (c *comparison) isAsForked(file string) bool {
	id, present := c.present[file]
	forkedID, forked := c.forked[file]
	return c.forked != nil && present == forked && id == forkedID
}

// checkShipped returns the added files without those that are shipped ones under a new name.
func (c *comparison) checkShipped(ctx context.Context, added []name) ([]name, error) {
	var missing []string
	for _, file := range slices.Sorted(maps.Keys(c.shipped)) {
		switch id, present := c.present[file]; {
		case id == c.shipped[file] || c.isAsForked(file):
		case !present:
			missing = append(missing, file)
		default:
			before, after, err := work.Both(c.shippedFile(file), c.file(file), func(s source.Source) (content, error) { return contentOf(ctx, s) })
			if err != nil {
				return nil, err
			}
			if before != after {
				c.fail(Edited, file, "%s shipped in %s and has been edited; restore it, and add a new migration", file, c.base.Name)
			}
		}
	}
	if len(missing) == 0 {
		return added, nil
	}
	return c.checkMissing(ctx, missing, added)
}

func (c *comparison) checkMissing(ctx context.Context, missing []string, added []name) ([]name, error) {
	holders, renamed := map[content]string{}, map[string]bool{}
	for _, n := range slices.Backward(added) {
		sum, err := contentOf(ctx, c.file(n.path))
		if err != nil {
			return nil, err
		}
		holders[sum] = n.path
	}
	for _, file := range missing {
		sum, err := contentOf(ctx, c.shippedFile(file))
		if err != nil {
			return nil, err
		}
		if now := holders[sum]; now != "" && !renamed[now] {
			renamed[now] = true
			c.fail(Renamed, now, "%s shipped in %s and has been renamed to %s; restore its name", file, c.base.Name, now)
		} else {
			c.fail(Deleted, file, "%s shipped in %s and has been deleted; restore it", file, c.base.Name)
		}
	}
	return slices.DeleteFunc(added, func(n name) bool { return renamed[n.path] }), nil
}

func (c *comparison) shippedFile(file string) source.Source {
	return c.Repository.Tagged(c.base, path.Join(cmp.Or(c.former, c.Path), file))
}

// content identifies a file's bytes, apart from the line ends that a checkout gives a text.
type content [sha256.Size]byte

func contentOf(ctx context.Context, file source.Source) (content, error) {
	data, err := file.Files.Read(ctx, file.Path)
	if !bytes.Contains(data, []byte{0}) {
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	return sha256.Sum256(data), err
}

func (c *comparison) checkAdded(ctx context.Context, added []name) error {
	if len(added) == 0 {
		return nil
	}
	sections, err := c.downSections(ctx, added)
	if err != nil {
		return err
	}
	o := newOrder(c.shipped, added)
	for i, n := range added {
		if n.isDown(o.files[n.key()] > 1) {
			c.fail(Down, n.path, "%s is a down migration; remove it, because the way back is to restore the backup", n.path)
			continue
		}
		if sections[i] > 0 {
			c.fail(Down, n.path, "%s has a down section; empty it, because the way back is to restore the backup", n.path)
			c.findings[len(c.findings)-1].Location.Line = sections[i]
		}
		c.checkOrder(o, n)
	}
	return nil
}

// downSections returns the line of each file's down section, or 0.
func (c *comparison) downSections(ctx context.Context, added []name) ([]int, error) {
	lines := make([]int, len(added))
	return lines, work.Each(len(added), runtime.GOMAXPROCS(0), func(i int) error {
		if !strings.EqualFold(path.Ext(added[i].path), ".sql") {
			return nil
		}
		data, err := c.Files.Read(ctx, path.Join(c.Path, added[i].path))
		// The marks are ASCII, so dropping NULs is all the decoding that UTF-16 needs.
		lines[i] = downSection(strings.ReplaceAll(string(data), "\x00", ""))
		return cmp.Or(err, ctx.Err())
	})
}
