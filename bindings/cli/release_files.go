package main

import (
	"github.com/spf13/cobra"

	"umwelt/core/engine"
	"umwelt/core/release/lockstep"
	"umwelt/core/release/migrations"
	"umwelt/core/release/pins"
	"umwelt/core/report"
)

func releasePins(a *app) *cobra.Command {
	var request engine.ReleasePinsRequest
	command := &cobra.Command{
		Use:   "pins [FILE...]",
		Short: "Check that Compose files pin exact versions or digests",
		Long: `Check that Compose files pin exact versions or digests, and one version for all
of the product's images. Every image is checked, unless the product's are named.

Files are merged in order, as by "docker compose -f". A folder stands for the
compose.yaml and the override file in it. Variables come from the environment,
and then from the .env beside the first file.`,
		Example: `  umwelt release pins compose.yaml compose.production.yaml
  umwelt release pins deployments/production --image 'acme/*'`,
		RunE: func(_ *cobra.Command, arguments []string) error {
			request.Files, request.Environment = arguments, shellVariables()
			return runCheck(a, (*engine.Engine).ReleasePins, request, pins.Result.Report)
		},
	}
	addImages(command, &request.Images)
	command.Flags().StringArrayVar(&request.EnvFiles, "env-file", nil, "a `file` to read instead of .env; repeatable")
	command.Flags().BoolVar(&request.Merge, "merge", false, "take a second compose.yaml for an override, not for another deployment")
	return command
}

func releaseMigrations(a *app) *cobra.Command {
	var request engine.ReleaseMigrationsRequest
	command := &cobra.Command{
		Use:   "migrations [VERSION] [FOLDER...]",
		Short: "Check that migrations are only added, at the end, and only roll forward",
		Long: `Check the work tree against the last release, or against --base: no shipped
migration is edited, renamed or deleted, no new one sorts before a shipped one or
repeats a number, and none is a down migration. The default folder is migrations.`,
		Example: `  umwelt release migrations
  umwelt release migrations db/migrate --base origin/main`,
		RunE: func(_ *cobra.Command, arguments []string) error {
			request.Version, request.Folders = leadingVersion(arguments, request.Version)
			return runCheck(a, (*engine.Engine).ReleaseMigrations, request, migrations.Result.Report)
		},
	}
	flags := command.Flags()
	flags.StringVar(&request.Base, "base", "", "the git `revision` to compare with (default: the last release)")
	flags.StringVar(&request.Version, "version", "", "the `version` to be released, which picks the release that it follows")
	flags.StringArrayVar(&request.NotMigrations, "not-migration", nil, "a `pattern` for files that are no migrations; repeatable")
	addTagPrefix(command, &request.Product)
	return command
}

func releaseLockstep(a *app) *cobra.Command {
	var request engine.ReleaseLockstepRequest
	command := &cobra.Command{
		Use:   "lockstep [VERSION] [FILE...]",
		Short: "Check that the tag and the listed files carry one version",
		Long: `Check that the tag and the listed files carry one version. OpenAPI documents,
package.json, .csproj, Cargo.toml and their like are known. For any other file,
add # and a JSON Pointer, or a regular expression with one group.

Without a VERSION, the commit's tag counts. Without that, the files must agree.`,
		Example: `  umwelt release lockstep v1.4.2 api/openapi.yaml package.json src/App.csproj
  umwelt release lockstep 'Chart.yaml#/appVersion' 'version.go#Version = "(.+)"'`,
		RunE: func(_ *cobra.Command, arguments []string) error {
			request.Version, request.Files = leadingVersion(arguments, request.Version)
			return runCheck(a, (*engine.Engine).ReleaseLockstep, request, lockstep.Result.Report)
		},
	}
	command.Flags().StringVar(&request.Version, "version", "", "the `version` to be released")
	addTagPrefix(command, &request.Product)
	return command
}

func releaseVariables(a *app) *cobra.Command {
	var request engine.ReleaseVariablesRequest
	command := &cobra.Command{
		Use:   "variables [VERSION] [FILE...]",
		Short: "List the changes to the configuration variables, and the version they require",
		Long: `List the changes to the configuration variables since the last release, from
.env.example or Compose files, and check that VERSION covers them. With --old,
compare one file with another instead. No value that may be a secret is printed.`,
		Example: `  umwelt release variables v1.5.0 .env.example compose.yaml
  umwelt release variables --old v1.4.2:.env.example .env.example`,
		RunE: func(_ *cobra.Command, arguments []string) error {
			if request.Version, request.Files = leadingVersion(arguments, request.Version); request.Old != nil && len(request.Files) == 1 {
				request.New, request.Files = new(sourceOf(request.Files[0])), nil
			}
			return runCheck(a, (*engine.Engine).ReleaseVariables, request, variablesReport)
		},
	}
	flags := command.Flags()
	flags.Func("old", "the `file`, or REV:PATH in git, to compare one FILE with", func(argument string) error {
		request.Old = new(sourceOf(argument))
		return nil
	})
	flags.StringVar(&request.Baseline, "baseline", "", "the `version` of --old")
	flags.StringVar(&request.Version, "version", "", "the `version` to be released")
	addTagPrefix(command, &request.Product)
	return command
}

func variablesReport(result engine.ReleaseVariablesResult) report.Report {
	changes := report.Verdict(result.Verdict, result.Baseline)
	if result.Undecided {
		changes.Summary = "the configuration variables"
	}
	r := result.Report(changes.Summary)
	if result.Passed {
		r.Verdict, r.Tone = changes.Verdict, changes.Tone
	}
	waived := report.Section{Title: "Waived changes"}
	for _, w := range result.Waived {
		waived.Rows = append(waived.Rows, []string{w.Level.String(), w.Key, w.Reason})
	}
	r.Sections = append(append(r.Sections, changes.Sections...), waived)
	return r
}
