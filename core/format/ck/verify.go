package ck

import (
	"context"

	"umwelt/core/document"
)

// verify checks what no single file shows: that the elements fit each other and the dependencies.
func (c *compiler) verify(ctx context.Context) error {
	c.checkRepeats(modelShape, c.model.root)
	for e := range c.model.Elements() {
		if err := ctx.Err(); err != nil {
			return err
		}
		for _, reference := range e.References() {
			c.checkReference(reference)
		}
		c.checkLineage(e)
		switch kind(e.Kind) {
		case kindType:
			c.checkMembers(e)
			c.checkIndexedSecrets(e)
			c.checkImplements(e)
		case kindRecord:
			c.checkMembers(e)
			c.checkRecordKey(e)
		case kindRole:
			c.checkMembers(e)
		case kindAttribute:
			c.checkSecretSupport(e)
		case kindEnum:
			c.checkEnumKeys(e)
		case kindInterface:
			c.checkInterface(e)
		}
	}
	return nil
}

// faultf reports an error at the source of a value of the compiled model.
func (c *compiler) faultf(m message, at document.Node, format string, args ...any) {
	c.failf(m, c.model.origin(at), format, args...)
}

func (c *compiler) where(earlier, later document.Node) string {
	return where(c.model.origin(earlier), c.model.origin(later))
}

func (c *compiler) checkRepeats(s *shape, object document.Node) {
	for key, list := range object.Members() {
		f := s.field(key)
		if f == nil || !f.holdsElements() {
			continue
		}
		for _, pair := range c.model.repeats(f, list) {
			first, second := pair[0], pair[1]
			c.faultf(repeatOf(f.shape.kind), second.node, "duplicate %s '%s': it is already %s", f.shape.label, second.name, c.where(first.node, second.node))
		}
		for item := range list.Items() {
			c.checkRepeats(f.shape, item)
		}
	}
}

func (c *compiler) checkEnumKeys(enum Element) {
	var keys []element
	for value := range enum.node.Get("values").Items() {
		if key := value.Get("key"); key.Exists() {
			keys = append(keys, element{key.Text(), key})
		}
	}
	for _, pair := range repeatsAmong(keys) {
		first, second := pair[0], pair[1]
		c.faultf(repeatedMember, second.node, "duplicate key %s in %s: the value '%s' has it already", second.name, enum, first.node.Parent().Get("name").Text())
	}
}

func (c *compiler) checkReference(r Reference) {
	target, found := c.Find(r)
	own := target.Model == c.model
	switch {
	case target.Model == nil || !found && own && c.source.lacksElements:
		// The cause has been reported, or there is no catalog.
	case !found:
		c.faultf(unknownElement, r.node, "%s has no %s '%s'%s", target.Model.ID, target.shape().label, r.To.ID,
			c.suggest(r.To.ID, func() []string { return target.Model.ids(r.To.Kind) }))
	case !target.Internal():
	case !own:
		c.faultf(foreignInternal, r.node, "%s is internal, so other models cannot refer to it", target)
	case !r.From.Internal() && !r.inInternalMethod:
		c.faultf(inconsistentVisibility, r.node, "inconsistent visibility: the public %s refers to the internal %s; make one as visible as the other", r.From, target)
	}
}

func (m *Model) ids(k string) []string {
	var ids []string
	for e := range m.Elements() {
		if e.Kind == k {
			ids = append(ids, e.ID)
		}
	}
	return ids
}

func (c *compiler) checkLineage(e Element) {
	references := parents(e.node)
	if references == nil {
		return
	}
	switch l := c.lineage(e); {
	case l.circular:
		c.faultf(unusableBase, references[0], "%s inherits from itself", e)
	case l.tooLong:
		c.faultf(unusableBase, references[0], "%s inherits from more than the limit of %d elements", e, MaxLineage-1)
	case len(l.elements) == 1 || kind(e.Kind) == kindInterface:
	case l.elements[1].node.Get("isFinal").IsTrue():
		c.faultf(finalBase, references[0], "%s is final, so nothing can derive from it", l.elements[1])
	case l.elements[1].Model != c.model && !l.elements[1].Internal() && !l.elements[1].Model.derivableByAny(l.elements[1].node):
		c.faultf(closedBase, references[0], "%s has derivable: Model, so other models cannot derive from it", l.elements[1])
	}
}

// checkMembers refuses an attribute or a method that the element has already.
func (c *compiler) checkMembers(e Element) {
	l := c.lineage(e)
	if l.circular {
		return
	}
	itself, bases := l.elements[:1], l.elements[1:]
	for _, assignment := range e.Attributes() {
		definition := byDefinition.key(e.Model, assignment.node)
		if earlier, found := c.member(bases, &byDefinition, definition); found {
			c.faultf(inheritedAttribute, assignment.node, "%s already inherits the attribute %s from %s", e, definition, earlier.Owner)
		} else if earlier, found := c.member(bases, &byName, assignment.Name); found {
			c.faultf(inheritedName, assignment.node, "%s already inherits an attribute named '%s' from %s", e, assignment.Name, earlier.Owner)
		} else if first, found := c.member(itself, &byDefinition, definition); found && first.Name != assignment.Name {
			c.faultf(repeatedMember, assignment.node, "%s already assigns the attribute %s, as '%s'", e, definition, first.Name)
		}
	}
	for _, method := range e.Methods() {
		if earlier, found := c.member(bases, &byMethodID, method.Name); found {
			c.faultf(repeatedMethod, method.node, "%s already inherits the method '%s' from %s, and cannot override it", e, method.Name, earlier.Owner)
		}
	}
}
