package variables

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"umwelt/core/change"
	"umwelt/core/release"
	"umwelt/core/release/compose"
	"umwelt/core/version"
)

// ChangesTo lists the changes to a newer set, by name. A default that is the
// product's own version, baseline, may move on to a later one. It may be zero.
func (s Set) ChangesTo(newer Set, baseline version.Version) (changes []change.Change) {
	names := map[string]*use{}
	for _, uses := range []map[string]*use{s.composed, s.listed, newer.composed, newer.listed} {
		maps.Copy(names, uses)
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		p := pair{name, s.variable(name), newer.variable(name), baseline}
		if c, changed := p.compare(); changed {
			changes = append(changes, c)
		}
	}
	return changes
}

// variable holds both kinds of use. Either may be nil.
type variable struct{ composed, listed *use }

func (s Set) variable(name string) variable { return variable{s.composed[name], s.listed[name]} }

// main is the use that decides: Compose enforces what an example only describes.
// Where Compose merely hands the variable on, the example says whether it is needed.
func (v variable) main() *use {
	c, l := v.composed, v.listed
	if c == nil || l == nil || l.need <= c.need || c.interpolated && (!l.insisted || c.need != optional || c.only() != "") {
		return cmp.Or(c, l)
	}
	return &use{need: l.need, defaults: c.defaults, place: l.place}
}

type pair struct {
	name          string
	before, after variable
	baseline      version.Version
}

func (p pair) compare() (change.Change, bool) {
	before, after := p.before.main(), p.after.main()
	found := func(rule change.Rule, key, message string) (change.Change, bool) {
		c := rule.Change("Variable:"+p.name+"#"+key, p.name+" "+message)
		if before != nil {
			c.Old = before.place()
		}
		if after != nil {
			c.New = after.place()
		}
		return c, true
	}
	switch {
	case after == nil:
		return found(removed, "Removed", "was removed.")
	case before == nil && after.need == optional:
		return found(optionalAdded, "Added", "was added, and is optional.")
	case before == nil:
		return found(requiredAdded, "Added", "was added, and has no default.")
	case p.before.composed != nil && p.after.composed == nil:
		return found(removed, "Removed", "is no longer read by any Compose file.")
	case after.commented && !before.commented:
		return found(removed, "Removed", "was commented out.")
	case after.need > before.need:
		return found(nowRequired, "Modified:required", "is now required.")
	}
	for _, uses := range [][2]*use{{before, after}, {p.before.listed, p.after.listed}} {
		if before, after = uses[0], uses[1]; p.defaultMoved(before, after) {
			return found(defaultChanged, "Modified:default", "has another default"+p.shown(before, after)+".")
		}
	}
	if before, after = p.before.main(), p.after.main(); after.need < before.need && after.need <= expected {
		return found(nowOptional, "Modified:required", "no longer has to be set.")
	}
	return change.Change{}, false
}

// defaultMoved ignores the defaults of a variable that Compose never left unset.
func (p pair) defaultMoved(before, after *use) bool {
	if before == nil || after == nil || before.need >= mustExist {
		return false
	}
	if before.need == expected && len(before.defaults) == 0 {
		return false
	}
	return !maps.Equal(before.effective(), after.effective()) && !p.followsProduct(before, after)
}

// effective takes no default for an empty one.
func (u *use) effective() map[fallback]bool {
	if len(u.defaults) == 0 {
		return map[fallback]bool{{}: true}
	}
	return u.defaults
}

// followsProduct reports whether a default went from the baseline to a later
// version, alone or as the tag of an image.
func (p pair) followsProduct(before, after *use) bool {
	split := func(u *use) (string, version.Version) {
		text := u.only()
		colon := strings.LastIndexByte(text, ':') + 1
		v, _ := release.ParseExact(text[colon:]) // zero for any other text
		return text[:colon], v
	}
	oldName, from := split(before)
	newName, to := split(after)
	return oldName == newName && !from.IsZero() && from == p.baseline && from.Less(to)
}

// only returns the one default, or "".
func (u *use) only() string {
	for f := range u.defaults {
		if len(u.defaults) == 1 {
			return f.text
		}
	}
	return ""
}

func (p pair) shown(before, after *use) string {
	from, to := before.only(), after.only()
	if compose.MayBeSecret(p.name) || !isHarmless(from) || !isHarmless(to) || from == to {
		return ""
	}
	return fmt.Sprintf(": %s instead of %s", to, from)
}

// isHarmless allows switches, log levels and small quantities, and nothing else.
func isHarmless(value string) bool {
	value = strings.ToLower(value)
	number := strings.TrimRight(value, "smhdkgbi")
	if _, err := strconv.ParseUint(number, 10, 16); err == nil && len(number) <= 5 && len(value)-len(number) <= 3 {
		return true
	}
	return slices.Contains(strings.Fields("true false yes no on off trace debug info warn warning error"), value)
}
