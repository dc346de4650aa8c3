package main

import (
	"github.com/spf13/cobra"

	"umwelt/core/engine"
	"umwelt/core/report"
)

var _ = register(func(a *app) *cobra.Command {
	var request engine.PublishRequest
	var localCatalog string
	var retention func() *bool
	command := &cobra.Command{
		Use:   "publish PATH",
		Short: "Gate a CK model and add it to a folder catalog",
		Long: `Gate a CK model, source or compiled, and add it to the first catalog that is a
folder. Other catalogs supply dependencies. Publishing the same content again
changes nothing, and other content under a published version is refused.`,
		Example: `  umwelt publish models/Garden --catalog ./catalog
  umwelt publish models/Garden --catalog https://example.com/ck --to ./checkout`,
		Args: needs(1, 1),
		RunE: func(_ *cobra.Command, arguments []string) error {
			request.Source = sourceOf(arguments[0])
			request.RangeRetention = retention()
			if localCatalog != "" {
				request.To, request.Local = localCatalog, true
			}
			return run(a, (*engine.Engine).Publish, request, func(result engine.PublishResult) (report.Report, bool) {
				if result.Package.Undecided() {
					a.exitCode = exitCouldNotRun
				}
				return presentPublish(result), result.Passed
			})
		},
	}
	flags := command.Flags()
	flags.StringVar(&request.To, "to", "", "the `folder` catalog to write to")
	flags.StringVar(&localCatalog, "to-local", "", "write to this `folder` of local builds instead, with no gate")
	flags.BoolVar(&request.Replace, "replace", false, "with --to-local, overwrite a build of the same version")
	flags.BoolVar(&request.ConfirmBaseModel, "confirm-base-model", false, "confirm that every service that reads the catalog runs the CK v2 engine")
	flags.BoolVar(&request.RequireMigration, "require-migration", false, "refuse a major change that no migration leads to")
	retention = addRangeRetention(command)
	command.MarkFlagsMutuallyExclusive("to", "to-local")
	return command
})

func presentPublish(result engine.PublishResult) report.Report {
	model := result.Package.Name + " " + result.Package.Declared.String()
	r := report.Report{Verdict: "REFUSED", Tone: report.Bad, Summary: model + " was not published", Sections: result.Package.Sections()}
	switch {
	case result.Published:
		r.Verdict, r.Tone, r.Summary = "PUBLISHED", report.Good, model+" is now "+result.File
	case result.Passed:
		r.Verdict, r.Tone, r.Summary = "UNCHANGED", report.Good, model+" is already published with this content"
	}
	return r
}
