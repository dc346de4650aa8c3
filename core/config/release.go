package config

import (
	"cmp"
	"slices"
	"strings"

	"umwelt/core/document"
)

// Release is the section that says what a release of the product consists of.
type Release struct {
	// Images names the product's images, and Platforms what each is built for.
	Images, Platforms []string
	// Record is the file of released commits and digests.
	Record string
	// Compose holds the production deployments, each a list of files that are merged.
	Compose  [][]string
	EnvFiles []string
	// Migrations holds folders, and NotMigrations patterns for the other files in them.
	Migrations, NotMigrations []string
	Variables                 []string
	// Statements holds the waivers and the declared changes of the variables.
	Statements Contract
	// Lockstep holds paths, each with an optional "#" and the place of the version after it.
	Lockstep []string
	Upgrade  Upgrade
}

// Upgrade holds the commands of an upgrade's steps.
type Upgrade struct{ Backup, Migrate, Check, Roll, Restore string }

func (r *reader) release(section document.Node) (s Release) {
	if section.Kind() <= document.Null {
		return s
	}
	r.object(section, "images", "platforms", "record", "compose", "envFiles", "migrations", "notMigrations", "variables", "waivers", "changes", "lockstep", "upgrade")
	text := func(n document.Node) string { return r.required(n, n, "some text") }
	s.Images, s.Platforms = r.each(section.Get("images"), text), r.each(section.Get("platforms"), text)
	s.Record, s.EnvFiles = r.path(section.Get("record")), r.each(section.Get("envFiles"), r.path)
	for _, deployment := range oneOrMore(section.Get("compose")) {
		r.required(deployment, cmp.Or(deployment.Item(0), deployment), "a Compose file")
		s.Compose = append(s.Compose, r.each(deployment, r.path))
	}
	s.Migrations, s.NotMigrations = r.each(section.Get("migrations"), r.path), r.each(section.Get("notMigrations"), text)
	s.Variables, s.Lockstep = r.each(section.Get("variables"), r.path), r.each(section.Get("lockstep"), r.pathWithPlace)
	s.Statements.Waivers, s.Statements.Changes = r.statements(section)
	if upgrade := section.Get("upgrade"); upgrade.Exists() {
		r.object(upgrade, "backup", "migrate", "check", "roll", "restore")
		command := func(step string) string { return r.text(upgrade.Get(step)) }
		s.Upgrade = Upgrade{command("backup"), command("migrate"), command("check"), command("roll"), command("restore")}
	}
	return s
}

func (r *reader) pathWithPlace(n document.Node) string {
	path, place, placed := strings.Cut(r.text(n), "#")
	if path = r.below(n, path); placed {
		return path + "#" + place
	}
	return path
}

func (r *reader) each(n document.Node, read func(document.Node) string) (values []string) {
	for _, item := range oneOrMore(n) {
		values = append(values, read(item))
	}
	return values
}

// oneOrMore takes a single value for a list of one.
func oneOrMore(n document.Node) []document.Node {
	if n.Kind() > document.Null && n.Kind() != document.Array {
		return []document.Node{n}
	}
	return slices.Collect(n.Items())
}
