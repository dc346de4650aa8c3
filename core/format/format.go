// Package format says what a kind of contract must provide to be classified.
//
// Each subpackage loads one format, states the differences between two
// contracts as facts, and gives those facts levels from its rule table.
package format

import (
	"context"
	"net/url"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/source"
	"umwelt/core/version"
)

// The errors of picking a format and of pairing two contracts.
var (
	Unknown      = change.ErrorCode("UNKNOWN_FORMAT", "The content is in no supported format, dialect or language version.")
	Incomparable = change.ErrorCode("NOT_COMPARABLE", "The two sources are different models, or in different formats.")
)

// Name identifies a format.
type Name string

// The formats.
const (
	CK         Name = "ck"
	OpenAPI    Name = "openapi"
	JSONSchema Name = "jsonschema"
	Operations Name = "contract"
)

// Choices lists the formats.
func (Name) Choices() []string { return []string{"ck", "openapi", "jsonschema", "contract"} }

// Format is one kind of contract.
type Format struct {
	Name Name
	// Recognises looks only at the top of a document.
	Recognises func(root document.Node) bool
	// Load checks a parsed file, and reads the other files that belong to it.
	Load  func(ctx context.Context, file source.Source, root document.Node, options Options) (Contract, error)
	Rules func() []change.Rule
}

// Options says how contracts are read and judged.
type Options struct {
	// Direction is how a plain JSON Schema is used. The default is Input.
	Direction Direction
	// Fetch returns the file at a URL. If it is nil, a remote $ref is an error.
	Fetch func(address *url.URL) (source.Source, error)
}

// Direction says who writes the values that a schema describes.
type Direction string

// Input may only widen, and output only narrow.
const (
	Input  Direction = "input"
	Output Direction = "output"
	Both   Direction = "both"
)

// Choices lists the directions.
func (Direction) Choices() []string { return []string{"input", "output", "both"} }

// Contract is one loaded version of a contract.
type Contract interface {
	// Version returns the version that the contract declares, or zero if it declares none.
	Version() version.Version
	// VersionPlace returns the value that holds the declared version, which may be absent or malformed.
	VersionPlace() document.Node
	// ChangesTo lists the changes from this contract to a newer one in the same format.
	ChangesTo(ctx context.Context, newer Contract) ([]change.Change, error)
}

// VersionAt reads a declared version. It is zero for anything else, such as a date.
func VersionAt(place document.Node) version.Version {
	declared, _ := version.Parse(place.Text())
	return declared
}
