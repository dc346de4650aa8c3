package gate

import (
	"context"

	"umwelt/core/catalog"
	"umwelt/core/version"
)

// TagBaseline picks the baseline of a version among a repository's tags, as for
// a contract. One that is above the version makes that a downgrade.
func TagBaseline(ctx context.Context, tags *catalog.Tags, declared version.Version) (Baseline, error) {
	releases, _ := tags.Releases(ctx, "") // it reads nothing
	x := tagExamination{tagHistory: &tagHistory{tags: tags, releases: releases}, Evidence: Evidence{Declared: declared}}
	return x.chooseBaseline(ctx)
}
