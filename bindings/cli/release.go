package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"umwelt/core/engine"
	"umwelt/core/release"
	"umwelt/core/release/immutable"
	"umwelt/core/report"
)

var _ = register(func(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "release",
		Short: "Check what a release's version promises: tags, pins, migrations and more",
		Long: `Check what a release's version promises. "check" runs everything from the
release section of umwelt.yaml, and each other command runs alone too.`,
		Example: `  umwelt release check v1.4.2
  umwelt release tags v1.4.2 --image acme/api
  umwelt release migrations --base origin/main`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return fmt.Errorf("name a check: %s check, tags, pins, migrations, variables, lockstep or immutable", command.CommandPath())
		},
	}
	command.AddCommand(releaseCheck(a), releaseTags(a), releasePins(a), releaseMigrations(a), releaseVariables(a), releaseLockstep(a), releaseImmutable(a))
	return command
})

// runCheck is [run] for a check that may be undecided.
func runCheck[Request any, Result release.Checked](
	a *app, operation func(*engine.Engine, context.Context, Request) (Result, error), request Request, present func(Result) report.Report,
) error {
	return run(a, operation, request, func(result Result) (report.Report, bool) {
		if result.Summed().Undecided {
			a.exitCode = exitCouldNotRun
		}
		return present(result), result.Summed().Passed
	})
}

func addTagPrefix(command *cobra.Command, product *engine.Product) {
	command.Flags().Func("tag-prefix", "the `text` that release tags have before the version, such as api/", func(prefix string) error {
		product.TagPrefix = &prefix
		return nil
	})
}

func addImages(command *cobra.Command, images *[]string) {
	command.Flags().StringSliceVar(images, "image", nil, "the `name` of one of the product's images, such as acme/api; repeatable")
}

// addPush adds the flags about a push, and hands on where Docker keeps its logins.
func addPush(command *cobra.Command, push *engine.Push) {
	flags := command.Flags()
	for stage, usage := range map[immutable.Stage]string{
		immutable.BeforePush: "refuse a version that exists with other content",
		immutable.AfterPush:  "require every image and platform, and the moving tags",
	} {
		flags.BoolFunc(string(stage), usage, func(string) error {
			push.Stage = stage
			return nil
		})
	}
	command.MarkFlagsMutuallyExclusive(string(immutable.BeforePush), string(immutable.AfterPush))
	flags.StringToStringVar(&push.Digests, "digest", nil, "what an image was built as: `IMAGE=sha256:…`; repeatable")
	flags.StringSliceVar(&push.Registries.PlainHTTP, "plain-http", nil, "a registry, as `HOST:PORT`, that has no TLS; repeatable")
	flags.Func("registry-timeout", "how long a request to a registry may take, as a `duration` (default 20s)", func(text string) error {
		patience, err := time.ParseDuration(text)
		push.Registries.PatienceMs = patience.Milliseconds()
		return err
	})
	if folder := os.Getenv("DOCKER_CONFIG"); folder != "" {
		push.Registries.DockerConfig = filepath.Join(folder, "config.json")
	} else if home, err := os.UserHomeDir(); err == nil {
		push.Registries.DockerConfig = filepath.Join(home, ".docker", "config.json")
	}
}

// shellVariables returns the environment, which Compose files draw on.
func shellVariables() map[string]string {
	variables := map[string]string{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		variables[name] = value
	}
	return variables
}

// leadingVersion takes a first argument that is a version, and no file, off the others.
func leadingVersion(arguments []string, flag string) (version string, rest []string) {
	if len(arguments) == 0 || flag != "" || exists(arguments[0]) {
		return flag, arguments
	}
	if _, err := release.ParseExact(arguments[0][strings.LastIndexByte(arguments[0], '/')+1:]); err != nil {
		return flag, arguments
	}
	return arguments[0], arguments[1:]
}

func first(arguments []string) string { return strings.Join(arguments[:min(len(arguments), 1)], "") }
