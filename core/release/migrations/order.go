package migrations

import (
	"path"

	"umwelt/core/change"
	"umwelt/core/release"
)

// order knows which numbers are taken.
type order struct {
	// holders has a migration for each key, and files counts the files that have the key.
	holders map[string]name
	files   map[string]int
	// last has the last shipped migration of each series, and lastNamed the last
	// one without a number for each series and extension.
	last, lastNamed map[string]name
}

func newOrder(shipped map[string]string, added []name) order {
	o := order{make(map[string]name, len(shipped)), make(map[string]int, len(shipped)), map[string]name{}, map[string]name{}}
	keepLast := func(names map[string]name, key string, n name) {
		if earlier, known := names[key]; !known || earlier.compare(n) < 0 {
			names[key] = n
		}
	}
	for file := range shipped {
		switch n := parseName(file); {
		case n.hashed:
		case n.number == nil:
			keepLast(o.lastNamed, n.series+path.Ext(file), n)
		default:
			o.files[n.key()]++
			keepLast(o.holders, n.key(), n)
			keepLast(o.last, n.series, n)
		}
	}
	for _, n := range added {
		if n.number != nil {
			o.files[n.key()]++
		}
	}
	return o
}

// checkOrder is called for the new migrations in their order.
func (c *comparison) checkOrder(o order, n name) {
	last, isNumbered := o.last[n.series]
	if n.number == nil && isNumbered {
		if path.Ext(n.path) == path.Ext(last.path) {
			c.findings = append(c.findings, change.Warnf(Remark, release.TopOf(c.file(n.path).Name()), "%s has no number, so its place in the order is unchecked", n.path))
		}
		return
	}
	if n.hashed {
		return
	}
	if n.number == nil {
		last = o.lastNamed[n.series+path.Ext(n.path)]
	} else if holder, taken := o.holders[n.key()]; !taken {
		o.holders[n.key()] = n
	} else if _, shipped := c.shipped[holder.path]; shipped || holder.unit != n.unit {
		c.fail(Repeated, n.path, "%s has the same number as %s; give it the next free one", n.path, holder.path)
		return
	}
	if n.compare(last) < 0 {
		c.fail(OutOfOrder, n.path, "%s sorts before %s, which shipped in %s, so an upgrade would skip it or apply it out of turn; move it to the end", n.path, last.path, c.base.Name)
	}
}
