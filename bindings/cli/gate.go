package main

import (
	"github.com/spf13/cobra"

	"umwelt/core/engine"
	"umwelt/core/gate"
	"umwelt/core/report"
)

var _ = register(func(a *app) *cobra.Command {
	var request engine.GateRequest
	var retention func() *bool
	command := &cobra.Command{
		Use:   "gate [PATH...]",
		Short: "Check that each contract's version covers its changes since the last release",
		Long: `Check that each contract's declared version covers its changes since the last
release. A CK model's releases are in the catalogs. Those of an OpenAPI document,
a JSON Schema or an operation contract are the tags of its git repository.

Without a PATH, every contract in umwelt.yaml is checked. The exit code is 2 if a
catalog, the tags or a contract could not be read.`,
		Example: `  umwelt gate api/openapi.yaml
  umwelt gate schema.json --version 1.4.0 --tag-prefix schema/
  umwelt gate models/* --catalog ./catalog --apply --changelog`,
		RunE: func(command *cobra.Command, arguments []string) error {
			request.Paths, request.Config = arguments, a.options.Config
			if !command.Flags().Changed("tag-prefix") {
				request.TagPrefix = nil
			}
			request.RangeRetention = retention()
			return run(a, (*engine.Engine).Gate, request, func(result engine.GateResult) (report.Report, bool) {
				if result.Undecided {
					a.exitCode = exitCouldNotRun
				}
				if a.output == "msbuild" {
					return gate.BuildLog(result.Packages), result.Passed
				}
				return gate.Report(result.Packages), result.Passed
			})
		},
	}
	flags := command.Flags()
	flags.BoolVar(&request.Apply, "apply", false, "write the minimum version where the declared one is too low")
	flags.BoolVar(&request.Changelog, "changelog", false, "write the release into the CHANGELOG.md beside each contract that passes")
	flags.StringVar(&request.Version, "version", "", "the `version` to check (default: the one that the contract declares)")
	request.TagPrefix = flags.String("tag-prefix", "", "the `text` that release tags have before the version, such as api/")
	addChoice(command, flags, &request.Format, "format", request.Format.Choices(), "override the format recognised from the content")
	addChoice(command, flags, &request.Direction, "direction", request.Direction.Choices(), "how a plain JSON Schema is used")
	flags.StringVar(&request.LocalCatalog, "local-catalog", "", "the `folder` of earlier local builds of CK models")
	flags.StringVar(&request.BaselineCatalog, "baseline-catalog", "", "look CK baselines up in this one `catalog`")
	flags.BoolVar(&request.RequireMigration, "require-migration", false, "fail a major change of a CK model that no migration leads to")
	retention = addRangeRetention(command)
	addChoice(command, flags, &request.Build, "build", request.Build.Choices(), "act as the compile gate of a CK build, with this baseline")
	return command
})
