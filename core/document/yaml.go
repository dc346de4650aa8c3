package document

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"umwelt/core/change"
)

func parseYAML(ctx context.Context, name string, data []byte, limits Limits) (*Document, error) {
	lines := bytes.Count(data, []byte{'\n'}) + 1
	w := yamlWalker{builder: newBuilder(ctx, name, data, limits, lines), aliasBudget: limits.MaxAliasValues}
	root, err := w.load(data)
	if err != nil {
		return nil, err
	}
	w.decoded = make([]byte, 0, len(data))
	w.doc.marks = make([]mark, 0, cap(w.doc.nodes))
	if err := w.value(root, w.mark(root)); err != nil {
		return nil, err
	}
	return w.doc, nil
}

// yamlWalker copies the library's nodes into the tree. The library checks
// neither duplicate keys nor how far aliases expand.
type yamlWalker struct {
	*builder
	// expanding holds the aliases being followed, the outermost first.
	expanding   []*yaml.Node
	aliasBudget int
}

// load returns the file's one document. Empty ones, as a trailing "---" makes, do not count.
func (w *yamlWalker) load(data []byte) (*yaml.Node, error) {
	// The library reads 1.2 syntax but accepts only the directive for 1.1.
	if rest, declared := bytes.CutPrefix(data, []byte("%YAML 1.2")); declared {
		data = append([]byte("%YAML 1.1"), rest...)
	}
	loader, err := yaml.NewLoader(cancellableReader{w.ctx, bytes.NewReader(data)})
	if err != nil {
		return nil, err
	}
	var root *yaml.Node
	for {
		var document yaml.Node
		switch err := loader.Load(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, change.Errorf(Empty, w.place(1, 1), "the file is empty")
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, w.loadError(err)
		}
		for _, content := range document.Content {
			if content.Kind == yaml.ScalarNode && content.Value == "" {
				continue
			}
			if root != nil {
				return nil, w.errorAt(content, SyntaxError, "a second YAML document starts here, and a file may hold only one")
			}
			root = content
		}
	}
}

type cancellableReader struct {
	ctx context.Context
	io.Reader
}

func (r cancellableReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}

func (w *yamlWalker) loadError(err error) error {
	if w.ctx.Err() != nil {
		return w.ctx.Err()
	}
	cause, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return change.Errorf(SyntaxError, w.place(1, 1), "invalid YAML: %v", err)
	}
	at := w.place(cause.Mark.Line, cause.Mark.Column)
	if cause.Stage == yaml.ReaderStage {
		at = w.doc.place(uint32(min(cause.Mark.Index, len(w.doc.source))))
	}
	if strings.Contains(cause.Message, "exceeded max depth") {
		return w.tooDeep(at)
	}
	if opened := cause.ContextMark; cause.ContextMsg != "" && opened.Line != cause.Mark.Line {
		return change.Errorf(SyntaxError, at, "invalid YAML: %s, %s that starts on line %d", cause.Message, cause.ContextMsg, opened.Line)
	}
	return change.Errorf(SyntaxError, at, "invalid YAML: %s", cause.Message)
}

func (w *yamlWalker) place(line, column int) *change.Location {
	return &change.Location{File: w.doc.name, Line: max(line, 1), Column: max(column, 1)}
}

func (w *yamlWalker) errorAt(n *yaml.Node, code change.Code, format string, args ...any) error {
	return change.Errorf(code, w.place(n.Line, n.Column), format, args...)
}

func (w *yamlWalker) mark(n *yaml.Node) uint32 {
	w.doc.marks = append(w.doc.marks, mark{uint32(n.Line), uint32(n.Column)})
	return uint32(len(w.doc.marks) - 1)
}

func (w *yamlWalker) store(text string) span {
	before := len(w.decoded)
	w.decoded = append(w.decoded, text...)
	return w.decodedSince(before)
}

