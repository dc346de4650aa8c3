package git

import (
	"context"
	"path/filepath"
	"strings"

	"umwelt/core/change"
)

// Revision returns the commit that a user's revision names, as a tag of that name.
func (r *Repository) Revision(ctx context.Context, revision string) (Tag, error) {
	commit, err := r.object(ctx, revision+"^{commit}", "revision "+revision)
	return Tag{Name: revision, Commit: commit.id}, err
}

// MergeBase returns the commit at which HEAD left another's history, or "" if the clone has none.
func (r *Repository) MergeBase(ctx context.Context, other Tag) (string, error) {
	commit, err := r.run(ctx, "merge-base", "HEAD", other.Commit)
	return strings.TrimSpace(commit), err
}

// ChangedSince lists the paths in which the checked-out commit differs from a tag.
func (r *Repository) ChangedSince(ctx context.Context, tag Tag) ([]string, error) {
	listing, err := r.run(ctx, "diff-tree", "-r", "--name-only", "-z", tag.Commit, "HEAD", "--")
	return records(listing), err
}

// Blobs returns the object id of each file below a folder at a tag, by its path
// in that folder. It returns nil if the tag has no such folder.
func (r *Repository) Blobs(ctx context.Context, tag Tag, folder string) (map[string]string, error) {
	files := &tree{repository: r, id: tag.Commit + "^{tree}", revision: tag.Name}
	found, err := files.fetch(ctx, folder)
	if change.HasCode(err, change.NotFound) {
		if listed, cause := r.Has(ctx, tag, folder); !listed {
			return nil, cause
		}
	}
	if err != nil || found.kind != "tree" {
		return nil, err
	}
	listing, err := r.run(ctx, "ls-tree", "-r", "-z", "--full-tree", found.id)
	entries := records(listing)
	blobs := make(map[string]string, len(entries))
	for _, entry := range entries { // "MODE KIND ID", a tab, and the path
		head, path, _ := strings.Cut(entry, "\t")
		if _, id, isBlob := strings.Cut(head, " blob "); isBlob {
			blobs[path] = id
		}
	}
	return blobs, err
}

// WorkFiles lists the tracked and the new files below a folder of the work tree,
// by their paths in it. A tracked file is listed even if it has been deleted.
func (r *Repository) WorkFiles(ctx context.Context, folder string) ([]string, error) {
	below := &Repository{folder: filepath.Join(r.folder, folder)}
	listing, err := below.run(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	return records(listing), err
}

// Hashes returns the ids that files of the work tree would have if they were
// committed. Git reads them, so that it undoes what its checkout did to them.
func (r *Repository) Hashes(ctx context.Context, files []string) ([]string, error) {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	var lines strings.Builder
	for _, file := range files {
		lines.WriteString(`"` + escape.Replace(file) + "\"\n")
	}
	listing, err := r.runOn(ctx, strings.NewReader(lines.String()), "hash-object", "--stdin-paths")
	ids := strings.Fields(listing)
	if err == nil && len(ids) != len(files) {
		err = change.Errorf(Failed, nil, "%s: git hashed %d of %d files", r.folder, len(ids), len(files))
	}
	return ids, err
}

func records(listing string) []string {
	return strings.FieldsFunc(listing, func(c rune) bool { return c == 0 })
}
