package gate

import (
	"fmt"

	"umwelt/core/change"
	"umwelt/core/config"
	"umwelt/core/version"
)

// Statement is a waiver or a declared change.
type Statement = config.Statement

// DeclaredRule is the rule of a change that its author has declared.
const DeclaredRule = "declared"

func (e Evidence) declaredChanges() (changes []change.Change) {
	for _, s := range e.DeclaredChanges {
		if s.Since == e.Baseline.Version {
			changes = append(changes, change.Change{
				Key: fmt.Sprintf("Declared:%d", len(changes)+1), Rule: DeclaredRule, Level: s.Level, Message: s.Reason,
				Reason: "The author declared this change, which no diff can see.", New: s.Place.Location(), Behavioural: true,
			})
		}
	}
	return changes
}

// waive lowers the verdict's level by the waivers of this release.
func (p *Package) waive(waivers []Statement) {
	worst := map[string]version.Level{}
	for _, c := range p.Changes {
		worst[c.Key] = max(worst[c.Key], c.Level)
	}
	for _, w := range waivers {
		switch level, matches := worst[w.Key]; {
		case w.Since != p.Baseline:
		case !matches:
			p.Add(change.Failf(StaleWaiver, w.Place.Location(), "the waiver of %s matches no change since %s; remove it, or copy the key from the report", w.Key, w.Since))
		case level <= w.Level:
			p.Add(change.Failf(StaleWaiver, w.Place.Location(), "the waiver of %s is not needed, because the change counts as %s without it; remove it", w.Key, level))
		default:
			worst[w.Key] = w.Level
			p.Waived = append(p.Waived, Accepted{w.Key, w.Level, w.Reason})
		}
	}
	p.Level = version.None
	for _, level := range worst {
		p.Level = max(p.Level, level)
	}
}

// levels returns a function that gives the level at which a change counts.
func (p *Package) levels() func(change.Change) version.Level {
	waived := map[string]version.Level{}
	for _, w := range p.Waived {
		waived[w.Key] = w.Level
	}
	return func(c change.Change) version.Level {
		if level, isWaived := waived[c.Key]; isWaived {
			return min(level, c.Level)
		}
		return c.Level
	}
}

// checkSpent finds the statements that are for another release. While nothing has
// changed since the release that used them, they are only warned about.
func (p *Package) checkSpent(e Evidence) {
	now := "this is a first publication"
	if e.Baseline.Found() {
		now = "the baseline is " + p.Baseline.String()
	}
	check := func(statements []Statement, code change.Code, noun string) {
		for _, s := range statements {
			if s.Since == p.Baseline {
				continue
			}
			finding := change.Failf(code, s.Place.Location(), "this %s is for the release after %s, but %s; remove it", noun, s.Since, now)
			if p.Rebuilt() && s.Since.Less(p.Baseline) {
				finding.Severity = change.SeverityWarning
			}
			p.Add(finding)
		}
	}
	check(e.Waivers, StaleWaiver, "waiver")
	check(e.DeclaredChanges, StaleDeclared, "declared change")
}