func (w *yamlWalker) value(n *yaml.Node, at uint32) error {
	if err := w.charge(n); err != nil {
		return err
	}
	switch n.Kind {
	case yaml.AliasNode:
		return w.follow(n, func(target *yaml.Node) error { return w.value(target, at) })
	case yaml.MappingNode:
		if err := w.begin(Object, at); err != nil {
			return err
		}
		if err := w.members(n, nil); err != nil {
			return err
		}
		return w.end()
	case yaml.SequenceNode:
		if err := w.begin(Array, at); err != nil {
			return err
		}
		for _, item := range n.Content {
			if err := w.value(item, w.mark(item)); err != nil {
				return err
			}
		}
		return w.end()
	default:
		return w.scalar(scalarKind(n), w.store(n.Value), at)
	}
}

// members adds a mapping's own members, then those that its merge keys bring.
// In a merged mapping, taken holds the keys that already have a value.
func (w *yamlWalker) members(mapping *yaml.Node, taken map[string]bool) error {
	var merges []*yaml.Node
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, name := pair[0], resolveAlias(pair[0])
		if err := w.charge(name); err != nil {
			return err
		}
		switch {
		case name.Kind != yaml.ScalarNode:
			return w.errorAt(key, SyntaxError, "invalid YAML: a key must be text; quote it if it starts with { or [")
		case name.Value == "<<" && name.Style == 0:
			merges = append(merges, pair[1])
		case !taken[name.Value]:
			at := w.mark(key)
			w.setKey(w.store(name.Value), at)
			if err := w.value(pair[1], at); err != nil {
				return err
			}
		}
	}
	if taken == nil && merges == nil {
		return nil
	}
	if taken == nil {
		taken = map[string]bool{}
	}
	for pair := range slices.Chunk(mapping.Content, 2) {
		taken[resolveAlias(pair[0]).Value] = true
	}
	return w.merge(merges, taken)
}

func (w *yamlWalker) merge(sources []*yaml.Node, taken map[string]bool) error {
	for _, source := range sources {
		err := w.charge(source)
		switch {
		case err != nil:
		case source.Kind == yaml.AliasNode:
			err = w.follow(source, func(target *yaml.Node) error { return w.merge([]*yaml.Node{target}, taken) })
		case source.Kind == yaml.SequenceNode:
			err = w.merge(source.Content, taken)
		case source.Kind == yaml.MappingNode:
			err = w.members(source, taken)
		default:
			err = w.errorAt(source, SyntaxError, "invalid YAML: a merge key (<<) needs a mapping or a list of mappings")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *yamlWalker) follow(alias *yaml.Node, visit func(target *yaml.Node) error) error {
	if slices.Contains(w.expanding, alias) {
		return w.errorAt(alias, SyntaxError, "invalid YAML: the alias *%s is inside its own anchor", alias.Value)
	}
	if len(w.expanding) == w.limits.MaxDepth {
		return w.tooDeep(w.place(alias.Line, alias.Column))
	}
	w.expanding = append(w.expanding, alias)
	err := visit(alias.Alias)
	w.expanding = w.expanding[:len(w.expanding)-1]
	return err
}

// charge counts a node that an alias repeats against the budget.
func (w *yamlWalker) charge(n *yaml.Node) error {
	const bytesPerValue = 64
	if len(w.expanding) == 0 && n.Anchor == "" {
		return nil
	}
	if w.aliasBudget -= 1 + len(n.Value)/bytesPerValue; w.aliasBudget >= 0 {
		return nil
	}
	if len(w.expanding) > 0 {
		n = w.expanding[0]
	}
	return w.errorAt(n, change.LimitExceeded, "YAML aliases expand to more than the limit of %d values (limits.maxAliasValues)", w.limits.MaxAliasValues)
}

func resolveAlias(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// scalarKind applies the YAML 1.2 core schema. The library's own tags would
// also read 1_000 as a number and 2024-01-15 as a date.
func scalarKind(n *yaml.Node) Kind {
	if n.Style&yaml.TaggedStyle != 0 {
		if !slices.Contains([]string{"!!int", "!!float", "!!bool", "!!null"}, n.ShortTag()) {
			return String
		}
	} else if n.Style&^yaml.FlowStyle != 0 {
		return String
	}
	switch n.Value {
	case "", "~", "null", "Null", "NULL":
		return Null
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return Bool
	}
	if parseDecimal(n.Value).valid {
		return Number
	}
	return String
}
