// Package jsonschema classifies plain JSON Schemas, of drafts 4 to 2020-12.
//
// A schema describes input unless the options say otherwise. A file whose top
// level demands nothing is a library, and each of its definitions is compared.
package jsonschema

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format"
	"umwelt/core/format/bundle"
	"umwelt/core/format/edit"
	"umwelt/core/format/schema"
	"umwelt/core/format/schema/compare"
	"umwelt/core/source"
	"umwelt/core/version"
)

// Format is the format of JSON Schemas.
var Format = format.Format{
	Name:       format.JSONSchema,
	Recognises: recognises,
	Load:       load,
	Rules:      func() []change.Rule { return slices.Concat(compare.Rules(), edit.Rules()) },
}

var (
	// markers are the keywords that show a document to be a schema.
	markers = strings.Fields(`$ref $defs definitions $dynamicRef $recursiveRef enum const allOf anyOf oneOf not if then else
		properties patternProperties additionalProperties unevaluatedProperties propertyNames required minProperties maxProperties
		dependentRequired dependentSchemas items prefixItems additionalItems unevaluatedItems contains minContains maxContains
		minItems maxItems uniqueItems minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength pattern format`)
	// bystanders are the keywords that other documents have too.
	bystanders = strings.Fields(`$schema $id id $anchor $comment title description default examples deprecated readOnly writeOnly
		type dependencies contentEncoding contentMediaType contentSchema`)
	typeNames = strings.Fields("object array string number integer boolean null")
)

func recognises(root document.Node) bool {
	if root.Kind() != document.Object {
		return root.Kind() == document.Bool
	}
	if strings.Contains(root.Get("$schema").Text(), "json-schema.org") || slices.Contains(typeNames, root.Get("type").Text()) {
		return true
	}
	onlyKeywords := true
	for key := range root.Members() {
		if slices.Contains(markers, key) {
			return true
		}
		onlyKeywords = onlyKeywords && slices.Contains(bystanders, key)
	}
	return onlyKeywords
}

type contract struct {
	bundle    *bundle.Bundle
	direction format.Direction
}

func load(ctx context.Context, file source.Source, root document.Node, options format.Options) (format.Contract, error) {
	if root.Kind() != document.Object && root.Kind() != document.Bool {
		return nil, root.Errorf(change.InvalidDocument, "a JSON Schema must be an object or a boolean, not %s", root.Kind())
	}
	b, err := bundle.Load(ctx, file, root, bundle.Undeclared, true, options.Fetch)
	return &contract{b, options.Direction}, err
}

// VersionPlace returns the version keyword. JSON Schema has none, so these are the usual extensions.
func (c *contract) VersionPlace() document.Node {
	for _, key := range []string{"version", "$version", "x-version"} {
		if place := c.bundle.Root.Get(key); place.Text() != "" {
			return place
		}
	}
	return document.Node{}
}

func (c *contract) Version() version.Version { return format.VersionAt(c.VersionPlace()) }

var versionNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bv?\d+(\.\d+)*\b`) })

func (c *contract) ChangesTo(ctx context.Context, newer format.Contract) ([]change.Change, error) {
	other := newer.(*contract)
	log := edit.NewLog(c.bundle, other.bundle)
	log.Ignored = []document.Node{c.VersionPlace(), other.VersionPlace()}
	for _, key := range []string{"$id", "id"} {
		was, is := c.bundle.Root.Get(key), other.bundle.Root.Get(key)
		if !was.Same(is) && versionNumber().ReplaceAllString(was.Text(), "") == versionNumber().ReplaceAllString(is.Text(), "") {
			log.Ignored = append(log.Ignored, is)
		}
	}
	before, after := schema.NewReader(c.bundle, "", false), schema.NewReader(other.bundle, "", true)
	oldRoot, newRoot := before.Schema(c.bundle.Root), after.Schema(other.bundle.Root)
	comparison := compare.New(ctx, log)
	flows := compare.Flows(c.direction, format.Input)
	for _, flow := range flows {
		comparison.Add(compare.Root{Old: oldRoot, New: newRoot, Flow: flow})
	}
	if oldRoot.Unconstrained() && newRoot.Unconstrained() {
		comparison.AddLibrary(before, after, flows, definitions(c.bundle.Root), definitions(other.bundle.Root))
	}
	return comparison.Changes()
}

func definitions(root document.Node) []document.Node {
	var all []document.Node
	for _, key := range []string{"$defs", "definitions"} {
		for _, definition := range root.Get(key).Members() {
			all = append(all, definition)
		}
	}
	return all
}
