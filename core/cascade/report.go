package cascade

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"umwelt/core/change"
	"umwelt/core/gate"
	"umwelt/core/report"
	"umwelt/core/version"
)

func (v Verdict) tone() report.Tone {
	return map[Verdict]report.Tone{Breaks: report.Bad, NeedsRepin: report.Caution, Compatible: report.Good}[v]
}

// Report words a cascade. Candidate is the gate's verdict on the version under test.
func Report(passed bool, candidate gate.Package, outcome Outcome) report.Report {
	r := report.Check(passed, summary(outcome.Dependents))
	if candidate.Declared.IsZero() || !passed && outcome.Dependents == nil {
		r.Summary = "no dependent was judged"
	}
	r.Title = "Construction Kit Cascade Dry Run"
	id := version.ID{Name: candidate.Name, Version: candidate.Declared}
	r.Sections = append([]report.Section{
		{Notes: facts(id, candidate), Listed: true},
		dependentsSection(id, candidate.Location, outcome.Dependents),
		report.Findings("Findings", outcome.Findings),
	}, planSections(outcome.Plan)...)
	if outcome.Dependents != nil {
		r.Footnote = "The dry run checks that what the dependents use still binds. It says nothing of behaviour or of stored data."
	}
	return r
}

func summary(dependents []Dependent) string {
	counts := map[Verdict]int{}
	for _, d := range dependents {
		counts[d.Verdict]++
	}
	return fmt.Sprintf("%d dependent(s): %d Breaks, %d NeedsRepin, %d Compatible, %d NotInRange",
		len(dependents), counts[Breaks], counts[NeedsRepin], counts[Compatible], counts[NotInRange])
}

func facts(id version.ID, p gate.Package) []string {
	facts := []string{"Candidate: " + strings.TrimSuffix(id.String(), "-"), "Baseline: none"}
	if !p.Baseline.IsZero() {
		facts[1] = fmt.Sprintf("Baseline: %s-%s (%s)", p.Name, p.Baseline, p.BaselineFrom)
	}
	if !p.MinimumVersion.IsZero() {
		verdict := "ok"
		if p.Declared.Less(p.MinimumVersion) {
			verdict = "too low"
		}
		facts = append(facts, fmt.Sprintf("Candidate change level: %s (minimum version %s, declared %s: %s)",
			strings.ToUpper(p.Level.String()), p.MinimumVersion, p.Declared, verdict))
	}
	return facts
}

func dependentsSection(candidate version.ID, at *change.Location, dependents []Dependent) report.Section {
	section := report.Section{Head: []string{"Dependent", "Kind", "Verdict", "Reason"}}
	for _, d := range dependents {
		kind := "exact pins"
		if d.RangeRetaining {
			kind = "range-retaining"
		}
		if d.Bump != version.None {
			kind += ", " + strings.ToUpper(d.Bump.String()) + " bump"
		}
		entry := report.Entry{
			Label: string(d.Verdict), Tone: d.Verdict.tone(), ID: string(d.Verdict), Key: d.ID.String(), Anchor: cmp.Or(at, d.Location),
			Message: d.ID.String() + " (" + kind + ")", Cells: []string{d.ID.String(), kind},
		}
		for _, reason := range d.Reasons {
			entry.Details = append(entry.Details, report.Detail{Text: reason})
		}
		section.Entries = append(section.Entries, entry)
	}
	if dependents != nil {
		section.Graph = graph(candidate, dependents)
	}
	return section
}

// graph has an arrow from each model to those that are built on it.
func graph(candidate version.ID, dependents []Dependent) []report.Node {
	positions := map[line]int{}
	for i, d := range dependents {
		positions[lineOf(d.ID)] = i + 1
	}
	nodes := []report.Node{{Label: candidate.String(), Caption: "candidate", Lead: true}}
	for _, d := range dependents {
		node := report.Node{Label: d.ID.String(), Caption: string(d.Verdict), Tone: d.Verdict.tone()}
		for _, need := range d.needs {
			if position, isDependent := positions[need]; isDependent || need.name == candidate.Name {
				node.From = append(node.From, position)
			}
		}
		nodes = append(nodes, node)
	}
	return nodes
}

func planSections(plan Plan) []report.Section {
	models := report.Section{Title: "Plan: publish in this order"}
	for i, step := range plan.Models {
		move := step.From.String() + " → " + step.ID.Version.String()
		if step.From.IsZero() {
			move = step.ID.Version.String()
		}
		models.Rows = append(models.Rows, []string{strconv.Itoa(i + 1), step.ID.Name, move, cmp.Or(step.Edit, "compile and publish")})
	}
	sections := []report.Section{models}
	for _, move := range plan.Blueprints {
		sections = append(sections, move.Section("Plan: the floors of "+move.ID.String()))
	}
	tenants := report.Section{Title: "Plan: live tenants"}
	for i, step := range plan.Tenants {
		tenants.Rows = append(tenants.Rows, []string{strconv.Itoa(i + 1), step})
	}
	return append(sections, tenants)
}
