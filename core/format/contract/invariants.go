package contract

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format/edit"
	"umwelt/core/source"
)

// invariant is one paragraph, list item or table row of the invariants file.
type invariant struct {
	// text has single blanks between its words, so that reflowing changes nothing.
	text  string
	place *change.Location
}

func readInvariants(ctx context.Context, manifest source.Source, name document.Node) ([]invariant, error) {
	if name.Kind() <= document.Null {
		return nil, nil
	}
	if name.Kind() != document.String {
		return nil, name.Errorf(change.InvalidDocument, "invariants must be the path of a Markdown file, not %s", name.Kind())
	}
	file, err := manifest.Join(name.Text())
	var data []byte
	if err == nil {
		data, err = file.Files.Read(ctx, file.Path)
	}
	if err == nil {
		data, err = document.Decode(file.Name(), data)
	}
	if err != nil {
		return nil, name.Errorf(change.AsError(err).Code, "cannot read the invariants: %v", err)
	}
	return splitMarkdown(file.Name(), string(data)), nil
}

// key names an invariant by its first words, and a digest of all of them.
func (i invariant) key(action string) string {
	words := strings.Fields(i.text)
	return fmt.Sprintf("Invariant:%s %.3x#%s", strings.Join(words[:min(len(words), 6)], " "), sha256.Sum256([]byte(i.text)), action)
}

func (i invariant) quoted() string { return "Invariant '" + document.Excerpt(i.text) + "'" }

func compareInvariants(before, after []invariant) (changes []change.Change) {
	gone, added := edit.PairOff(before, after, func(i invariant) string { return i.text }, func(_, _ invariant) {})
	// An invariant that keeps its first or its last words was reworded.
	for _, end := range []func([]string) []string{
		func(words []string) []string { return words[:min(len(words), 3)] },
		func(words []string) []string { return words[max(len(words)-3, 0):] },
	} {
		gone, added = edit.PairOff(gone, added, func(i invariant) string { return strings.Join(end(strings.Fields(i.text)), " ") }, func(was, is invariant) {
			c := invariantRemoved.Change(was.key(edit.Modified("text")), was.quoted()+" was reworded.")
			c.Old, c.New = was.place, is.place
			changes = append(changes, c)
		})
	}
	for _, was := range gone {
		c := invariantRemoved.Change(was.key(edit.Removed), was.quoted()+" was removed.")
		c.Old = was.place
		changes = append(changes, c)
	}
	for _, is := range added {
		c := invariantAdded.Change(is.key(edit.Added), is.quoted()+" was added.")
		c.New = is.place
		changes = append(changes, c)
	}
	return changes
}
