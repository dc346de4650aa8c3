package gate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/git"
	"umwelt/core/source"
	"umwelt/core/version"
)

// Options says what the gate may write.
type Options struct {
	// Apply writes the minimum version, if a version that is too low is the only fault.
	Apply bool
	// Changelog writes the release's section into CHANGELOG.md, if the gate passes.
	Changelog bool
	// Today dates a new section.
	Today time.Time
}

// Check gates one subject. What goes wrong with this subject alone is a finding;
// an error means that the whole run must end.
func Check(ctx context.Context, s Subject, options Options) (Package, error) {
	e, p, err := examine(ctx, s)
	if err == nil && options.Apply && p.onlyTooLow() {
		if failure := apply(ctx, e, p.MinimumVersion); failure != nil {
			p.Add(change.Warnf(NotApplied, p.Location, "nothing was written: %v", failure))
		} else {
			old := e.Declared
			e, p, err = examine(ctx, s)
			p.RaisedFrom = old
		}
	}
	if err != nil {
		return p, err
	}
	s.Conclude(&p)
	// A rebuilt release has no changes to tell, and its section must survive.
	if options.Changelog && p.Passed && !p.Rebuilt() {
		p.Changelog, err = writeChangelog(ctx, e, &p, options.Today)
	}
	return p, err
}

func examine(ctx context.Context, s Subject) (Evidence, Package, error) {
	e, err := s.Examine(ctx)
	if err != nil {
		failure := change.AsError(err)
		code := NotChecked
		switch failure.Code {
		case change.Timeout, change.Cancelled, change.Internal, change.InvalidRequest, catalog.NoCatalog:
			return e, Package{}, err
		case catalog.Unreachable, git.Failed:
			code = Unreachable
		}
		e.Compared = false
		e.Findings = append(e.Findings, change.Failf(code, cmp.Or(failure.Location, e.Place.Location()), "%s", failure.Cause()))
	}
	return e, Judge(e), nil
}

func (p *Package) onlyTooLow() bool {
	return p.Fails(TooLow) && !slices.ContainsFunc(p.Findings, func(f change.Finding) bool {
		return f.Severity == change.SeverityError && f.Code != TooLow
	})
}

// apply writes the minimum version. A prefix such as "v" or "Basic-" stays, and
// a pre-release stays one.
func apply(ctx context.Context, e Evidence, minimum version.Version) error {
	if !e.Place.Exists() || e.Generated {
		return fmt.Errorf("the version does not come from %s", e.File.Name())
	}
	if next := e.Baseline.Next; !next.IsZero() && !minimum.Less(next) {
		return fmt.Errorf("%s belongs to a later line of releases, so these changes do not fit into a maintenance release after %s", minimum, e.Baseline.Version)
	}
	text := e.Place.Text()
	prefix, suffix := text+"-", "" // a bare name stands for 1.0.0
	for i := range text {
		if i > 0 && text[i-1] != '-' && text[:i] != "v" {
			continue
		}
		if v, err := version.Parse(text[i:]); err == nil && v == e.Declared && text[i] != 'v' {
			prefix, suffix = text[:i], strings.TrimLeft(text[i:], "0123456789.")
			break
		}
	}
	data, err := e.File.Files.Read(ctx, e.File.Path)
	if err == nil {
		data, err = document.Rewrite(ctx, data, e.File.Limits, document.Edit{Value: e.Place, Text: prefix + minimum.String() + suffix})
	}
	if err != nil {
		return err
	}
	return e.File.Write(data)
}

// Reparse takes the root that a subject was recognised by, or parses the file if
// that root is used up: a second examination must see what apply has written.
func Reparse(ctx context.Context, file source.Source, parsed *document.Node) (document.Node, error) {
	if root := *parsed; root.Exists() {
		*parsed = document.Node{}
		return root, nil
	}
	doc, err := file.Parse(ctx)
	if err != nil {
		return document.Node{}, err
	}
	return doc.Root(), nil
}

// Unreadable is a subject that could not be opened. It gets its line in the
// report, and the others are still checked.
type Unreadable struct {
	File source.Source
	Err  error
}

// Examine returns the error.
func (u Unreadable) Examine(context.Context) (Evidence, error) {
	return Evidence{Name: u.File.Name(), File: u.File}, u.Err
}

// Conclude has nothing to add.
func (Unreadable) Conclude(*Package) {}
