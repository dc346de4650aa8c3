// Package openapi classifies OpenAPI 2.0 and 3.0 to 3.2, also across versions.
//
// It judges what travels, not how it is written down: operations are paired by
// method and path template, parameters by where they are sent, and security
// schemes by the credentials that they ask for. A callback or a webhook is an
// operation whose request is output and whose responses are input.
package openapi

import (
	"context"
	"slices"
	"strings"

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

// Format is the format of OpenAPI descriptions.
var Format = format.Format{
	Name: format.OpenAPI,
	Recognises: func(root document.Node) bool {
		return root.Get("openapi").Text() != "" || root.Get("swagger").Text() != ""
	},
	Load:  load,
	Rules: func() []change.Rule { return slices.Concat(rules(), compare.Rules(), edit.Rules()) },
}

// description is one OpenAPI document, with the files that it refers to.
type description struct {
	*bundle.Bundle
	swagger   bool
	direction format.Direction
}

func load(ctx context.Context, file source.Source, root document.Node, options format.Options) (format.Contract, error) {
	dialect, err := dialectOf(root)
	if err != nil {
		return nil, err
	}
	for _, key := range []string{"paths", "webhooks", "components"} {
		if section := root.Get(key); section.Kind() > document.Null && section.Kind() != document.Object {
			return nil, section.Errorf(change.InvalidDocument, "%s must be an object, not %s", key, section.Kind())
		}
	}
	b, err := bundle.Load(ctx, file, root, dialect, false, options.Fetch)
	return &description{b, dialect == bundle.Swagger2, options.Direction}, err
}

func dialectOf(root document.Node) (bundle.Dialect, error) {
	declared := root.Get("openapi")
	if !declared.Exists() {
		declared = root.Get("swagger")
	}
	numbers := strings.Split(declared.Text()+".0", ".")
	switch line := numbers[0] + "." + numbers[1]; {
	case !declared.Exists():
		return 0, root.Errorf(change.InvalidDocument, "an OpenAPI description needs the key openapi or swagger")
	case line == "2.0":
		return bundle.Swagger2, nil
	case line == "3.0":
		return bundle.OpenAPI30, nil
	case line != "3.1" && line != "3.2":
		return 0, declared.Errorf(format.Unknown, "OpenAPI %s is not supported; Umwelt reads 2.0 and 3.0 to 3.2", document.Excerpt(declared.Text()))
	}
	if own := root.Get("jsonSchemaDialect"); own.Exists() {
		// Whoever names plain 2020-12 here still means readOnly and discriminator.
		if dialect, err := bundle.ParseDialect(own); err != nil || dialect < bundle.Draft2020 {
			return dialect, err
		}
	}
	return bundle.OpenAPI31, nil
}

func (d *description) VersionPlace() document.Node {
	return d.Follow(d.Root.Get("info")).Get("version")
}

func (d *description) Version() version.Version { return format.VersionAt(d.VersionPlace()) }

// edition is a description as one of the two sides of a diff.
type edition struct {
	*description
	// readers read schemas for each flow: readOnly hides a property from input, and writeOnly from output.
	readers [2]*schema.Reader
	// prefix is the part of the servers' URL that is compared as part of each path.
	prefix  string
	scratch []parameter
}

// diff compares two descriptions.
type diff struct {
	*edit.Log
	old, new *edition
	ctx      context.Context
	schemas  *compare.Comparison
	pending  []func()
	// These say whether the media types, security and servers of two operations mean the same if they are written the same.
	sameDefaults, sameSchemes, sameHost bool
	// serverChanges holds, for two lists of servers, the addresses that only the old and only the new one serves.
	serverChanges map[[2]document.Node][2][]address
}

func (d *description) ChangesTo(ctx context.Context, newer format.Contract) ([]change.Change, error) {
	editionOf := func(d *description, newer bool) *edition {
		return &edition{description: d, readers: [2]*schema.Reader{schema.NewReader(d.Bundle, "readOnly", newer), schema.NewReader(d.Bundle, "writeOnly", newer)}}
	}
	before, after := editionOf(d, false), editionOf(newer.(*description), true)
	log := edit.NewLog(before.Bundle, after.Bundle)
	log.Ignored = []document.Node{before.VersionPlace(), after.VersionPlace()}
	run := &diff{Log: log, ctx: ctx, old: before, new: after, schemas: compare.New(ctx, log), serverChanges: map[[2]document.Node][2][]address{}}
	run.sameSchemes = log.Identical(before.securitySchemes(), after.securitySchemes())
	run.sameDefaults = run.sameAtTop("consumes") && run.sameAtTop("produces")
	if run.operations() == 0 {
		plainOld, plainNew := schema.NewReader(before.Bundle, "", false), schema.NewReader(after.Bundle, "", true)
		run.schemas.AddLibrary(plainOld, plainNew, compare.Flows(d.direction, format.Both), before.namedSchemas(), after.namedSchemas())
	}
	return run.schemas.Changes()
}

func (d *diff) sameAtTop(key string) bool { return d.old.Root.Get(key).Same(d.new.Root.Get(key)) }

func (d *description) namedSchemas() (all []document.Node) {
	for _, section := range []document.Node{d.Root.Get("components").Get("schemas"), d.Root.Get("definitions")} {
		for _, named := range d.Follow(section).Members() {
			all = append(all, named)
		}
	}
	return all
}
