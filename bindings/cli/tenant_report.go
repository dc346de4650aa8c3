package main

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"umwelt/core/change"
	"umwelt/core/engine"
	"umwelt/core/report"
	"umwelt/core/resolve"
	"umwelt/core/tenant"
)

func presentImport(result engine.TenantImportResult) (report.Report, bool) {
	about := result.Events[0]
	r := report.Report{
		Verdict: strings.ToUpper(string(result.Decision)), Tone: report.Good,
		Summary:  fmt.Sprintf("the tenant holds %s %s, which is %s", about.Model, result.Installed, result.State),
		Sections: []report.Section{eventsSection(result.Events)},
	}
	switch {
	case result.Decision == tenant.Skipped:
		r.Tone = report.Caution
	case result.State == tenant.ResolveFailed:
		r.Tone = report.Bad
	}
	return r, r.Tone != report.Bad
}

// eventsSection leaves out what is meant for a debug log.
func eventsSection(events []tenant.Event) report.Section {
	section := report.Section{Title: "Events"}
	for _, event := range events {
		entry := report.Entry{Label: string(event.Level), ID: string(event.Kind), Message: event.Message}
		if event.Level == tenant.Warning {
			entry.Tone = report.Caution
		}
		if event.Level != tenant.Debug {
			section.Entries = append(section.Entries, entry)
		}
	}
	return section
}

func presentApply(result engine.TenantApplyResult) (report.Report, bool) {
	r, passed := presentPlan(result.Plan, result.Findings)
	if slices.ContainsFunc(result.Findings, func(f change.Finding) bool { return f.Code == resolve.Unmet }) {
		r.Footnote = "A System model that the tenant lacks is installed only if --services names its version."
	}
	return r, passed
}

func presentFixAll(result engine.TenantFixAllResult) (report.Report, bool) {
	return presentPlan(result.Plan, result.Findings)
}

func presentPlan(plan tenant.Plan, findings []change.Finding) (report.Report, bool) {
	passed, models := change.Passed(findings), report.Count(len(plan.Steps), "model")
	r := report.Check(passed, "nothing was changed")
	switch {
	case passed && len(plan.Steps) == 0:
		r.Summary = "there is nothing to install"
	case plan.Applied:
		r.Summary = "installed " + models
	case passed:
		r.Summary = "it would install " + models
	}
	steps := report.Section{Title: "Steps"}
	for _, step := range plan.Steps {
		move := step.To.String()
		if !step.From.IsZero() {
			move = step.From.String() + " → " + move
		}
		if step.Migrations != nil {
			move += ", then " + strings.Join(step.Migrations, ", ")
		}
		steps.Rows = append(steps.Rows, []string{step.Name, move})
	}
	consequences := slices.DeleteFunc(slices.Clone(plan.Events), func(e tenant.Event) bool { return e.Kind == tenant.ModelImported })
	r.Sections = []report.Section{report.Findings("Findings", findings), steps, eventsSection(consequences)}
	return r, passed
}

func presentStatus(result engine.TenantStatusResult) (report.Report, bool) {
	models, migrations := report.Section{Title: "Models"}, pendingSection(result.Models)
	for _, model := range result.Models {
		models.Rows = append(models.Rows, []string{model.Name, model.Version.String(), string(model.State)})
	}
	r := report.Check(result.Passed, "the tenant holds "+report.Count(len(result.Models), "model"))
	r.Sections = []report.Section{report.Findings("Findings", result.Findings), models, migrations}
	return r, result.Passed
}

func pendingSection(models []tenant.InstalledModel) report.Section {
	section := report.Section{Title: "Pending migrations"}
	for _, model := range models {
		for _, m := range model.Migrations {
			section.Rows = append(section.Rows, []string{m.ID, m.FromVersion.String() + " → " + m.ToVersion.String(), m.ScriptPath})
		}
	}
	return section
}

func presentConfirm(result engine.TenantConfirmResult) (report.Report, bool) {
	pending := pendingSection(result.Models)
	summary := "the tenant has " + report.Count(len(pending.Rows), "pending migration")
	return report.Report{Verdict: "CONFIRMED", Tone: report.Good, Summary: summary, Sections: []report.Section{pending}}, true
}

func presentMetrics(result engine.MetricsResult) (report.Report, bool) {
	var counters report.Section
	for _, counter := range result.Counters {
		var labels []string
		for _, label := range slices.Sorted(maps.Keys(counter.Labels)) {
			labels = append(labels, label+"="+counter.Labels[label])
		}
		counters.Rows = append(counters.Rows, []string{counter.Name, strings.Join(labels, ", "), strconv.FormatInt(counter.Value, 10)})
	}
	return report.Report{Verdict: "METRICS", Summary: report.Count(len(result.Counters), "counter"), Sections: []report.Section{counters}}, true
}

func presentMigrate(result engine.TenantMigrateResult) (report.Report, bool) {
	r := report.Report{Verdict: "CONVERTED", Tone: report.Good, Summary: fmt.Sprintf("the store has storage version %d", result.To)}
	switch {
	case result.From == 0:
		r.Verdict = "CREATED"
	case result.From == result.To:
		r.Verdict = "UNCHANGED"
	case result.Backup != "":
		r.Summary += fmt.Sprintf("; version %d is kept in %s", result.From, result.Backup)
	}
	return r, true
}
