package bundle

import (
	"cmp"
	"slices"
	"sort"

	"umwelt/core/document"
)

// Pair is two versions of a bundle. It knows which of their parts need no comparing.
type Pair struct {
	Old, New *Bundle
}

// twin is a pair of reference targets, and what is known of it.
type twin struct {
	old, new document.Node
	// A twin that is settled and not different is identical.
	different, settled bool
	// users are the twins that refer to this one, while it is being explored.
	users []*twin
}

// NewPair pairs two bundles. A bundle may be part of several pairs, one after another.
func NewPair(before, after *Bundle) *Pair {
	return &Pair{before, after}
}

// Err returns the first reference, in either bundle, that could not be followed.
func (p *Pair) Err() error { return cmp.Or(p.Old.Err(), p.New.Err()) }

// Identical reports whether a value of the old bundle and one of the new are the
// same data in the same dialect, and so is everything that they refer to. Each
// pair of targets is looked at once, however many calls reach it.
func (p *Pair) Identical(before, after document.Node) bool {
	if !before.Exists() || !p.alike(before, after) {
		return !before.Exists() && !after.Exists()
	}
	if len(p.Old.linksIn(before)) == 0 {
		return true
	}
	start := twin{old: before, new: after}
	var buffer [8]*twin
	explored := append(buffer[:0], &start)
	for i := 0; i < len(explored); i++ {
		t := explored[i]
		whole := p.eachTarget(t, func(oldTarget *target, newTarget document.Node) bool {
			if oldTarget == nil {
				return !newTarget.Exists()
			}
			known := slices.IndexFunc(oldTarget.twins, func(t *twin) bool { return t.new == newTarget })
			if known < 0 {
				fresh := &twin{old: oldTarget.node, new: newTarget, different: !p.alike(oldTarget.node, newTarget)}
				if known, oldTarget.twins = len(oldTarget.twins), append(oldTarget.twins, fresh); !fresh.different {
					explored = append(explored, fresh)
				}
			}
			next := oldTarget.twins[known]
			if !next.different && !next.settled {
				next.users = append(next.users, t)
			}
			return !next.different
		})
		if !whole {
			markDifferent(t)
		}
	}
	for _, t := range explored {
		t.settled, t.users = true, nil
	}
	return !start.different
}

func markDifferent(t *twin) {
	for pending := []*twin{t}; len(pending) > 0; {
		t, pending = pending[len(pending)-1], pending[:len(pending)-1]
		if !t.different {
			t.different = true
			pending = append(pending, t.users...)
		}
	}
}

func (p *Pair) alike(before, after document.Node) bool {
	return before.Same(after) && (!before.Exists() || p.Old.DialectOf(before) == p.New.DialectOf(after))
}

// eachTarget visits what both sides of a twin refer to. It returns false as soon
// as visit does, or if the targets cannot be paired.
func (p *Pair) eachTarget(t *twin, visit func(*target, document.Node) bool) bool {
	newLinks := p.New.linksIn(t.new)
	for i, l := range p.Old.linksIn(t.old) {
		member := t.old.Document().Node(l.order)
		// Members mostly keep their order, and without an $id the same text leads to the same place.
		if i < len(newLinks) && l.target != nil && newLinks[i].target != nil && !p.New.hasIDs && member.Key() == "$ref" &&
			member.Same(t.new.Document().Node(newLinks[i].order)) {
			if !visit(l.target, newLinks[i].target.node) {
				return false
			}
		} else if !p.eachTargetOf(member, counterpart(t.old, t.new, member), visit) {
			return false
		}
	}
	return true
}

func (p *Pair) eachTargetOf(oldLink, newLink document.Node, visit func(*target, document.Node) bool) bool {
	both := func(before, after document.Node) bool {
		if !before.Exists() {
			return visit(nil, after)
		}
		return visit(p.Old.targetAt(before), after)
	}
	switch oldLink.Key() {
	case "$ref":
		return both(p.Old.quietTarget(oldLink), p.New.quietTarget(newLink))
	case "discriminator":
		return slices.EqualFunc(p.Old.Variants(oldLink), p.New.Variants(newLink), func(a, b Variant) bool { return a.Tag == b.Tag && both(a.Schema, b.Schema) })
	}
	return false // a dynamic reference's target depends on the way to it
}

// counterpart returns the value in other that stands where inner does in outer.
func counterpart(outer, other, inner document.Node) document.Node {
	if inner == outer {
		return other
	}
	parent := counterpart(outer, other, inner.Parent())
	if parent.Kind() == document.Array {
		return parent.Item(inner.Index())
	}
	return parent.Get(inner.Key())
}

func (b *Bundle) linksIn(n document.Node) []link {
	if n.Len() == 0 {
		return nil
	}
	links := b.fileOf(n).links
	first := sort.Search(len(links), func(i int) bool { return links[i].order > n.Order() })
	if links = links[first:]; len(links) == 0 || links[0].order >= n.End() {
		return nil
	}
	return links[:sort.Search(len(links), func(i int) bool { return links[i].order >= n.End() })]
}
