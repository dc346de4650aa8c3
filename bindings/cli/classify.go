package main

import (
	"github.com/spf13/cobra"

	"umwelt/core/engine"
	"umwelt/core/report"
	"umwelt/core/version"
)

var _ = register(func(a *app) *cobra.Command {
	var request engine.ClassifyRequest
	var failOn string
	command := &cobra.Command{
		Use:   "classify OLD NEW",
		Short: "List the changes between two versions of a contract, and the version they require",
		Long: `List the changes between two versions of a contract, worst first, and the lowest
version that may carry them. It reads CK models, OpenAPI, JSON Schema and operation
contracts, in JSON or YAML.

OLD and NEW are each a file, a folder, REV:PATH in git, or a release such as
Basic-2.0.2 in a catalog. The exit code is 0 unless --fail-on is reached.`,
		Example: `  umwelt classify old.yaml new.yaml
  umwelt classify v1.4.0:api/openapi.yaml api/openapi.yaml --fail-on major
  umwelt classify Basic-2.0.0 Basic-2.0.2 --catalog ./catalog --output json`,
		Args: needs(2, 2),
		RunE: func(_ *cobra.Command, arguments []string) error {
			request.Old, request.New = sourceOf(arguments[0]), sourceOf(arguments[1])
			return run(a, (*engine.Engine).Classify, request, func(result engine.ClassifyResult) (report.Report, bool) {
				var threshold version.Level
				holds := threshold.UnmarshalText([]byte(failOn)) != nil || result.Level < threshold
				return report.Verdict(result.Verdict, result.Baseline), holds
			})
		},
	}
	flags := command.Flags()
	addChoice(command, flags, &request.Format, "format", request.Format.Choices(), "override the format recognised from the content")
	addChoice(command, flags, &request.Direction, "direction", request.Direction.Choices(), "what a plain JSON Schema describes (default input)")
	addChoice(command, flags, &failOn, "fail-on", version.None.Choices()[version.Patch:], "exit with 1 from this level up")
	flags.StringVar(&request.Version, "version", "", "the `version` of OLD (default: the one it declares)")
	return command
})
