package ck

import (
	"slices"
	"strconv"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
)

// values holds an object's members in the order of its shape's fields.
type values [maxFields]document.Node

// gather reads an object in one pass. A null counts as absent, and so does a
// key that the shape does not list: published files have retired ones.
func (s *shape) gather(object document.Node, into *values) {
	for key, member := range object.Members() {
		if i := s.position(key); i >= 0 && member.Kind() != document.Null {
			into[i] = member
		}
	}
}

// check refuses an object that the diff could misread.
func (m *Model) check(s *shape, object document.Node) error {
	if object.Kind() != document.Object {
		return object.Errorf(change.InvalidDocument, "each %s must be an object, not %s", s.label, object.Kind())
	}
	var members values
	s.gather(object, &members)
	for i := range s.fields {
		f, member := &s.fields[i], members[i]
		var err error
		switch {
		case !member.Exists() && f.needed:
			err = object.Errorf(change.InvalidDocument, "this %s has no %s", s.label, f.key)
		case !member.Exists():
		case f.list:
			err = m.checkList(f, member)
		default:
			err = m.checkValue(f, member)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *Model) checkList(f *field, list document.Node) error {
	if list.Kind() != document.Array {
		return list.Errorf(change.InvalidDocument, "%s must be a list, not %s", f.key, list.Kind())
	}
	for item := range list.Items() {
		if err := m.checkValue(f, item); err != nil {
			return err
		}
	}
	if f.holds == objectValue && !f.custom && f.shape.kind != "" && list.Len() > 1 {
		return m.checkUnique(f.shape, list)
	}
	return nil
}

func (m *Model) checkValue(f *field, value document.Node) error {
	kind := value.Kind()
	switch {
	case f.holds == objectValue:
		return m.check(f.shape, value)
	case f.holds == flagValue && kind != document.Bool:
		return value.Errorf(change.InvalidDocument, "%s must be true or false, not %s", f.key, kind)
	case kind >= document.Array:
		return value.Errorf(change.InvalidDocument, "%s must be a single value, not %s", f.key, kind)
	case f.needed && value.Text() == "":
		return value.Errorf(change.InvalidDocument, "%s is empty", f.key)
	case f.choices != nil && !slices.Contains(f.choices, value.Text()):
		return value.Errorf(change.InvalidDocument, "%s is %q, but must be one of %s", f.key, document.Excerpt(value.Text()), strings.Join(f.choices, ", "))
	case f.holds == integerValue:
		if _, err := strconv.ParseInt(value.Text(), 10, 64); err != nil {
			return value.Errorf(change.InvalidDocument, "%s is %q, but must be a whole number", f.key, document.Excerpt(value.Text()))
		}
	case f.holds == refValue:
		if _, ok := m.parseRef(value.Text()); !ok {
			return value.Errorf(change.InvalidDocument, "%s is %q, but must be a compiled reference such as Basic-2.0.2/Asset-1", f.key, document.Excerpt(value.Text()))
		}
	}
	return nil
}

// checkUnique refuses a repeated element, because the diff would see only one of the two.
func (m *Model) checkUnique(s *shape, list document.Node) error {
	var buffer [32]element
	all := m.appendElements(buffer[:0], s, list, false)
	slices.SortStableFunc(all, func(a, b element) int { return strings.Compare(a.name, b.name) })
	for i := 1; i < len(all); i++ {
		if first, second := all[i-1], all[i]; first.name == second.name {
			return second.node.Errorf(change.InvalidDocument, "duplicate %s '%s': it is already on line %d",
				s.label, second.name, first.node.Location().Line)
		}
	}
	return nil
}
