package audit

import (
	"context"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/config"
	"umwelt/core/gate"
	"umwelt/core/source"
	"umwelt/core/work"
)

// Tags audits a contract at each of its repository's release tags. A tag's own number is the release's.
// Settings is the path of umwelt.yaml from the top of the repository; the waivers that it had at a tag count.
func Tags(ctx context.Context, subject *gate.Tagged, settings string, progress work.Progress) (all Outcome, _ error) {
	tags, err := subject.Tags()
	if err != nil {
		return all, err
	}
	releases, _ := tags.Releases(ctx, subject.Path) // it reads nothing
	step := progress.Counting(len(releases))
	workers := runtime.GOMAXPROCS(0)
	// The first is the last of the batch before.
	editions := []edition{{}}
	for batch := range slices.Chunk(releases, workers) {
		editions = append(editions[len(editions)-1:], make([]edition, len(batch))...)
		err := work.Each(len(batch), workers, func(i int) error {
			defer step()
			editions[i+1] = readTagged(ctx, subject, tags, batch[i])
			return ctx.Err()
		})
		editions = slices.Concat(editions[:1], slices.DeleteFunc(editions[1:], func(e edition) bool { return e.contract == nil && e.err == nil }))
		parts := make([]Outcome, len(editions)-1)
		if err == nil {
			err = work.Each(len(parts), workers, func(i int) error {
				waivers := func() []gate.Statement { return waiversOf(ctx, editions[i+1].File, settings) }
				return parts[i].follow(ctx, editions[i], editions[i+1], waivers)
			})
		}
		if err != nil {
			return all, err
		}
		for _, part := range parts {
			all.Add(part)
		}
	}
	if all.Checked.Releases == 0 {
		return all, noReleases(subject.Path, tags)
	}
	return all, nil
}

// readTagged returns neither a contract nor an error for a tag that does not have the file.
func readTagged(ctx context.Context, subject *gate.Tagged, tags *catalog.Tags, release catalog.Release) edition {
	e := edition{Release: release}
	if e.File, e.contract, e.format, e.err = subject.At(ctx, tags, release.Version); e.contract != nil {
		e.place = e.contract.VersionPlace()
	}
	return e
}

// waiversOf returns a contract's waivers as the same tag has them. If the settings cannot be read there, nothing is waived.
func waiversOf(ctx context.Context, contract source.Source, settings string) []gate.Statement {
	doc, err := source.Source{Files: contract.Files, Path: settings, Limits: contract.Limits}.Parse(ctx)
	if err != nil {
		return nil
	}
	file, _ := config.Read(doc.Root(), path.Dir(settings)) // a fault elsewhere in it leaves these as they are
	for _, entry := range file.Contracts {
		if listed := filepath.ToSlash(entry.Path); listed == contract.Path || listed == path.Dir(contract.Path) {
			return entry.Waivers
		}
	}
	return nil
}

// noReleases keeps an audit of nothing from passing.
func noReleases(file string, tags *catalog.Tags) error {
	hint := ""
	if others := tags.OtherPrefixes(); len(others) > 0 {
		hint = "; if the tags that start with " + strings.Join(others, " or ") + " are its releases, give --tag-prefix"
	}
	return change.Errorf(change.NotFound, nil, "no release tag such as %sv1.2.3 has %s, so there is nothing to audit%s", strings.TrimSuffix(tags.Prefix, "v"), file, hint)
}
