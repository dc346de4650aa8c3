// Package release holds what the checks of a release share: the versions that
// git knows, image names and their tags, and the form of an outcome.
//
// Each subpackage checks one promise that a version number makes. What a check
// could not look at makes it undecided, which is never a pass.
package release

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/report"
	"umwelt/core/source"
)

// Undecided is the finding for what a check could not look at.
var Undecided = change.FindingCode("COULD_NOT_CHECK", "A registry, a repository or a file could not be read, so a promise of the release is unchecked.")

// Outcome is what every check of a release returns.
type Outcome struct {
	// Passed is true if no finding is an error.
	Passed bool `json:"passed"`
	// Undecided is true if something could not be checked.
	Undecided bool `json:"undecided,omitzero"`
	// Findings says what is wrong, and what else is worth knowing.
	Findings []change.Finding `json:"findings"`
}

// Conclude sums findings up.
func Conclude(findings []change.Finding) Outcome {
	undecided := slices.ContainsFunc(findings, func(f change.Finding) bool { return f.Code == Undecided })
	return Outcome{Passed: change.Passed(findings), Undecided: undecided, Findings: findings}
}

// Checked is a result that embeds an [Outcome].
type Checked interface{ Summed() Outcome }

// Summed returns the outcome.
func (o Outcome) Summed() Outcome { return o }

// CouldNotCheck turns the failure of one part into a finding, so that the other
// parts still run. It returns the error instead if that ends the whole call.
func CouldNotCheck(ctx context.Context, what string, err error) ([]change.Finding, error) {
	if ctx.Err() != nil || err == nil {
		return nil, ctx.Err()
	}
	failure := change.AsError(err)
	if failure.Code == change.Internal || failure.Code == change.InvalidRequest {
		return nil, err
	}
	return []change.Finding{change.Failf(Undecided, failure.Location, "could not check %s: %s", what, failure.Cause())}, nil
}

// Report words an outcome. The summary says what was looked at.
func (o Outcome) Report(summary string) report.Report {
	r := report.Check(o.Passed, summary)
	if o.Undecided {
		r.Verdict = "COULD NOT CHECK"
	}
	r.Sections = []report.Section{report.Findings("", o.Findings)}
	return r
}

// ReadText reads a text file as UTF-8 with plain line ends, however it was saved.
func ReadText(ctx context.Context, file source.Source) (string, error) {
	data, err := file.Files.Read(ctx, file.Path)
	if err != nil {
		return "", err
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil || strings.Contains(text, "\x00") {
		return "", change.Errorf(document.SyntaxError, TopOf(file.Name()), "this is neither UTF-8 nor UTF-16 with a byte order mark")
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), nil
}

// TopOf returns the start of a file.
func TopOf(file string) *change.Location { return &change.Location{File: file, Line: 1, Column: 1} }

// Cursor finds the places of ascending offsets in a text, reading it only once.
type Cursor struct {
	text   string
	offset int
	at     change.Location
}

// NewCursor starts at the top of a file.
func NewCursor(file, text string) *Cursor { return &Cursor{text: text, at: *TopOf(file)} }

// At returns the place of an offset that is not before the last one.
func (c *Cursor) At(offset int) *change.Location {
	passed := c.text[c.offset:offset]
	if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
		c.at.Line, c.at.Column = c.at.Line+strings.Count(passed, "\n"), 1
		passed = passed[last+1:]
	}
	c.offset, c.at.Column = offset, c.at.Column+utf8.RuneCountInString(passed)
	return new(c.at)
}

// Some joins the first few names, and counts the rest.
func Some(names []string) string {
	const mostShown = 5
	if len(names) > mostShown {
		return strings.Join(names[:mostShown], ", ") + " and " + report.Count(len(names)-mostShown, "other")
	}
	return strings.Join(names, ", ")
}
