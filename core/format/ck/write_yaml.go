package ck

import (
	"context"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"umwelt/core/document"
)

// YAML returns the model as a build writes it: like [Model.JSON], but without
// the flags that are false, and without the -1 of a definition's own id.
func (m *Model) YAML(ctx context.Context) ([]byte, error) {
	doc, err := document.Parse(ctx, m.JSONName(), m.compactJSON(), generous)
	if err != nil {
		return nil, err
	}
	return yaml.Dump(yamlNode(&field{shape: modelShape}, doc.Root()), yaml.WithIndent(2), yaml.WithLineWidth(-1))
}

// yamlNode converts a value of a field. The field is nil in the parts that no shape describes.
func yamlNode(f *field, value document.Node) *yaml.Node {
	switch value.Kind() {
	case document.Object:
		return yamlMapping(f, value)
	case document.Array:
		list := &yaml.Node{Kind: yaml.SequenceNode}
		for item := range value.Items() {
			list.Content = append(list.Content, yamlNode(f, item))
		}
		return list
	case document.String:
		if f != nil && f.form == &elementIDForm {
			return yamlText(strings.TrimSuffix(value.Text(), "-1"))
		}
		return yamlText(value.Text())
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: string(value.AppendJSON(nil))}
}

func yamlMapping(f *field, object document.Node) *yaml.Node {
	mapping := &yaml.Node{Kind: yaml.MappingNode}
	for key, member := range object.Members() {
		var inner *field
		if f != nil && f.shape != nil {
			inner = f.shape.field(key)
		}
		if inner == nil || !member.IsFalse() {
			mapping.Content = append(mapping.Content, yamlText(key), yamlNode(inner, member))
		}
	}
	return mapping
}

// yamlText quotes all text that some version of YAML might read as something else.
func yamlText(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	keywords := []string{"yes", "no", "on", "off", "true", "false", "null"}
	if !isWord(text, upperCase+lowerCase+"$", alphanumeric+"_.-/@") || slices.Contains(keywords, strings.ToLower(text)) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}
