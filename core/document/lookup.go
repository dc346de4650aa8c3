package document

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Containers with more children than this get an index on their first look-up.
const longestScan = 24

type childIndex struct {
	members map[string]Node
	items   []Node
}

func (n Node) childIndex() *childIndex {
	if built, ok := n.doc.children.Load(n.index); ok {
		return built.(*childIndex)
	}
	index := &childIndex{items: slices.Collect(n.Items())}
	if n.Kind() == Object {
		index.members = make(map[string]Node, n.Len())
		maps.Insert(index.members, n.Members())
	}
	n.doc.children.Store(n.index, index)
	return index
}

// Get returns an object's member.
func (n Node) Get(key string) Node {
	if n.Len() > longestScan {
		return n.childIndex().members[key]
	}
	for name, member := range n.Members() {
		if name == key {
			return member
		}
	}
	return Node{}
}

// Item returns an array's item.
func (n Node) Item(position int) Node {
	if n.Kind() != Array || position < 0 || position >= n.Len() {
		return Node{}
	}
	if position > longestScan {
		return n.childIndex().items[position]
	}
	i := n.index + 1
	for range position {
		i = n.doc.past(i)
	}
	return Node{n.doc, i}
}

// At follows a JSON Pointer from the value.
func (n Node) At(pointer string) Node {
	if pointer == "" {
		return n
	}
	if pointer[0] != '/' {
		return Node{}
	}
	for token := range strings.SplitSeq(pointer[1:], "/") {
		if n.Kind() != Array {
			n = n.Get(strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~"))
		} else if position, err := strconv.Atoi(token); err == nil {
			n = n.Item(position)
		} else {
			return Node{}
		}
	}
	return n
}

// Pointer returns the value's JSON Pointer.
func (n Node) Pointer() string { return string(n.appendPointer(make([]byte, 0, 64))) }

func (n Node) appendPointer(pointer []byte) []byte {
	parent := n.Parent()
	if !parent.Exists() {
		return pointer
	}
	pointer = append(parent.appendPointer(pointer), '/')
	if parent.Kind() == Array {
		return strconv.AppendInt(pointer, int64(n.Index()), 10)
	}
	return append(pointer, EscapeToken(n.Key())...)
}

// EscapeToken makes a key fit to be one step of a JSON Pointer.
func EscapeToken(key string) string {
	return strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1")
}

// PairMembers yields the members of two objects by key: first those of after,
// then those that only before has. One that an object lacks is the zero Node.
func PairMembers(before, after Node) iter.Seq2[Node, Node] {
	return func(yield func(Node, Node) bool) {
		// Members mostly keep their order, so the next one is tried before a look-up.
		next, paired := before.index+1, 0
		for key, member := range after.Members() {
			other := Node{before.doc, next}
			if before.Kind() != Object || int(next) == before.End() || other.Key() != key {
				other = before.Get(key)
			}
			if other.Exists() {
				next, paired = uint32(other.End()), paired+1
			}
			if !yield(other, member) {
				return
			}
		}
		for key, member := range before.Members() {
			if paired == before.Len() || !after.Get(key).Exists() && !yield(member, Node{}) {
				return
			}
		}
	}
}
