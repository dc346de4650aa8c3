package main

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// schema is the part of JSON Schema 2020-12 that the contract needs.
type schema struct {
	Comment              string             `json:"$comment,omitzero"`
	Dialect              string             `json:"$schema,omitzero"`
	Title                string             `json:"title,omitzero"`
	Description          string             `json:"description,omitzero"`
	Ref                  string             `json:"$ref,omitzero"`
	Type                 string             `json:"type,omitzero"`
	Enum                 []string           `json:"enum,omitzero"`
	AnyOf                []*schema          `json:"anyOf,omitzero"`
	Items                *schema            `json:"items,omitzero"`
	Required             []string           `json:"required,omitzero"`
	Properties           map[string]*schema `json:"properties,omitempty"`
	AdditionalProperties any                `json:"additionalProperties,omitzero"`
	Definitions          map[string]*schema `json:"$defs,omitempty"`
}

// side says who writes a value. The engine refuses fields that it does not know, and a client ignores them.
type side bool

const (
	fromClient side = true
	fromEngine side = false
)

func schemaFiles(a *api) files {
	all := files{
		schemaPath("options"): schemaOf(a.options.shape(), fromClient),
		schemaPath("error"):   schemaOf(a.failure.shape(), fromEngine),
	}
	for _, o := range a.operations {
		all[schemaPath(o.name+".payload")] = schemaOf(o.payload, fromClient)
		all[schemaPath(o.name+".result")] = schemaOf(o.result, fromEngine)
	}
	return all
}

func schemaPath(name string) string { return "docs/schemas/" + name + ".json" }

// schemaOf returns a JSON Schema that stands alone.
func schemaOf(s *shape, writer side) string {
	root := writer.refer(s)
	if s.kind == named {
		root = writer.define(s.definition)
		root.Title = s.definition.name
	}
	root.Comment, root.Dialect, root.Definitions = notice, "https://json-schema.org/draft/2020-12/schema", map[string]*schema{}
	for _, d := range reachable(parts(s)...) {
		root.Definitions[d.name] = writer.define(d)
	}
	encoded, _ := json.Marshal(root, json.Deterministic(true), jsontext.WithIndent("  ")) // only strings and maps
	return string(encoded) + "\n"
}

// parts returns the shapes of an object's fields, or else the shape itself.
func parts(s *shape) []*shape {
	if s.kind != named {
		return []*shape{s}
	}
	var all []*shape
	for _, f := range s.definition.fields {
		all = append(all, f.shape)
	}
	return all
}

func (writer side) define(d *definition) *schema {
	if d.choices != nil {
		return &schema{Description: d.doc, Type: "string", Enum: d.choices}
	}
	object := &schema{Description: d.doc, Type: "object", Properties: map[string]*schema{}}
	if writer == fromClient {
		object.AdditionalProperties = false
	}
	for _, f := range d.fields {
		object.Properties[f.name] = writer.refer(f.shape)
		object.Properties[f.name].Description = f.doc
		if !f.optional {
			object.Required = append(object.Required, f.name)
		}
	}
	return object
}

var jsonTypes = map[kind]string{
	text: "string", boolean: "boolean", integer: "integer", longInteger: "integer", number: "number", list: "array", dictionary: "object",
}

func (writer side) refer(s *shape) *schema {
	value := &schema{Type: jsonTypes[s.kind]}
	switch s.kind {
	case named:
		value.Ref = "#/$defs/" + s.definition.name
	case list:
		value.Items = writer.refer(s.element)
	case dictionary:
		value.AdditionalProperties = writer.refer(s.element)
	}
	if s.nullable {
		return &schema{AnyOf: []*schema{value, {Type: "null"}}}
	}
	return value
}
