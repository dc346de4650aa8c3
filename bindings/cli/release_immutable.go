package main

import (
	"github.com/spf13/cobra"

	"umwelt/core/engine"
	"umwelt/core/release/immutable"
)

func releaseImmutable(a *app) *cobra.Command {
	var request engine.ReleaseImmutableRequest
	command := &cobra.Command{
		Use:   "immutable [VERSION]",
		Short: "Check that no released git tag or image tag has changed",
		Long: `Compare the recorded commits and digests with git and the registry. With a
VERSION, also refuse it before its push if it exists with other content, and
check after its push that every image and platform is there and that the moving
tags are right. The registry is only read, with Docker's logins.

A registry that is down, refuses the login or limits the rate gives exit code 2.`,
		Example: `  umwelt release immutable v1.4.2 --before-push --image acme/api
  umwelt release immutable v1.4.2 --record --image acme/api
  umwelt release immutable`,
		Args: needs(0, 1),
		RunE: func(_ *cobra.Command, arguments []string) error {
			request.Version = first(arguments)
			return runCheck(a, (*engine.Engine).ReleaseImmutable, request, immutable.Result.Report)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&request.Record, "record", false, "if the check passes, add VERSION, or else every tagged version, to the record")
	flags.StringVar(&request.File, "file", "", "the record's `path` (default "+immutable.DefaultRecord+")")
	flags.StringSliceVar(&request.Platforms, "platform", nil, "a `platform` that every image must have; repeatable (default linux/amd64,linux/arm64)")
	addImages(command, &request.Images)
	addPush(command, &request.Push)
	addTagPrefix(command, &request.Product)
	return command
}
