package bundle

import (
	"cmp"
	"slices"

	"umwelt/core/document"
)

// Pair is two versions of a bundle. It knows which of their parts need no comparing.
type Pair struct {
	Old, New *Bundle
	twins    map[[2]document.Node]*twin
}

// twin is a pair of reference targets, and what is known of it.
type twin struct {
	old, new document.Node
	// A twin that is settled and not different is identical.
	different, settled bool
	// users are the twins that refer to this one, while it is being explored.
	users []*twin
}

// NewPair pairs two bundles.
func NewPair(before, after *Bundle) *Pair {
	return &Pair{before, after, map[[2]document.Node]*twin{}}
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
	start := &twin{old: before, new: after}
	explored := []*twin{start}
	for i := 0; i < len(explored); i++ {
		t := explored[i]
		whole := p.eachTarget(t, func(targets [2]document.Node) bool {
			next, known := p.twins[targets]
			if !known {
				next = &twin{old: targets[0], new: targets[1], different: !p.alike(targets[0], targets[1])}
				if p.twins[targets] = next; !next.different {
					explored = append(explored, next)
				}
			}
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
func (p *Pair) eachTarget(t *twin, visit func([2]document.Node) bool) bool {
	for _, link := range p.Old.linksIn(t.old) {
		other := counterpart(t.old, t.new, link)
		switch link.Key() {
		case "$ref":
			if !visit([2]document.Node{p.Old.quietTarget(link), p.New.quietTarget(other)}) {
				return false
			}
		case "discriminator":
			if !slices.EqualFunc(p.Old.Variants(link), p.New.Variants(other), func(a, b Variant) bool {
				return a.Tag == b.Tag && visit([2]document.Node{a.Schema, b.Schema})
			}) {
				return false
			}
		default:
			return false // a dynamic reference's target depends on the way to it
		}
	}
	return true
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

func (b *Bundle) linksIn(n document.Node) []document.Node {
	if !n.Exists() {
		return nil
	}
	links := b.byDoc[n.Document()].links
	first, _ := slices.BinarySearchFunc(links, n.Order()+1, func(link document.Node, order int) int { return link.Order() - order })
	links = links[first:]
	count, _ := slices.BinarySearchFunc(links, n, func(link, n document.Node) int {
		if n.Contains(link) {
			return -1
		}
		return 1
	})
	return links[:count]
}
