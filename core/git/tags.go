package git

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os/exec"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/work"
)

// Tag is a tag and the commit that it leads to.
type Tag struct{ Name, Commit string }

// Refs is what a repository knows about its tags.
type Refs struct {
	// Head is the commit that is checked out. It is empty before the first commit.
	Head string
	// Tags is sorted by name.
	Tags []Tag
	// Shallow is set if the history is cut off, so that tags may be missing.
	Shallow bool
}

// Refs lists the tags. It starts two processes, however many tags there are.
func (r *Repository) Refs(ctx context.Context) (Refs, error) {
	listing, shallow, err := work.Both(
		[]string{"show-ref", "--head", "--tags", "--dereference"},
		[]string{"rev-parse", "--is-shallow-repository"},
		func(arguments []string) (string, error) { return r.run(ctx, arguments...) })
	refs := Refs{Shallow: strings.TrimSpace(shallow) == "true"}
	for line := range strings.Lines(listing) {
		id, ref, _ := strings.Cut(strings.TrimSpace(line), " ")
		name, isTag := strings.CutPrefix(ref, "refs/tags/")
		switch {
		case !isTag:
			refs.Head = id
		case strings.HasSuffix(name, "^{}"): // follows the annotated tag that it belongs to
			refs.Tags[len(refs.Tags)-1].Commit = id
		default:
			refs.Tags = append(refs.Tags, Tag{name, id})
		}
	}
	return refs, err
}

// TagsBehindHead returns the names of the tags on the checked-out commit and its ancestors.
func (r *Repository) TagsBehindHead(ctx context.Context) (map[string]bool, error) {
	listing, err := r.run(ctx, "for-each-ref", "--merged=HEAD", "--format=%(refname:strip=2)", "refs/tags")
	names := map[string]bool{}
	for line := range strings.Lines(listing) {
		names[strings.TrimSpace(line)] = true
	}
	return names, err
}

// SkipsTags reports whether the repository was cloned with --no-tags.
func (r *Repository) SkipsTags(ctx context.Context) (bool, error) {
	settings, err := r.run(ctx, "config", "--get-regexp", `^remote\..*\.tagopt$`)
	return strings.Contains(settings, " --no-tags"), err
}

// FormerPath returns the path that a file of the work tree had at a tag, or ""
// if git sees no rename. Both paths start at the top of the repository.
func (r *Repository) FormerPath(ctx context.Context, tag Tag, file string) (string, error) {
	listing, err := r.run(ctx, "diff-index", "--find-renames", "--diff-filter=R", "--name-status", "-z", tag.Commit, "--")
	for rename := range slices.Chunk(strings.Split(listing, "\x00"), 3) {
		if len(rename) == 3 && rename[2] == file {
			return rename[1], nil
		}
	}
	return "", err
}

// Untouched reports whether every tracked file is surely as it was committed. A
// file that was only saved again may count as touched.
func (r *Repository) Untouched(ctx context.Context) (bool, error) {
	touched, err := r.run(ctx, "diff-index", "--name-only", "HEAD", "--")
	return err == nil && touched == "", err
}

// Ignores reports whether git ignores an untracked file. The path is relative to
// the folder that the repository was opened in.
func (r *Repository) Ignores(ctx context.Context, file string) (bool, error) {
	ignored, err := r.runOn(ctx, strings.NewReader("./"+file), "check-ignore", "-z", "--stdin")
	return ignored != "", err
}

// run returns what git prints. No argument may come from a user.
func (r *Repository) run(ctx context.Context, arguments ...string) (string, error) {
	return r.runOn(ctx, nil, arguments...)
}

func (r *Repository) runOn(ctx context.Context, input io.Reader, arguments ...string) (string, error) {
	command := exec.CommandContext(ctx, "git", arguments...)
	command.Dir, command.Stdin = r.folder, input
	output, err := command.Output()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err == nil, exited && exit.ExitCode() == 1 && len(exit.Stderr) == 0: // 1 is "nothing found"
		return string(output), nil
	case exited:
		return "", change.Errorf(Failed, nil, "%s: git failed: %s", r.folder, bytes.TrimSpace(exit.Stderr))
	}
	return "", change.Errorf(Failed, nil, "cannot run git: %v", err)
}
