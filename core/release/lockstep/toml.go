package lockstep

import (
	"cmp"
	"context"
	"errors"
	"path"

	"github.com/pelletier/go-toml/v2/unstable"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/release"
)

const workspaceVersion = "/workspace/package/version"

// readTOML knows Cargo.toml and pyproject.toml. A crate may inherit its workspace's version.
func (f File) readTOML(ctx context.Context) ([]Declaration, error) {
	if f.Place != "" {
		return f.tomlValues(ctx, f.Place)
	}
	if inherits, err := f.tomlValues(ctx, "/package/version/workspace"); err != nil || inherits == nil {
		found, cause := f.tomlValues(ctx, "/package/version", workspaceVersion, "/project/version", "/tool/poetry/version")
		return found, cmp.Or(err, cause)
	}
	manifests, err := f.above(ctx, "Cargo.toml")
	for _, manifest := range manifests {
		if found, err := manifest.tomlValues(ctx, workspaceVersion); err != nil || found != nil {
			return found, err
		}
	}
	return nil, err
}

// tomlValues returns the values at some pointers, in the order of the file.
func (f File) tomlValues(ctx context.Context, pointers ...string) (found []Declaration, _ error) {
	text, err := release.ReadText(ctx, f.Source)
	if err != nil {
		return nil, err
	}
	cursor := release.NewCursor(f.Name(), text)
	read := declare
	if path.Base(f.Path) == "pyproject.toml" {
		read = declarePython
	}
	var visit func(table string, entry *unstable.Node)
	visit = func(table string, entry *unstable.Node) {
		pointer, start := keyOf(table, entry)
		if value := entry.Value(); value.Kind == unstable.InlineTable {
			for members := value.Children(); members.Next(); {
				visit(pointer, members.Node())
			}
			return
		}
		for _, wanted := range pointers {
			if pointer == wanted {
				found = append(found, read(string(entry.Value().Data), cursor.At(start)))
			}
		}
	}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for table := ""; parser.NextExpression(); {
		if n := parser.Expression(); n.Kind == unstable.KeyValue {
			visit(table, n)
		} else {
			table, _ = keyOf("", n)
		}
	}
	if fault, failed := errors.AsType[*unstable.ParserError](parser.Error()); failed {
		// The highlight is a part of the parser's input.
		offset := min(max(cap(parser.Data())-cap(fault.Highlight), 0), len(text))
		return nil, change.Errorf(document.SyntaxError, release.NewCursor(f.Name(), text).At(offset), "invalid TOML: %s", fault.Message)
	}
	return found, parser.Error()
}

// keyOf returns a dotted key as a pointer, and the offset of its last part.
func keyOf(pointer string, n *unstable.Node) (_ string, start int) {
	const longestPointer = 1000 // a longer one matches nothing, and must not be copied for every key
	for parts := n.Key(); parts.Next() && len(pointer) < longestPointer; {
		name := parts.Node().Data
		pointer, start = pointer+"/"+document.EscapeToken(string(name[:min(len(name), longestPointer)])), int(parts.Node().Raw.Offset)
	}
	return pointer, start
}
