package compare

import (
	"iter"
	"slices"

	"umwelt/core/format/schema"
)

// rivalry finds the alternatives of one side that may fit the same value as a
// given one. Most wide unions have a required property with other values in each
// branch, which spares comparing every two.
type rivalry struct {
	property string
	byTag    map[any][]*alternative
	// untagged holds the alternatives without that property, and all every one.
	untagged, all []*alternative
}

func newRivalry(alternatives []*alternative) *rivalry {
	best := &rivalry{untagged: alternatives, all: alternatives}
	isObject := func(a *alternative) bool { return a.types == schema.Object }
	first := slices.IndexFunc(alternatives, isObject)
	if first < 0 || !slices.ContainsFunc(alternatives[first+1:], isObject) {
		return best
	}
	for _, c := range alternatives[first].whole.Flat() {
		if c.Kind != schema.Property || !looksConstant(c.Schema) {
			continue
		}
		r := &rivalry{property: c.Name, byTag: map[any][]*alternative{}, all: alternatives}
		for _, a := range alternatives {
			tags := r.tagsOf(a)
			if tags == nil {
				r.untagged = append(r.untagged, a)
			}
			for _, value := range tags {
				r.byTag[schema.Identity(value)] = append(r.byTag[schema.Identity(value)], a)
			}
		}
		if len(r.byTag) > len(best.byTag) {
			best = r
		}
	}
	return best
}

func (r *rivalry) tagsOf(a *alternative) []schema.Value {
	isRequired := func(c *schema.Clause) bool { return c.Kind == schema.Required && c.Name == r.property }
	if r.byTag == nil || a.types != schema.Object || !slices.ContainsFunc(a.whole.Flat(), isRequired) {
		return nil
	}
	for _, c := range a.whole.Flat() {
		if c.Kind == schema.Property && c.Name == r.property {
			// A tag that may be null tells nothing apart.
			if enum := schema.Find(c.Schema.Flat(), schema.InEnum); enum != nil && enum.On == schema.AnyType {
				return enum.Enum.Values
			}
		}
	}
	return nil
}

// of takes an alternative of either side.
func (r *rivalry) of(a *alternative) iter.Seq[*alternative] {
	groups := [][]*alternative{r.all}
	if tags := r.tagsOf(a); tags != nil {
		groups[0] = r.untagged
		for _, value := range tags {
			groups = append(groups, r.byTag[schema.Identity(value)])
		}
	}
	return func(yield func(*alternative) bool) {
		for _, group := range groups {
			for _, other := range group {
				if other.types&a.types != 0 && !yield(other) {
					return
				}
			}
		}
	}
}

// isContested reports whether a value of an alternative, or of its twin, may fit some other one.
func (u *union) isContested(is *alternative) bool {
	for _, r := range u.rivals {
		for _, a := range []*alternative{is, is.twin} {
			for rival := range r.of(a) {
				if rival != is && rival != is.twin {
					return true
				}
			}
		}
	}
	return false
}

// rivalsAsSchema returns a side's union without the branches that cannot fit a's values.
func (u *union) rivalsAsSchema(s side, a *alternative) *schema.Schema {
	if u.choice[s] == nil || u.choice[s].On != schema.AnyType {
		return u.wholes[s]
	}
	narrowed := *u.choice[s]
	narrowed.Branches = nil
	seen := map[*alternative]bool{}
	for rival := range u.rivals[s].of(a) {
		if !seen[rival] {
			narrowed.Branches, seen[rival] = append(narrowed.Branches, rival.branch), true
		}
		if u.budget.Spend(1); u.refill().Left <= 0 {
			return u.wholes[s]
		}
	}
	return u.with(s, &narrowed)
}
