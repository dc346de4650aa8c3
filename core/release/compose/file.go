package compose

import (
	"cmp"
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
	var top yaml.Node
	if yaml.Unmarshal([]byte(text), &top) != nil || len(top.Content) == 0 {
		return nil // not reached: the text has been parsed once
	}
	services := members(top.Content[0])["services"]
	if services == nil {
		return nil
	}
	tags := map[string]string{"/services": services.Tag}
	for name, service := range members(services) {
		pointer := "/services/" + document.EscapeToken(name)
		tags[pointer] = service.Tag
		if image := members(service)["image"]; image != nil {
			tags[pointer+"/image"] = image.Tag
		}
	}
	return tags
}

// members lists a mapping's own keys: a tag that comes through a merge key never
// takes an image out of the check. The library's decoding is quadratic in the keys.
func members(n *yaml.Node) map[string]*yaml.Node {
	all := map[string]*yaml.Node{}
	for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
		all[n.Content[i].Value] = cmp.Or(n.Content[i+1].Alias, n.Content[i+1])
	}
	return all
}

func (f File) tag(n document.Node) string {
	if f.tags == nil || !n.Exists() {
		return ""
	}
	return f.tags[n.Pointer()]
}

// discards reports whether a value replaces what earlier files say, instead of merging with it.
func (f File) discards(n document.Node) bool { return f.tag(n) == reset || f.tag(n) == override }
