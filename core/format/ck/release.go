package ck

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/version"
)

// Acknowledgement is a publisher's confirmation of one change.
type Acknowledgement struct {
	// Change is the key of the change.
	Change, Reason string
	// Place is the entry in the manifest, or in the compiled file.
	Place document.Node
}

// Acknowledgements lists the changes that the model confirms.
func (m *Model) Acknowledgements() []Acknowledgement { return readAcknowledgements(m.root, m.origin) }

// MalformedAcknowledgements has a finding for each entry that the compiler would
// refuse. Only a model that was loaded from a compiled file can have any.
func (m *Model) MalformedAcknowledgements() []change.Finding {
	var found findings
	checkAcknowledgements(m.Acknowledgements(), &found)
	return found
}

func readAcknowledgements(root document.Node, origin func(document.Node) document.Node) []Acknowledgement {
	var all []Acknowledgement
	for entry := range root.Get("compatibility").Get("acknowledge").Items() {
		all = append(all, Acknowledgement{entry.Get("change").Text(), entry.Get("reason").Text(), origin(entry)})
	}
	return all
}

func checkAcknowledgements(all []Acknowledgement, found *findings) {
	first := map[string]document.Node{}
	for _, entry := range all {
		switch {
		case strings.TrimSpace(entry.Change) == "":
			found.failf(badAcknowledgement, entry.Place, "this acknowledgement has no change; copy its key from the gate's message")
		case strings.TrimSpace(entry.Reason) == "":
			found.failf(badAcknowledgement, entry.Place, "this acknowledgement has no reason")
		case strings.ContainsAny(entry.Change+entry.Reason, "\r\n"):
			found.failf(badAcknowledgement, entry.Place, "an acknowledgement's change and reason must each be one line; fold a long reason with >-")
		case strings.ContainsAny(entry.Change, "*?"):
			found.failf(badAcknowledgement, entry.Place, "an acknowledgement names one change by its exact key, with no wildcard")
		case first[entry.Change].Exists():
			found.failf(badAcknowledgement, entry.Place, "this change is already acknowledged %s", where(first[entry.Change], entry.Place))
		default:
			first[entry.Change] = entry.Place
		}
	}
}

// MigrationTargets lists the versions that the model has a migration script for.
func (m *Model) MigrationTargets() []version.Version {
	return migrationTargets(m.root.Get("migrations").Get("meta"))
}

func migrationTargets(meta document.Node) []version.Version {
	var targets []version.Version
	for entry := range meta.Get("migrations").Items() {
		if target, err := version.ParseRelease(entry.Get("toVersion").Text()); err == nil {
			targets = append(targets, target)
		}
	}
	return targets
}

// Description returns the model's own description.
func (m *Model) Description() string { return m.root.Get("description").Text() }

// Tree returns the folder of a catalog that the model belongs in. Older engines read only ck-models/v2.
func (m *Model) Tree() string {
	if m.Language == 2 || m.RangeRetaining() || !m.MinEngineVersion.IsZero() {
		return "ck-models/v3"
	}
	return "ck-models/v2"
}

// JSONName returns the name of the model's file in a catalog.
func (m *Model) JSONName() string {
	return "ck-" + strings.ToLower(m.ID.Name) + "-" + m.ID.Version.String() + ".json"
}

// YAMLName returns the name of the file that a build writes [Model.YAML] to.
func (m *Model) YAMLName() string {
	name := "ck-" + strings.ToLower(m.ID.Name)
	if major := m.ID.Version.Major(); major > 1 {
		name += "-" + strconv.FormatUint(major, 10)
	}
	return name + ".yaml"
}

// SameContent reports whether publishing m over other would change nothing.
// These may differ: the order of definitions and of dependencies, defaults that
// are spelled out, retired keys, minEngineVersion and the acknowledgements.
func (m *Model) SameContent(ctx context.Context, other *Model) (bool, error) {
	mine, err := m.essence(ctx)
	if err != nil {
		return false, err
	}
	theirs, err := other.essence(ctx)
	return err == nil && mine.Same(theirs), err
}

func (m *Model) essence(ctx context.Context) (document.Node, error) {
	w := writer{essential: true, spell: func(f *field, object, value document.Node) (string, bool) {
		text, written := m.spell(f, object, value)
		implied := m.scalar(f, document.Node{}, false)
		if f.key == "ownership" && object.Get("valueType").Exists() {
			implied = impliedOwnership(object)
		}
		return text, written && (f.list || text != implied)
	}}
	header := m.Header
	header.Pins, header.Ranges = SortedByName(m.Pins), SortedByName(m.Ranges)
	w.model(&Model{Header: header, usedSurface: m.usedSurface}, m.content())
	doc, err := document.Parse(ctx, m.JSONName(), w.out, generous)
	if err != nil {
		return document.Node{}, err
	}
	return doc.Root(), nil
}

// SortedByName returns a copy of the dependencies in the order in which the compiler takes them.
func SortedByName(dependencies []Dependency) []Dependency {
	return slices.SortedStableFunc(slices.Values(dependencies), func(a, b Dependency) int { return strings.Compare(a.Name, b.Name) })
}
