package bundle

import (
	"strings"

	"umwelt/core/document"
)

// Position says how the keys of a value are to be read. A key means nothing
// special where it is a property's name or part of an example.
type Position uint8

// The positions.
const (
	Keywords Position = iota // an object of the specification, or a list of them
	Names                    // a map from names that the author chose
	Data                     // an example, a default or an extension
)

// Child returns the position of a member or an item of a value in position p.
func (p Position) Child(child document.Node) Position {
	switch p {
	case Data:
		return Data
	case Names:
		return Keywords
	}
	switch key := child.Key(); key {
	case "example", "default", "const", "enum", "value", "dataValue":
		return Data
	case "examples":
		// A schema has a list of values, and Swagger a map of them by media type.
		if child.Kind() == document.Array || child.Document().Root().Get("swagger").Exists() {
			return Data
		}
		return Names
	case "properties", "patternProperties", "definitions", "$defs", "dependencies", "dependentSchemas", "dependentRequired",
		"schemas", "parameters", "responses", "requestBodies", "headers", "securitySchemes", "securityDefinitions", "links", "callbacks",
		"pathItems", "mediaTypes", "paths", "webhooks", "x-webhooks", "content", "encoding", "variables", "mapping", "scopes",
		"additionalOperations", "operations", "errors":
		if child.Kind() == document.Object {
			return Names
		}
	default:
		if strings.HasPrefix(key, "x-") {
			return Data
		}
	}
	return Keywords
}

// PositionOf works out a value's position from the top of its file.
func PositionOf(n document.Node) Position { return positionWithin(document.Node{}, n) }

// positionWithin takes top for an object of the specification, wherever it stands.
func positionWithin(top, n document.Node) Position {
	if parent := n.Parent(); parent.Exists() && n != top {
		return positionWithin(top, parent).Child(n)
	}
	return Keywords
}
