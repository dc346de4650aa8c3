// Package report turns results into text for people and for their tools.
//
// Every operation's result is first put into one neutral [Report], so that each
// output format is written once. All text in a Report is plain: a writer
// escapes it, and users' text can never become markup or a control sequence.
package report

import (
	"cmp"

	"umwelt/core/change"
	"umwelt/core/version"
)

// Report is a result, ready to be written in any output format.
type Report struct {
	// Title heads the Markdown form. The default is the verdict.
	Title string
	// Verdict is one word, such as MAJOR or FAILED, and Summary the rest of the first line.
	Verdict  string
	Tone     Tone
	Summary  string
	Sections []Section
	// Footnote closes the text and Markdown forms.
	Footnote string
}

// Tone says how alarming something is. Writers map it to a colour or a severity.
type Tone uint8

// The tones.
const (
	Neutral Tone = iota
	Good
	Caution
	Bad
)

// Section is a group of entries, or a table.
type Section struct {
	Title string
	// Nested marks a part of the last section that is not nested.
	Nested bool
	// Notes apply to every entry.
	Notes []string
	// Listed makes the notes a list in Markdown.
	Listed  bool
	Entries []Entry
	// Head lines the entries up. In Markdown they are a table with these columns: their cells, the label and the details.
	Head []string
	// Graph is drawn in Markdown alone.
	Graph []Node
	// Rows are the cells of a table.
	Rows [][]string
}

// Entry is one change or finding.
type Entry struct {
	// Label is the level or the severity.
	Label string
	Tone  Tone
	// ID is the rule or the code.
	ID string
	// Alias is the code that another tool has for the same finding.
	Alias string
	// Key identifies the entry from one run to the next.
	Key      string
	Message  string
	Location *change.Location
	// Anchor is where tools pin the entry, if Location is not in the work tree.
	Anchor  *change.Location
	Details []Detail
	// Cells stand for the message in a section that has a head.
	Cells []string
}

// Detail is a line that supports an entry.
type Detail struct {
	Text     string
	Location *change.Location
}

// LevelTone returns the tone of a level.
func LevelTone(level version.Level) Tone {
	return [...]Tone{version.None: Good, version.Patch: Good, version.Minor: Caution, version.Major: Bad}[level]
}

// Check starts the report of something that passes or fails.
func Check(passed bool, summary string) Report {
	if passed {
		return Report{Verdict: "PASSED", Tone: Good, Summary: summary}
	}
	return Report{Verdict: "FAILED", Tone: Bad, Summary: summary}
}

// Output is a way to write a report.
type Output string

// Choices lists the outputs.
func (Output) Choices() []string { return []string{"text", "markdown", "sarif", "github", "msbuild"} }

// Setting is what writers need to know about where their output goes.
type Setting struct {
	Colour bool
	// Version is Umwelt's.
	Version string
	// FromTop turns a file's name into its path from the top of the checkout, where tools look for it.
	FromTop func(file string) string
}

// Write writes a report in one of the outputs.
func (o Output) Write(r Report, setting Setting) []byte {
	switch o {
	case "markdown":
		return Markdown(r)
	case "sarif":
		return SARIF(r, setting)
	case "github":
		return GitHub(r, setting)
	case "msbuild":
		return MSBuild(r)
	}
	return Text(r, setting.Colour)
}

func (s Section) empty() bool { return len(s.Entries)+len(s.Rows)+len(s.Notes) == 0 }

// text is the message behind the alias.
func (e Entry) text() string {
	if e.Alias == "" {
		return e.Message
	}
	return e.Alias + ": " + e.Message
}

// lines is the message and the details, for a writer that has one field for both.
func (e Entry) lines() []string {
	lines := []string{e.text()}
	for _, detail := range e.Details {
		lines = append(lines, detail.Text)
	}
	return lines
}

func (e Entry) pinned() *change.Location { return cmp.Or(e.Anchor, e.Location) }
