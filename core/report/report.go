// Package report turns results into text for people and for their tools.
//
// Every operation's result is first put into one neutral [Report], so that each
// output format is written once. All text in a Report is plain: a writer
// escapes it, and users' text can never become markup or a control sequence.
package report

import (
	"umwelt/core/change"
	"umwelt/core/version"
)

// Report is a result, ready to be written in any output format.
type Report struct {
	// Verdict is one word, such as MAJOR or FAILED, and Summary the rest of the first line.
	Verdict  string
	Tone     Tone
	Summary  string
	Sections []Section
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
	// Notes apply to every entry.
	Notes   []string
	Entries []Entry
	// Rows are the cells of a table.
	Rows [][]string
}

// Entry is one change or finding.
type Entry struct {
	// Label is the level or the severity.
	Label string
	Tone  Tone
	// ID is the rule or the code.
	ID       string
	Message  string
	Location *change.Location
	Details  []Detail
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
