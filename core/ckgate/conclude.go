package ckgate

import (
	"cmp"
	"slices"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/gate"
	"umwelt/core/resolve"
	"umwelt/core/source"
	"umwelt/core/version"
)

// Conclude checks the migrations, gives the findings octo-ckc's codes, and makes
// a model that passes count as published for its siblings.
func (m *Model) Conclude(p *gate.Package) {
	x := m.last
	if x.options.Build == "" {
		x.checkMigration(p)
	} else {
		x.concludeBuild(p)
	}
	label(p.Findings, x.options.Build)
	if p.Passed && x.compiled != nil && m.run.models > 1 {
		m.run.siblings.Add(x.compiled.ID, source.Text(x.compiled.JSONName(), string(x.compiled.JSON()), x.File.Limits))
		m.run.passed = catalog.Set{&m.run.siblings}
	}
}

func (x *examination) checkMigration(p *gate.Package) {
	if p.Level < version.Major || x.compiled == nil || p.Fails(gate.TooLow, gate.Downgrade) || slices.Contains(x.compiled.MigrationTargets(), p.Declared) {
		return
	}
	finding := change.Warnf(NoMigration, p.Location,
		"the changes are major, but no migration leads to %s; add one with that toVersion to migrations/migration-meta.yaml", p.Declared)
	if x.options.RequireMigration {
		finding.Severity = change.SeverityError
	}
	p.Add(finding)
}

// concludeBuild turns the verdict into the compile gate's: one error for each
// change that is not covered, and none at all in language 1.
func (x *examination) concludeBuild(p *gate.Package) {
	enforced := x.language == 2 || x.old != nil && x.old.Language == 2
	findings := p.Findings
	p.Findings = nil
	for _, f := range findings {
		switch ofVersion := slices.Contains([]change.Code{gate.TooLow, gate.Downgrade, gate.Withdrawn, gate.NeedlessMajor}, f.Code); {
		case ofVersion && !enforced:
		case f.Code == gate.TooLow && len(p.Uncovered()) > 0:
			for _, c := range p.Uncovered() {
				p.Findings = append(p.Findings, change.Failf(gate.TooLow, cmp.Or(c.New, p.Location),
					"%s This %s change (%s) is not covered by %s %s; after %s the version must be at least %s",
					c.Message, c.Level, c.Key, p.Name, p.Declared, p.Baseline, p.MinimumVersion))
			}
		case f.Code == gate.Unreachable && (!enforced || x.options.Build == LocalBuild && x.old == nil):
			f.Severity = change.SeverityInfo
			fallthrough
		default:
			p.Findings = append(p.Findings, f)
		}
	}
	p.Add()
}

func label(findings []change.Finding, build Build) {
	// Each code has its number in the CI gate and in the compile gate.
	numbers := map[change.Code][2]string{
		gate.TooLow: {"100", "200"}, gate.Downgrade: {"101", "201"}, gate.Unreachable: {"102", "202"},
		resolve.NoMatch: {"103", "103"}, NoMigration: {"104", "104"},
		gate.Unacknowledged: {"203", "203"}, gate.StaleAck: {"204", "204"},
		OtherContent: {"205", "205"}, gate.Withdrawn: {"207", "207"}, LostRace: {"208", "208"},
	}
	for i, f := range findings {
		if number, known := numbers[f.Code]; known {
			findings[i].CKCode = "OCTO-CK" + number[min(len(build), 1)]
		}
	}
}
