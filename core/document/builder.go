package document

import (
	"context"
	"hash/maphash"
	"math/bits"
	"slices"

	"umwelt/core/change"
)

// node is one value. Its descendants follow it directly in Document.nodes.
type node struct {
	hash uint64
	// key is a member's name; an array item has its index in key.start.
	key span
	// text is a scalar's text; a container has the index past its last
	// descendant in text.start, and the number of its children in text.length.
	text span
	// at is a byte offset (JSON) or an index into marks (YAML). A member is at its key.
	at uint32
	// link is the parent's index, shifted left by kindBits, with the Kind below it.
	link uint32
}

type span struct{ start, length uint32 }

const kindBits = 3

func (n *node) kind() Kind { return Kind(n.link & (1<<kindBits - 1)) }

// seed differs in each process, so no file can be crafted to make two hashes collide.
var (
	seed = maphash.MakeSeed()
	salt = [2]uint64{maphash.String(seed, "left"), maphash.String(seed, "right")}
)

// Mix combines two hashes; their order matters.
func Mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^salt[0], b^salt[1])
	return high ^ low
}

// HashText hashes a string. Like all hashes here, it holds only within this process.
func HashText(text string) uint64 { return maphash.String(seed, text) }

// builder turns a parser's events into a Document.
type builder struct {
	ctx     context.Context
	doc     *Document
	limits  Limits
	decoded []byte
	open    []container
	// keyHashes holds the keys of all open objects, the innermost last.
	keyHashes []uint64
	// key and keyAt wait for their value.
	key   span
	keyAt uint32
}

type container struct {
	hash            uint64
	index, children uint32
	object          bool
}

func newBuilder(ctx context.Context, name string, source []byte, limits Limits, values int) *builder {
	return &builder{
		ctx:       ctx,
		doc:       &Document{name: name, source: view(source), nodes: make([]node, 0, min(values, limits.MaxValues))},
		limits:    limits,
		open:      make([]container, 0, 16),
		keyHashes: make([]uint64, 0, 64),
	}
}

func (b *builder) inObject() bool { return len(b.open) > 0 && b.open[len(b.open)-1].object }

// decodedSince returns the span of the text appended to b.decoded from start on.
func (b *builder) decodedSince(start int) span {
	b.doc.decoded = view(b.decoded)
	return span{uint32(len(b.doc.source) + start), uint32(len(b.decoded) - start)}
}

func (b *builder) setKey(key span, at uint32) {
	b.key, b.keyAt = key, at
	b.keyHashes = append(b.keyHashes, HashText(b.doc.text(key)))
}

func (b *builder) scalar(kind Kind, text span, at uint32) error {
	var hash uint64
	switch spelling := b.doc.text(text); kind {
	case String:
		hash = HashText(spelling)
	case Number:
		hash = parseDecimal(spelling).hash()
	case Bool:
		hash = Mix(uint64(Bool), uint64(len(spelling)))
	default:
		hash = Mix(uint64(Null), 0)
	}
	err := b.add(kind, hash, text, at)
	b.fold(hash)
	return err
}

func (b *builder) begin(kind Kind, at uint32) error {
	if err := b.add(kind, 0, span{}, at); err != nil {
		return err
	}
	if len(b.open) == b.limits.MaxDepth {
		return b.tooDeep(b.doc.place(at))
	}
	b.open = append(b.open, container{index: uint32(len(b.doc.nodes) - 1), object: kind == Object})
	return nil
}

func (b *builder) tooDeep(at *change.Location) error {
	return change.Errorf(change.LimitExceeded, at, "the nesting is deeper than the limit of %d levels (limits.maxDepth)", b.limits.MaxDepth)
}

func (b *builder) end() error {
	closed := b.open[len(b.open)-1]
	b.open = b.open[:len(b.open)-1]
	n := &b.doc.nodes[closed.index]
	n.text = span{uint32(len(b.doc.nodes)), closed.children}
	n.hash = Mix(closed.hash, uint64(n.kind()))
	if closed.object {
		outer := len(b.keyHashes) - int(closed.children)
		if hasRepeat(b.keyHashes[outer:]) {
			if err := duplicateKey(Node{b.doc, closed.index}); err != nil {
				return err
			}
		}
		b.keyHashes = b.keyHashes[:outer]
	}
	b.fold(n.hash)
	return nil
}

func (b *builder) add(kind Kind, hash uint64, text span, at uint32) error {
	n := node{hash: hash, text: text, at: at, link: uint32(kind)}
	if len(b.open) > 0 {
		parent := &b.open[len(b.open)-1]
		n.link |= parent.index << kindBits
		if parent.object {
			n.key, n.at = b.key, b.keyAt
		} else {
			n.key.start = parent.children
		}
		parent.children++
	}
	b.doc.nodes = append(b.doc.nodes, n)
	const cancelCheckInterval = 1 << 14
	switch count := len(b.doc.nodes); {
	case count > b.limits.MaxValues:
		return change.Errorf(change.LimitExceeded, b.doc.place(at), "the file has more than the limit of %d values (limits.maxValues)", b.limits.MaxValues)
	case count%cancelCheckInterval == 0:
		return b.ctx.Err()
	}
	return nil
}

// fold adds a finished value to its parent's hash. Members are summed, so that
// their order does not count.
func (b *builder) fold(hash uint64) {
	if len(b.open) == 0 {
		return
	}
	if parent := &b.open[len(b.open)-1]; parent.object {
		parent.hash += Mix(b.keyHashes[len(b.keyHashes)-1], hash)
	} else {
		parent.hash = Mix(parent.hash, hash)
	}
}

// hasRepeat may reorder the hashes.
func hasRepeat(hashes []uint64) bool {
	const fewEnoughForAllPairs = 16
	if len(hashes) > fewEnoughForAllPairs {
		slices.Sort(hashes)
		return len(slices.Compact(hashes)) < len(hashes)
	}
	for i, hash := range hashes {
		if slices.Contains(hashes[:i], hash) {
			return true
		}
	}
	return false
}

func duplicateKey(object Node) error {
	seen := make(map[string]Node, object.Len())
	for key, member := range object.Members() {
		if first, repeated := seen[key]; repeated {
			return member.Errorf(DuplicateKey, "duplicate key %q: it is already on line %d", key, first.Location().Line)
		}
		seen[key] = member
	}
	return nil
}
