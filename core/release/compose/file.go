package compose

import (
	"context"
	"strings"

	"go.yaml.in/yaml/v4"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/release"
	"umwelt/core/source"
)

// File is one parsed Compose file.
type File struct {
	source.Source
	Root document.Node
	// tags holds !reset and !override by the pointer of the value that has one.
	tags map[string]string
}

const (
	reset    = "!reset"
	override = "!override"
)

// ReadFile parses a Compose file.
func ReadFile(ctx context.Context, from source.Source) (File, error) {
	text, err := release.ReadText(ctx, from)
	if err != nil {
		return File{}, err
	}
	doc, err := document.Parse(ctx, from.Name(), []byte(text), from.Limits)
	if change.HasCode(err, document.SyntaxError) {
		return File{}, withoutValues(change.AsError(err))
	} else if err != nil {
		return File{}, err
	}
	f := File{Source: from, Root: doc.Root()}
	if services := f.Root.Get("services"); services.Kind() > document.Null && services.Kind() != document.Object {
		return f, services.Errorf(change.InvalidDocument, "services must be an object, not %s", services.Kind())
	}
	if strings.Contains(text, reset) || strings.Contains(text, override) {
		f.tags = mergeTags(text)
	}
	return f, nil
}

// withoutValues drops the one value that the parser quotes: a password that starts with * reads as an alias.
func withoutValues(failure *change.Error) error {
	if strings.Contains(failure.Message, "unknown anchor") {
		return change.Errorf(failure.Code, failure.Location, "invalid YAML: this alias has no anchor; quote a value that starts with *")
	}
	return failure
}

// mergeTags finds the tags that decide about an image, which the tree does not keep.
func mergeTags(text string) map[string]string {
	tags := map[string]string{}
	note := func(pointer string, n *yaml.Node) {
		if n.Alias != nil {
			n = n.Alias
		}
		tags[pointer] = n.Tag
	}
	// The text is known to parse, and a value of another shape has no tags that matter.
	var top struct{ Services yaml.Node }
	_ = yaml.Unmarshal([]byte(text), &top)
	note("/services", &top.Services)
	var services map[string]yaml.Node
	_ = top.Services.Decode(&services)
	for name, n := range services {
		var service struct{ Image yaml.Node }
		_ = n.Decode(&service)
		note("/services/"+document.EscapeToken(name), &n)
		note("/services/"+document.EscapeToken(name)+"/image", &service.Image)
	}
	return tags
}

func (f File) tag(n document.Node) string {
	if f.tags == nil || !n.Exists() {
		return ""
	}
	return f.tags[n.Pointer()]
}

// discards reports whether a value replaces what earlier files say, instead of merging with it.
func (f File) discards(n document.Node) bool { return f.tag(n) == reset || f.tag(n) == override }
