package ck

import (
	"cmp"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
)

// MaxLineage bounds an element together with all that it derives from or extends.
const MaxLineage = 100

// Hierarchy follows references and inheritance across a set of models, one
// version of each. It remembers what it finds, and serves one goroutine.
type Hierarchy struct {
	models   map[string]*Model
	lineages map[document.Node]lineage
	members  map[memberList]map[string][]document.Node
}

// NewHierarchy returns the hierarchy of the models. A reference binds by the model's name alone.
func NewHierarchy(models ...*Model) *Hierarchy {
	h := &Hierarchy{map[string]*Model{}, map[document.Node]lineage{}, map[memberList]map[string][]document.Node{}}
	for _, m := range models {
		h.models[m.ID.Name] = m
	}
	return h
}

// Find returns the element that a reference names.
func (h *Hierarchy) Find(r Reference) (Element, bool) { return h.find(r.Model, r.To) }

func (h *Hierarchy) find(model string, id ElementID) (Element, bool) {
	if m := h.models[model]; m != nil {
		return m.Element(id)
	}
	return Element{}, false
}

// follow finds the element that a value in a model names.
func (h *Hierarchy) follow(from *Model, k kind, reference document.Node) (Element, bool) {
	r := from.ref(reference.Text())
	return h.find(r.model, ElementID{string(k), r.element})
}

type lineage struct {
	elements []Element
	// broken is set if a parent is unknown, circular if the element is its own ancestor.
	broken, circular, tooLong bool
}

// Lineage lists an element and all that it derives from or extends, the nearest first.
func (h *Hierarchy) Lineage(e Element) []Element { return h.lineage(e).elements }

func (h *Hierarchy) lineage(e Element) lineage {
	l, known := h.lineages[e.node]
	if known {
		return l
	}
	l.elements = []Element{e}
	for i := 0; i < len(l.elements); i++ {
		for _, reference := range parents(l.elements[i].node) {
			parent, found := h.follow(l.elements[i].Model, kind(e.Kind), reference)
			switch {
			case !found:
				l.broken = true
			case parent.node == e.node:
				l.circular = true
			case includes(l.elements, parent):
			case len(l.elements) == MaxLineage:
				l.broken, l.tooLong = true, true
			default:
				l.elements = append(l.elements, parent)
			}
		}
	}
	h.lineages[e.node] = l
	return l
}

func includes(elements []Element, e Element) bool {
	return slices.ContainsFunc(elements, func(other Element) bool { return other.node == e.node })
}

// parents returns the references to what an element derives from or extends.
func parents(element document.Node) []document.Node {
	for key, member := range element.Members() {
		if key == "extends" {
			return slices.Collect(member.Items())
		}
		if strings.HasPrefix(key, "derivedFromCk") && member.Text() != "" {
			return []document.Node{member}
		}
	}
	return nil
}

// Member is an attribute assignment or a method.
type Member struct {
	// Owner is the element that declares it.
	Owner Element
	// Name is an assignment's name, or a method's id.
	Name string
	node document.Node
}

// Location returns the place where the member is declared.
func (m Member) Location() *change.Location { return m.Owner.Model.locate(m.node) }

// Attributes lists the assignments that the element itself declares.
func (e Element) Attributes() []Member { return e.members(&byName) }

// Methods lists the methods that the element itself declares.
func (e Element) Methods() []Member { return e.members(&byMethodID) }

func (e Element) members(by *lookup) []Member {
	var all []Member
	for item := range e.node.Get(by.list).Items() {
		all = append(all, Member{e, by.key(e.Model, item), item})
	}
	return all
}

// Attribute returns the nearest assignment, own or inherited, that has a name. It ignores case.
func (h *Hierarchy) Attribute(e Element, name string) (Member, bool) {
	return h.member(h.Lineage(e), &byFoldedName, strings.ToLower(name))
}

// Method returns the nearest method, own or inherited, that has an id.
func (h *Hierarchy) Method(e Element, id string) (Member, bool) {
	return h.member(h.Lineage(e), &byMethodID, id)
}

// lookup is a way to find a member in one of an element's lists.
type lookup struct {
	list string
	key  func(m *Model, member document.Node) string
}

var (
	byName       = lookup{"attributes", func(_ *Model, n document.Node) string { return n.Get("name").Text() }}
	byFoldedName = lookup{"attributes", func(_ *Model, n document.Node) string { return strings.ToLower(n.Get("name").Text()) }}
	byDefinition = lookup{"attributes", func(m *Model, n document.Node) string { return m.qualified(n.Get("id")) }}
	byRole       = lookup{"associations", byDefinition.key}
	byMethodID   = lookup{"methods", func(_ *Model, n document.Node) string { return versioned(n.Get("methodId").Text()) }}
)

type memberList struct {
	owner document.Node
	by    *lookup
}

// member returns the first member with the key that any of the owners declares.
func (h *Hierarchy) member(owners []Element, by *lookup, key string) (Member, bool) {
	for _, owner := range owners {
		if nodes := h.index(owner, by)[key]; nodes != nil && key != "" {
			return Member{owner, cmp.Or(nodes[0].Get("name").Text(), key), nodes[0]}, true
		}
	}
	return Member{}, false
}

func (h *Hierarchy) index(owner Element, by *lookup) map[string][]document.Node {
	index, built := h.members[memberList{owner.node, by}]
	if !built {
		index = map[string][]document.Node{}
		for _, m := range owner.members(by) {
			index[m.Name] = append(index[m.Name], m.node)
		}
		h.members[memberList{owner.node, by}] = index
	}
	return index
}

// qualified spells a reference so that it reads the same in every model: Basic/Asset-1.
func (m *Model) qualified(reference document.Node) string {
	if r := m.ref(reference.Text()); r.model != "" {
		return r.model + "/" + r.element
	}
	return ""
}
