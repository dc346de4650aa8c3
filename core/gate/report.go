package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/report"
)

// Report words the verdicts of one run.
func Report(packages []Package) report.Report {
	var sections []report.Section
	var failed []string
	for i := range packages {
		p := &packages[i]
		if sections = append(sections, p.Sections()...); !p.Passed {
			failed = append(failed, p.Name)
		}
	}
	summary := report.Count(len(packages), "contract") + " checked"
	if len(packages) == 1 {
		summary = packages[0].summary()
	} else if failed != nil {
		summary += "; " + strings.Join(failed, ", ") + " did not pass"
	}
	r := report.Check(failed == nil, summary)
	r.Sections = sections
	return r
}

func (p *Package) summary() string {
	subject := strings.TrimSpace(p.Name + " " + p.Declared.String())
	switch {
	case p.Undecided():
		return subject + " could not be checked"
	case p.Fails(TooLow, Downgrade):
		return subject + " must be at least " + p.MinimumVersion.String()
	case !p.Passed:
		return subject + " cannot be released"
	case slices.ContainsFunc(p.Findings, func(f change.Finding) bool { return f.Code == Unreachable && f.Severity == change.SeverityInfo }):
		return subject + " was not compared, because its baseline is out of reach"
	case p.Declared.Release().Less(p.MinimumVersion):
		return subject + " builds, but a release must be at least " + p.MinimumVersion.String()
	case p.Baseline.IsZero():
		return subject + " is a first publication"
	case p.Rebuilt():
		return subject + " is unchanged since its release"
	}
	return subject + " may follow " + p.Baseline.String()
}

// Sections words one verdict: its facts, its findings and its changes.
func (p *Package) Sections() []report.Section {
	head := report.Section{Title: p.Name + " — VALID", Notes: p.facts()}
	if !p.Passed {
		head.Title = p.Name + " — ERROR"
	}
	findings := func(title string, severity change.Severity) report.Section {
		section := report.Findings(title, slices.DeleteFunc(slices.Clone(p.Findings), func(f change.Finding) bool { return f.Severity != severity }))
		for i := range section.Entries {
			section.Entries[i].Anchor = cmp.Or(section.Entries[i].Location, p.anchor())
		}
		return section
	}
	sections := []report.Section{
		findings("Errors", change.SeverityError), findings("Warnings", change.SeverityWarning), findings("Notes", change.SeverityInfo),
		p.changeSection(), p.behaviouralSection(), acceptedSection("Acknowledged changes", p.Acknowledged), acceptedSection("Waived changes", p.Waived),
	}
	for i := range sections {
		sections[i].Nested = true
	}
	return append([]report.Section{head}, sections...)
}

func (p *Package) facts() []string {
	var facts []string
	if !p.Baseline.IsZero() {
		facts = append(facts, fmt.Sprintf("Published: %s (%s)", p.Baseline, p.BaselineFrom))
	}
	if !p.RaisedFrom.IsZero() {
		facts = append(facts, fmt.Sprintf("Applied: %s → %s", p.RaisedFrom, p.Declared))
	}
	facts = append(facts, fmt.Sprintf("Declared: %s (%s)", cmp.Or(p.Declared.String(), "unknown"), p.Path))
	if !p.MinimumVersion.IsZero() {
		facts = append(facts, fmt.Sprintf("Required: %s bump → minimum version %s", strings.ToUpper(p.Level.String()), p.MinimumVersion))
	}
	if p.Changelog != "" {
		facts = append(facts, "Changelog: "+p.Changelog)
	}
	return facts
}

// anchor is the place in the work tree for what has none of its own, such as a removal.
func (p *Package) anchor() *change.Location {
	return cmp.Or(p.Location, &change.Location{File: p.Path, Line: 1, Column: 1})
}

// changeSection raises an alarm only over the changes that the version does not cover.
func (p *Package) changeSection() report.Section {
	section := report.Section{Title: fmt.Sprintf("Changes (%d)", len(p.Changes))}
	covered, levelOf := p.Declared.Covers(p.Baseline), p.levels()
	explained := map[string]bool{}
	for _, c := range p.Changes {
		entry := report.ChangeEntry(c)
		entry.Tone, entry.Anchor = report.Neutral, cmp.Or(c.New, p.anchor())
		if !explained[c.Rule] {
			explained[c.Rule] = true
			entry.Details = append(entry.Details, report.Detail{Text: c.Reason})
		}
		if levelOf(c) > covered {
			entry.Tone = report.Bad
			entry.Details = append(entry.Details, report.Detail{Text: "key: " + c.Key})
		}
		section.Entries = append(section.Entries, entry)
	}
	return section
}

func (p *Package) behaviouralSection() (section report.Section) {
	for _, c := range p.Changes {
		if c.Behavioural || c.NeedsAcknowledgement {
			section.Rows = append(section.Rows, []string{c.Level.String(), c.Message})
		}
	}
	section.Title = fmt.Sprintf("Behavioural changes (%d)", len(section.Rows))
	return section
}

func acceptedSection(title string, accepted []Accepted) report.Section {
	section := report.Section{Title: fmt.Sprintf("%s (%d)", title, len(accepted))}
	for _, a := range accepted {
		section.Rows = append(section.Rows, []string{a.Level.String(), a.Key, a.Reason})
	}
	return section
}

// BuildLog words the verdicts for a build: one line for each, and its findings.
func BuildLog(packages []Package) (r report.Report) {
	for _, p := range packages {
		line := strings.TrimSpace(p.Name+" "+p.Declared.String()) + ": no baseline"
		if !p.Baseline.IsZero() {
			line = fmt.Sprintf("%s %s: baseline %s (%s), required level %s", p.Name, p.Declared, p.Baseline, p.BaselineFrom, strings.ToUpper(p.Level.String()))
		}
		section := report.Findings("", p.Findings)
		section.Notes = []string{line}
		for _, a := range p.Acknowledged {
			section.Notes = append(section.Notes, "acknowledged "+a.Key+": "+a.Reason)
		}
		r.Sections = append(r.Sections, section)
	}
	return r
}
