package document

import (
	"iter"

	"umwelt/core/change"
)

// Kind is the JSON type of a value.
type Kind uint8

// Missing is the kind of the zero Node.
const (
	Missing Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

func (k Kind) String() string {
	return [...]string{"nothing", "null", "a boolean", "a number", "a string", "a list", "an object"}[k]
}

// Node is a value in a document. The zero Node stands for an absent value: it
// has no text and no children, so look-ups chain without checks. Two Nodes are
// == if they are the same place in the same document.
type Node struct {
	doc   *Document
	index uint32
}

func (n Node) raw() *node { return &n.doc.nodes[n.index] }

// Exists reports whether there is a value, even a null one.
func (n Node) Exists() bool { return n.doc != nil }

// Document returns the document that holds the value.
func (n Node) Document() *Document { return n.doc }

// Order returns the value's rank in document order, below [Document.Size].
func (n Node) Order() int { return int(n.index) }

// Kind returns the value's type.
func (n Node) Kind() Kind {
	if n.doc == nil {
		return Missing
	}
	return n.raw().kind()
}

// Text returns a string's value, or the spelling of a number or a boolean.
// It is "" for every other kind.
func (n Node) Text() string {
	if kind := n.Kind(); kind < Bool || kind > String {
		return ""
	}
	return n.doc.text(n.raw().text)
}

// IsTrue reports whether the value is the boolean true.
func (n Node) IsTrue() bool { return n.Kind() == Bool && int(n.raw().text.length) == len("true") }

// IsFalse reports whether the value is the boolean false.
func (n Node) IsFalse() bool { return n.Kind() == Bool && !n.IsTrue() }

// Hash identifies the value's data within this process. It ignores key order,
// quoting and the spelling of numbers. It is 0 for an absent value.
func (n Node) Hash() uint64 {
	if n.doc == nil {
		return 0
	}
	return n.raw().hash
}

// Same reports whether two values hold the same data, in constant time.
func (n Node) Same(other Node) bool { return n.Hash() == other.Hash() }

// Len returns the number of members or items.
func (n Node) Len() int {
	if n.Kind() < Array {
		return 0
	}
	return int(n.raw().text.length)
}

// Parent returns the object or array that holds the value.
func (n Node) Parent() Node {
	if n.index == 0 {
		return Node{}
	}
	return Node{n.doc, n.raw().link >> kindBits}
}

// Key returns the name of an object's member, and "" for any other value.
func (n Node) Key() string {
	if n.doc == nil || n.raw().key.length == 0 {
		return ""
	}
	return n.doc.text(n.raw().key)
}

// Index returns the position of an array's item.
func (n Node) Index() int { return int(n.raw().key.start) }

// past returns the index after the last descendant of the node at index.
func (d *Document) past(index uint32) uint32 {
	if n := &d.nodes[index]; n.kind() >= Array {
		return n.text.start
	}
	return index + 1
}

// End returns the order of the first value after this one and all that is inside it.
func (n Node) End() int { return int(n.doc.past(n.index)) }

// Members yields an object's members in document order, and nothing for other kinds.
func (n Node) Members() iter.Seq2[string, Node] {
	return func(yield func(string, Node) bool) {
		if n.Kind() != Object {
			return
		}
		for i, end := n.index+1, n.raw().text.start; i < end; i = n.doc.past(i) {
			if !yield(n.doc.text(n.doc.nodes[i].key), Node{n.doc, i}) {
				return
			}
		}
	}
}

// Items yields an array's items, and nothing for other kinds.
func (n Node) Items() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if n.Kind() != Array {
			return
		}
		for i, end := n.index+1, n.raw().text.start; i < end; i = n.doc.past(i) {
			if !yield(Node{n.doc, i}) {
				return
			}
		}
	}
}

// Descendants yields the value itself and every value inside it, in document order.
func (n Node) Descendants() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if n.doc == nil {
			return
		}
		for i, end := n.index, n.doc.past(n.index); i < end; i++ {
			if !yield(Node{n.doc, i}) {
				return
			}
		}
	}
}

// Errorf returns an error placed at the value.
func (n Node) Errorf(code change.Code, format string, args ...any) error {
	return change.Errorf(code, n.Location(), format, args...)
}
