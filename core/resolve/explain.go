package resolve

import (
	"context"
	"slices"

	"umwelt/core/change"
)

// noMatch explains a demand on a name whose releases have been listed.
func (r *Resolver) noMatch(ctx context.Context, d demand) change.Finding {
	releases, _ := r.published(ctx, d.Name)
	finding := change.Failf(NoMatch, d.declared().Place.Location(), "%s, but %s", d.statement(), r.catalogs.Describe(ctx, d.Name, releases))
	finding.Causes = background(d.by)
	return finding
}

func conflict(earlier *choice, later demand) change.Finding {
	finding := change.Failf(Conflict, later.declared().Place.Location(), "%s, but %s", later.statement(), earlier.statement())
	finding.Causes = background(later.by, earlier.by)
	return finding
}

func (d demand) statement() string {
	if d.by == nil {
		return wanted(d.Dependency) + " is asked for"
	}
	return spoken(d.by.model.ID) + " needs " + wanted(d.Dependency)
}

func (c *choice) statement() string {
	switch _, exact := c.Range.Exact(); {
	case exact:
		return c.demand.statement()
	case c.by == nil:
		return wanted(c.Dependency) + " resolves to " + c.model.ID.Version.String()
	}
	return c.demand.statement() + ", which resolves to " + c.model.ID.Version.String()
}

// background says how the models that a message names came to be involved. It
// gives each step once, and leaves out a model that was asked for by its version.
func background(named ...*choice) []change.Cause {
	var causes []change.Cause
	told := map[*choice]bool{}
	for _, c := range named {
		start := len(causes)
		for ; c != nil && !told[c]; c = c.by {
			told[c] = true
			if _, exact := c.Range.Exact(); !exact || c.by != nil {
				causes = append(causes, change.Cause{Message: c.statement(), Location: c.Place.Location()})
			}
		}
		slices.Reverse(causes[start:])
	}
	return causes
}
