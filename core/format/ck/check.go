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
	// The diff would see only one of two elements with the same name.
	if repeated := m.repeats(f, list); repeated != nil {
		first, second := repeated[0][0], repeated[0][1]
		return second.node.Errorf(change.InvalidDocument, "duplicate %s '%s': it is already on line %d",
			f.shape.label, second.name, first.node.Location().Line)
	}
	return nil
}

func (m *Model) checkValue(f *field, value document.Node) error {
	if f.holds == objectValue {
		return m.check(f.shape, value)
	}
	if fault := f.fault(value); fault != "" {
		return value.Errorf(change.InvalidDocument, "%s %s", f.key, fault)
	}
	if f.holds == refValue {
		if _, ok := m.parseRef(value.Text()); !ok {
			return value.Errorf(change.InvalidDocument, "%s %s", f.key, mustBe(value, "a compiled reference such as Basic-2.0.2/Asset-1"))
		}
	}
	return nil
}

// fault says what is wrong with a single value, as the rest of a sentence about its key.
func (f *field) fault(value document.Node) string {
	switch kind := value.Kind(); {
	case f.holds == anyValue:
	case f.holds == flagValue && kind != document.Bool:
		return "must be true or false, not " + kind.String()
	case kind >= document.Array || kind == document.Null:
		return "must be a single value, not " + kind.String()
	case f.needed && value.Text() == "":
		return "is empty"
	case f.choices != nil && !slices.Contains(f.choices, value.Text()):
		return mustBe(value, "one of "+strings.Join(f.choices, ", "))
	case f.holds == integerValue:
		if _, err := strconv.ParseInt(value.Text(), 10, 64); err != nil {
			return mustBe(value, "a whole number")
		}
	}
	return ""
}

func mustBe(value document.Node, expected string) string {
	return "is " + strconv.Quote(document.Excerpt(value.Text())) + ", but must be " + expected
}

// repeats returns each element of a list that has the name of an earlier one, behind the first of that name.
func (m *Model) repeats(f *field, list document.Node) [][2]element {
	switch {
	case list.Len() < 2 || !f.holdsElements() || f.shape == indexShape || f.shape == rangeShape:
		return nil
	case f.shape == interfaceAssociationShape:
		return repeatsAmong(m.interfaceAssociations(list, true, false))
	}
	var buffer [32]element
	return repeatsAmong(m.appendElements(buffer[:0], f.shape, list, false))
}

// repeatsAmong sorts the elements.
func repeatsAmong(all []element) (repeated [][2]element) {
	slices.SortStableFunc(all, func(a, b element) int { return strings.Compare(a.name, b.name) })
	for first, i := 0, 1; i < len(all); i++ {
		if all[i].name == all[first].name {
			repeated = append(repeated, [2]element{all[first], all[i]})
		} else {
			first = i
		}
	}
	return repeated
}
