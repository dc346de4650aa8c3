package gate

import (
	"context"

	"umwelt/core/catalog"
	"umwelt/core/version"
)

// TagBaseline picks the baseline of a version among a repository's tags, as for
// a contract. One that is above the version makes that a downgrade.
func TagBaseline(ctx context.Context, tags *catalog.Tags, releases []catalog.Release, declared version.Version) (Baseline, error) {
	x := tagExamination{tagHistory: &tagHistory{tags: tags, releases: releases}, Evidence: Evidence{Declared: declared}}
	return x.chooseBaseline(ctx)
}
