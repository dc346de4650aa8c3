package compare

import (
	"cmp"
	"slices"
	"strings"

	"umwelt/core/format/edit"
	"umwelt/core/format/schema"
)

// match pairs the alternatives of a union: by tag, by name and by content, and
// then whichever are most alike. A poor match is sound, but words the change badly.
func (u *union) match() {
	tags := [2]map[*alternative]string{u.tags(before), u.tags(after)}
	rest := u.alternatives
	for _, identity := range []func(*alternative) any{
		func(a *alternative) any { return orNil(cmp.Or(tags[before][a], tags[after][a])) },
		func(a *alternative) any { return orNil(u.referredName(a)) },
		func(a *alternative) any { return orNil(a.branch.Node.Hash()) },
		func(a *alternative) any { return orNil(a.branch.Resolved().Node.Hash()) },
		func(a *alternative) any { return orNil(a.branch.Resolved().Node.Get("title").Text()) },
	} {
		rest[before], rest[after] = edit.PairOff(rest[before], rest[after], identity, func(was, is *alternative) {
			was.twin, is.twin, is.sure = is, was, true
		})
	}
	type candidate struct {
		was, is  *alternative
		likeness int
	}
	var candidates []candidate
	u.refill()
	for _, was := range rest[before] {
		for _, is := range rest[after] {
			// Two tags that differ are two kinds of value, unless each is the only one left.
			differ := tags[before][was] != "" && tags[after][is] != "" && len(rest[before])+len(rest[after]) > 2
			if !u.budget.Spend(1) {
				break
			}
			if !differ && was.types&is.types != 0 {
				candidates = append(candidates, candidate{was, is, u.likeness(was.whole, is.whole)})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return b.likeness - a.likeness })
	for _, c := range candidates {
		if c.was.twin == nil && c.is.twin == nil {
			c.was.twin, c.is.twin = c.is, c.was
		}
	}
}

func orNil[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

// referredName returns the name of the shared schema that a branch stands for, or "".
func (u *union) referredName(a *alternative) string {
	if n := a.branch.Resolved().Node; u.isShared(n) {
		return u.log.Name(n)
	}
	return ""
}

// tags returns what tells a side's alternatives apart on the wire: the
// discriminator's mapping, or the properties that have only one value.
func (u *union) tags(s side) map[*alternative]string {
	mapped := map[*schema.Schema]string{}
	if f := u.families[s]; f.isUnion {
		for _, variant := range slices.Backward(f.variants) {
			mapped[f.schemaOf(variant).Resolved()] = variant.Tag
		}
	}
	tags, counts := map[*alternative]string{}, map[string]int{}
	for _, a := range u.alternatives[s] {
		var constants []string
		for _, c := range a.branch.Flat() {
			if c.Kind == schema.Property && looksConstant(c.Schema) {
				if enum := schema.Find(c.Schema.Flat(), schema.InEnum); enum != nil && len(enum.Enum.Values) == 1 {
					constants = append(constants, c.Name+"="+string(schema.AppendJSON(nil, enum.Enum.Values[0])))
				}
			}
		}
		slices.Sort(constants)
		tags[a] = cmp.Or(mapped[a.branch.Resolved()], strings.Join(constants, ","))
		counts[tags[a]]++
	}
	for a, tag := range tags {
		if counts[tag] > 1 {
			delete(tags, a)
		}
	}
	return tags
}

// looksConstant spares reading the many properties that plainly are no tag.
func looksConstant(s *schema.Schema) bool {
	return s.Node.Get("const").Exists() || s.Node.Get("enum").Len() == 1
}

// likeness scores two schemas by their types and by the clauses that they share.
func (u *union) likeness(a, b *schema.Schema) int {
	type trait struct {
		kind schema.Kind
		name string
		hash uint64
	}
	traits := map[trait]int{}
	for i, s := range []*schema.Schema{a, b} {
		u.budget.Spend(len(s.Flat()))
		for _, c := range s.Flat() {
			traits[trait{c.Kind, c.Name, 0}] |= 1 << i
			traits[trait{c.Kind, c.Name, c.Node.Hash()}] |= 1 << i
		}
	}
	shared := 0
	for _, sides := range traits {
		shared += sides / 3
	}
	score := 1000 * shared / max(len(traits), 1)
	if a.Types() == b.Types() {
		score += 500
	}
	return score
}
