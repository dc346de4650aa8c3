package main

import (
	"github.com/spf13/cobra"

	"umwelt/core/cascade/audit"
	"umwelt/core/engine"
	"umwelt/core/report"
)

var _ = register(func(a *app) *cobra.Command {
	var request engine.AuditRequest
	command := &cobra.Command{
		Use:   "audit [PATH...]",
		Short: "Check a whole history: a catalog, or a contract's release tags",
		Long: `Check every release in the catalogs for numbers that are too low, pins that
contradict each other or are missing, broken indexes, and blueprints that cannot
be installed.

With a PATH, check instead that each release tag of that contract's repository
covers its changes. With neither a PATH nor a catalog, check all that umwelt.yaml names.`,
		Example: `  umwelt audit --catalog ./catalog
  umwelt audit api/openapi.yaml --tag-prefix api/`,
		RunE: func(command *cobra.Command, arguments []string) error {
			request.Paths, request.Progress = arguments, progress("auditing")
			if !command.Flags().Changed("tag-prefix") {
				request.TagPrefix = nil
			}
			return run(a, (*engine.Engine).Audit, request, func(result engine.AuditResult) (report.Report, bool) {
				return audit.Report(audit.Outcome{Findings: result.Findings, Checked: result.Checked}), result.Passed
			})
		},
	}
	flags := command.Flags()
	request.TagPrefix = flags.String("tag-prefix", "", "the `text` that release tags have before the version, such as api/")
	addChoice(command, flags, &request.Format, "format", request.Format.Choices(), "override the format recognised from the content")
	addChoice(command, flags, &request.Direction, "direction", request.Direction.Choices(), "how a plain JSON Schema is used")
	addServices(command, &request.Services)
	return command
})
