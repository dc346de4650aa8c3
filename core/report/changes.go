package report

import (
	"fmt"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/version"
)

// Verdict reports a classification. The baseline may be zero.
func Verdict(verdict change.Verdict, baseline version.Version) Report {
	summary := "no changes"
	if len(verdict.Changes) > 0 {
		var counts [version.Major + 1]int
		for _, c := range verdict.Changes {
			counts[c.Level]++
		}
		var parts []string
		for level := version.Major; level > version.None; level-- {
			if counts[level] > 0 {
				parts = append(parts, fmt.Sprintf("%d %s", counts[level], level))
			}
		}
		summary = Count(len(verdict.Changes), "change") + " (" + strings.Join(parts, ", ") + ")"
		if !baseline.IsZero() {
			summary += fmt.Sprintf("; after %s, the version must be at least %s", baseline, verdict.MinimumVersion)
		}
	}
	return Report{
		Verdict: strings.ToUpper(verdict.Level.String()), Tone: LevelTone(verdict.Level),
		Summary: summary, Sections: Changes(verdict.Changes),
	}
}

// Changes groups changes by rule, so that each reason is given once. The groups
// keep the order of their first changes.
func Changes(changes []change.Change) []Section {
	var sections []Section
	positions := map[string]int{}
	for _, c := range changes {
		position, started := positions[c.Rule]
		if !started {
			position, positions[c.Rule] = len(sections), len(sections)
			sections = append(sections, Section{Title: c.Rule, Notes: []string{c.Reason}})
		}
		sections[position].Entries = append(sections[position].Entries, ChangeEntry(c))
	}
	return sections
}

// ChangeEntry returns the entry of one change.
func ChangeEntry(c change.Change) Entry {
	const longestWitness, mostAffected = 600, 3 // the JSON result has all of both
	entry := Entry{Label: c.Level.String(), Tone: LevelTone(c.Level), ID: c.Rule, Key: c.Key, Message: c.Message, Location: c.Place()}
	detail := func(text string) { entry.Details = append(entry.Details, Detail{Text: text}) }
	if c.Witness != nil {
		detail(strings.TrimSpace("for example "+c.Witness.Context) + ": " + document.Shorten(string(c.Witness.Value), longestWitness))
	}
	if c.Unproven {
		detail("unproven: no value was found that shows the break")
	}
	switch shown := strings.Join(c.Affects[:min(len(c.Affects), mostAffected)], ", "); {
	case c.AffectsMore:
		detail(fmt.Sprintf("affects %s and over %d more", shown, len(c.Affects)-mostAffected))
	case len(c.Affects) > mostAffected:
		detail(fmt.Sprintf("affects %s and %d more", shown, len(c.Affects)-mostAffected))
	case shown != "":
		detail("affects " + shown)
	}
	if c.NeedsAcknowledgement {
		detail("needs an acknowledgement of " + c.Key)
	}
	return entry
}

// Findings returns a section of findings.
func Findings(title string, findings []change.Finding) Section {
	tones := map[change.Severity]Tone{change.SeverityError: Bad, change.SeverityWarning: Caution}
	section := Section{Title: title}
	for _, f := range findings {
		entry := Entry{Label: string(f.Severity), Tone: tones[f.Severity], ID: string(f.Code), Alias: f.CKCode, Message: f.Message, Location: f.Location}
		for _, cause := range f.Causes {
			entry.Details = append(entry.Details, Detail{cause.Message, cause.Location})
		}
		section.Entries = append(section.Entries, entry)
	}
	return section
}

// Failure reports that an operation has no result.
func Failure(failure *change.Error) Report {
	finding := change.Failf(failure.Code, failure.Location, "%s", failure.Cause())
	return Report{Verdict: "ERROR", Tone: Bad, Summary: "it could not run", Sections: []Section{Findings("", []change.Finding{finding})}}
}

// Count returns "1 change" or "2 changes".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
