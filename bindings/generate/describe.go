package main

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"umwelt/core/change"
	"umwelt/core/engine"
)

// describe reads the operations' Go types as the JSON encoder does, and their
// doc comments from the source under folder.
func describe(folder string, operations []*engine.Operation) (*api, error) {
	docs, err := readComments(folder)
	if err != nil {
		return nil, err
	}
	d := describer{docs: docs, known: map[reflect.Type]*definition{}}
	a := &api{
		options: d.shape(reflect.TypeFor[engine.Options](), "").definition,
		failure: d.shape(reflect.TypeFor[change.Error](), "").definition,
	}
	asked, answered := []*shape{a.options.shape()}, []*shape{a.failure.shape()}
	for _, o := range operations {
		owner := "engine." + pascal(o.Name)
		payload, result := d.shape(o.Payload, owner+"Request"), d.shape(o.Result, owner+"Result")
		payload.nullable, result.nullable = false, false
		a.operations = append(a.operations, operation{o.Name, o.Summary, payload, result})
		asked, answered = append(asked, payload), append(answered, result)
	}
	for _, definition := range reachable(answered...) {
		definition.answered = true
	}
	a.definitions = reachable(append(asked, answered...)...)
	giveNames(a.definitions)
	return a, errors.Join(d.problems...)
}

type describer struct {
	docs     comments
	known    map[reflect.Type]*definition
	problems []error
}

type enumeration interface{ Choices() []string }

func implements[Interface any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[Interface]())
}

// shape describes a type. The place, as "package.Type.Field", names it if it has no name.
func (d *describer) shape(t reflect.Type, place string) *shape {
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		s := d.shape(t.Elem(), place)
		s.nullable = true
		return s
	case implements[enumeration](t):
		return d.define(t, place).shape()
	case implements[encoding.TextMarshaler](t), implements[encoding.TextAppender](t):
		return &shape{kind: text}
	case kind == reflect.Interface, implements[json.Marshaler](t), implements[json.MarshalerTo](t):
		return &shape{kind: anything}
	}
	switch t.Kind() {
	case reflect.Struct:
		return d.define(t, place).shape()
	case reflect.Map:
		return &shape{kind: dictionary, element: d.shape(t.Elem(), place)}
	case reflect.Slice, reflect.Array:
		if t.Elem() == reflect.TypeFor[byte]() {
			return &shape{kind: text} // in base64
		}
		return &shape{kind: list, element: d.shape(t.Elem(), place)}
	}
	kind, known := scalars[t.Kind()]
	if !known {
		d.problems = append(d.problems, fmt.Errorf("%s: %s has no JSON form", place, t))
	}
	return &shape{kind: kind}
}

var scalars = map[reflect.Kind]kind{
	reflect.String: text, reflect.Bool: boolean, reflect.Float32: number, reflect.Float64: number,
	reflect.Int: integer, reflect.Int8: integer, reflect.Int16: integer, reflect.Int32: integer, reflect.Uint8: integer, reflect.Uint16: integer,
	reflect.Int64: longInteger, reflect.Uint: longInteger, reflect.Uint32: longInteger, reflect.Uint64: longInteger,
}

func (d *describer) define(t reflect.Type, place string) *definition {
	if known := d.known[t]; known != nil {
		return known
	}
	if t.Name() != "" {
		place = t.String()
	}
	defined := &definition{name: place, doc: d.docs.of(place), origin: t}
	d.known[t] = defined
	if values, is := reflect.New(t).Interface().(enumeration); is {
		defined.choices = values.Choices()
	} else {
		defined.fields = d.fields(t, place)
	}
	return defined
}

// fields lists a struct's members, with those of the structs that it embeds.
func (d *describer) fields(t reflect.Type, place string) []field {
	var all []field
	for member := range t.Fields() {
		options := strings.Split(member.Tag.Get("json"), ",")
		name, options := options[0], options[1:]
		switch {
		case name == "-" || !member.IsExported() && !member.Anonymous:
		case member.Anonymous && name == "" || slices.Contains(options, "inline") || slices.Contains(options, "embed"):
			for _, inherited := range d.inlined(member.Type, place+"."+member.Name) {
				if !slices.ContainsFunc(all, func(f field) bool { return f.name == inherited.name }) {
					all = append(all, inherited)
				}
			}
		default:
			own := d.field(member, cmp.Or(name, member.Name), options, place+"."+member.Name)
			all = append(slices.DeleteFunc(all, func(hidden field) bool { return hidden.name == own.name }), own)
		}
	}
	return all
}

func (d *describer) inlined(t reflect.Type, place string) []field {
	if t.Kind() == reflect.Pointer {
		fields := d.inlined(t.Elem(), place)
		for i := range fields {
			fields[i].optional = true
		}
		return fields
	}
	if t.Kind() != reflect.Struct {
		d.problems = append(d.problems, fmt.Errorf("%s: only a struct can be inlined", place))
		return nil
	}
	if t.Name() != "" {
		place = t.String()
	}
	return d.fields(t, place)
}

func (d *describer) field(member reflect.StructField, name string, options []string, place string) field {
	f := field{name: name, doc: d.docs.of(place), shape: d.shape(member.Type, place)}
	if f.doc == "" {
		d.problems = append(d.problems, fmt.Errorf("%s needs a doc comment, because it is part of a payload or a result", place))
	}
	if slices.Contains(options, "string") {
		f.shape.kind = text
	}
	if slices.Contains(options, "omitzero") || slices.Contains(options, "omitempty") {
		f.zeroIfAbsent = !f.shape.nullable && slices.Contains([]kind{boolean, integer, longInteger, number}, f.shape.kind)
		f.optional, f.shape.nullable = true, false
	}
	return f
}
