package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"umwelt/core/change"
	"umwelt/core/engine"
	"umwelt/core/release"
	"umwelt/core/report"
	"umwelt/core/version"
)

func releaseCheck(a *app) *cobra.Command {
	var request engine.ReleaseCheckRequest
	command := &cobra.Command{
		Use:   "check [VERSION]",
		Short: "Run every check of a release, and print the next version and the upgrade steps",
		Long: `Run the gate on every contract in umwelt.yaml, and every check that its release
section describes. Print the one next version that they require, the image tags
and the steps of the upgrade.

Without a VERSION, the commit's tag counts, or else the version of the lockstep files
or the OpenAPI contracts.`,
		Example: `  umwelt release check v1.4.2
  umwelt release check --base origin/main --output github`,
		Args: needs(0, 1),
		RunE: func(_ *cobra.Command, arguments []string) error {
			request.Version, request.Environment = first(arguments), shellVariables()
			return runCheck(a, (*engine.Engine).ReleaseCheck, request, releaseReport)
		},
	}
	command.Flags().StringVar(&request.Base, "base", "", "a git `revision` to compare the migrations with too")
	addPush(command, &request.Push)
	addTagPrefix(command, &request.Product)
	return command
}

func releaseReport(result engine.ReleaseCheckResult) report.Report {
	r := result.Report(releaseSummary(result))
	// Each finding is shown with its part. Those that are left have none.
	var parts []report.Section
	shown := map[string]bool{}
	note := func(findings []change.Finding) {
		for _, f := range findings {
			shown[f.Message] = true
		}
	}
	for i := range result.Packages {
		parts = append(parts, result.Packages[i].Sections()...)
		note(result.Packages[i].Findings)
	}
	for _, part := range slices.Concat(partOf("Lockstep", result.Lockstep), partOf("Migrations", result.Migrations), partOf("Pins", result.Pins), partOf("Released tags", result.Immutable)) {
		parts = append(parts, part.section)
		note(part.findings)
	}
	others := slices.DeleteFunc(slices.Clone(result.Findings), func(f change.Finding) bool { return shown[f.Message] })
	upgrade := release.UpgradeSection(fmt.Sprintf("Upgrade from %s to %s", release.ExactTag(result.Baseline), release.ExactTag(result.Version)), result.Upgrade)
	r.Sections = slices.Concat([]report.Section{report.Findings("", others)}, parts, []report.Section{tagsSection(*result.Tags), upgrade})
	return r
}

func releaseSummary(result engine.ReleaseCheckResult) string {
	summary := release.ExactTag(result.Version)
	switch {
	case result.Baseline.IsZero():
		return summary + " is the first release"
	case result.Baseline == result.Version.Release():
		summary += " has been released"
	default:
		summary += " follows " + release.ExactTag(result.Baseline)
	}
	if result.MinimumVersion.IsZero() || result.MinimumVersion == result.Baseline {
		return summary
	}
	if summary += "; the next version must be at least " + release.ExactTag(result.MinimumVersion); result.Level > version.None {
		summary += ", for a " + result.Level.String() + " change"
	}
	return summary
}

type releasePart struct {
	section  report.Section
	findings []change.Finding
}

// partOf words one part of a check, if it ran.
func partOf[Result interface {
	release.Checked
	Report() report.Report
}](title string, result *Result) []releasePart {
	if result == nil {
		return nil
	}
	own := (*result).Report()
	section := own.Sections[0]
	section.Title, section.Notes = title+" — "+own.Verdict, []string{own.Summary}
	return []releasePart{{section, (*result).Summed().Findings}}
}
