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

// invariant is one paragraph or list item of the invariants file.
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
	return splitInvariants(file.Name(), string(data)), nil
}

// splitInvariants leaves out headings, and the bullets and numbers of lists.
func splitInvariants(file, markdown string) (all []invariant) {
	var words []string
	var start int
	finish := func() {
		if words != nil {
			all, words = append(all, invariant{strings.Join(words, " "), &change.Location{File: file, Line: start, Column: 1}}), nil
		}
	}
	inList, inCode := false, false
	for i, line := range strings.Split(markdown, "\n") {
		fields := strings.Fields(line)
		switch {
		case len(fields) > 0 && strings.HasPrefix(fields[0], "```"):
			inCode = !inCode
		case inCode:
		case len(fields) == 0 || strings.Trim(fields[0], "#") == "":
			finish()
			inList = false
			continue
		case len(fields) == 1 && len(fields[0]) > 2 && strings.Trim(fields[0], "=-") == "":
			if !inList {
				words = nil // it underlines a heading
			}
			continue
		case isListMarker(fields[0], words == nil || inList && line[0] != ' '):
			finish()
			fields, inList = fields[1:], true
		}
		if words == nil {
			start = i + 1
		}
		words = append(words, fields...)
	}
	finish()
	return all
}

// isListMarker takes a number only where an item can start, since a reflowed sentence may put "2." first in a line.
func isListMarker(word string, numbered bool) bool {
	digits := strings.TrimRight(word, ".)")
	return word == "-" || word == "*" || word == "+" ||
		(numbered || digits == "1") && len(digits) == len(word)-1 && digits != "" && strings.Trim(digits, "0123456789") == ""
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
