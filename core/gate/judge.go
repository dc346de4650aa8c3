package gate

import (
	"cmp"
	"fmt"
	"slices"

	"umwelt/core/change"
	"umwelt/core/report"
	"umwelt/core/version"
)

// Judge gives the verdict on the evidence.
func Judge(e Evidence) Package {
	p := Package{
		Name: e.Name, Path: e.File.Name(), Format: e.Format, Declared: e.Declared, Location: e.Place.Location(),
		Baseline: e.Baseline.Version, BaselineFrom: e.Baseline.From,
	}
	p.Add(e.Findings...)
	if slices.Contains(e.Baseline.Withdrawn, e.Declared) {
		p.Add(change.Failf(Withdrawn, p.Location, "%s was withdrawn, and can never be published again; choose a higher version", e.Declared))
	}
	if !e.Compared {
		return p
	}
	p.Verdict = change.Judge(slices.Concat(e.Changes, e.declaredChanges()), version.Version{})
	p.waive(e.Waivers)
	p.checkSpent(e)
	if e.Baseline.Found() {
		p.MinimumVersion = e.Baseline.minimum(p.Level)
		p.checkVersion()
	}
	if e.Acknowledging {
		p.checkAcknowledgements(e.Acknowledgements)
	}
	return p
}

func (p *Package) checkVersion() {
	switch declared := p.Declared.Release(); {
	case declared.Less(p.Baseline):
		p.Add(change.Failf(Downgrade, p.Location, "%s is below the release %s (%s), and a downgrade is not allowed; the version must be at least %s",
			p.Declared, p.Baseline, p.BaselineFrom, p.MinimumVersion))
	case declared.Less(p.MinimumVersion):
		p.Add(change.Failf(TooLow, p.Location, "%s is too low for %s since %s; the version must be at least %s",
			p.Declared, report.Count(p.countAt(p.Level), p.Level.String()+" change"), p.Baseline, p.MinimumVersion))
	case declared.Major() > p.Baseline.Major() && p.Level < version.Major:
		p.Add(change.Notef(NeedlessMajor, p.Location, "valid major bump without structural need: %s would do", p.Baseline.Minimum(max(p.Level, version.Patch))))
	}
}

func (p *Package) countAt(level version.Level) (count int) {
	levelOf := p.levels()
	for _, c := range p.Changes {
		if levelOf(c) == level {
			count++
		}
	}
	return count
}

// Uncovered lists the changes that the declared version is too low for.
func (p *Package) Uncovered() []change.Change {
	covered, levelOf := p.Declared.Covers(p.Baseline), p.levels()
	return slices.DeleteFunc(slices.Clone(p.Changes), func(c change.Change) bool { return levelOf(c) <= covered })
}

func (p *Package) checkAcknowledgements(entries []Acknowledgement) {
	reasons := map[string]string{}
	for _, entry := range entries {
		reasons[entry.Key] = entry.Reason
	}
	needed := map[string]bool{}
	for _, c := range p.Changes {
		if !c.NeedsAcknowledgement {
			continue
		}
		needed[c.Key] = true
		if reason, acknowledged := reasons[c.Key]; acknowledged {
			p.Acknowledged = append(p.Acknowledged, Accepted{c.Key, c.Level, reason})
			continue
		}
		p.Add(change.Failf(Unacknowledged, cmp.Or(c.New, p.Location), "%s This needs an acknowledgement of %s; add to %s: %s", c.Message, c.Key, p.Path,
			fmt.Sprintf(`compatibility: {acknowledge: [{change: %q, reason: "why this is accepted"}]}`, c.Key)))
	}
	for _, entry := range entries {
		if !needed[entry.Key] && !p.Rebuilt() {
			p.Add(change.Failf(StaleAck, entry.Place.Location(), "%s matches no change of this release that needs an acknowledgement; remove the entry", entry.Key))
		}
	}
}
