// Package document reads JSON and YAML into one compact tree that keeps positions.
//
// The tree is a flat array of 32-byte nodes in document order, with no pointers
// for the garbage collector to follow. Text is not copied out of a JSON file.
// Numbers keep their spelling. Every node carries a hash of its data, so two
// subtrees are compared without walking them. Lines and columns are worked out
// only when a location is asked for.
//
// YAML is read by the 1.2 core schema (On, No and dates are strings), with
// aliases and merge keys expanded. A duplicate key is an error in both syntaxes.
// A Document never changes, and is safe for concurrent use.
package document

import (
	"bytes"
	"context"
	"path"
	"strings"
	"sync"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"umwelt/core/change"
)

// The errors of reading a document.
var (
	SyntaxError  = change.ErrorCode("SYNTAX_ERROR", "A file is not well-formed JSON or YAML.")
	DuplicateKey = change.ErrorCode("DUPLICATE_KEY", "An object has the same key twice.")
	Empty        = change.ErrorCode("EMPTY_DOCUMENT", "A file holds no data.")
)

// Document is one parsed file.
type Document struct {
	name  string
	nodes []node
	// A span addresses source and, past its end, decoded: the text that differs
	// from its spelling in the file.
	source, decoded string
	// marks holds the positions of YAML nodes; a JSON node has its byte offset.
	marks []mark

	indexLines sync.Once
	blocks     []mark
	children   sync.Map // node index to *childIndex, for large containers
}

// Parse reads data, which it keeps: the caller must not change it afterwards.
// The name appears in locations.
func Parse(ctx context.Context, name string, data []byte, limits Limits) (*Document, error) {
	limits = limits.OrDefault()
	if err := limits.CheckSize(name, int64(len(data))); err != nil {
		return nil, err
	}
	data, err := Decode(name, data)
	if err != nil {
		return nil, err
	}
	content := bytes.TrimLeft(data, " \t\r\n")
	if len(content) == 0 {
		return nil, change.Errorf(Empty, &change.Location{File: name, Line: 1, Column: 1}, "the file is empty")
	}
	extension := strings.ToLower(path.Ext(name))
	if extension != ".json" && content[0] != '{' && content[0] != '[' {
		return parseYAML(ctx, name, data, limits)
	}
	doc, jsonErr := parseJSON(ctx, name, data, limits)
	if extension == ".json" || !change.HasCode(jsonErr, SyntaxError) {
		return doc, jsonErr
	}
	// Flow-style YAML starts like JSON.
	doc, yamlErr := parseYAML(ctx, name, data, limits)
	if change.HasCode(yamlErr, SyntaxError) && extension != ".yaml" && extension != ".yml" {
		return nil, jsonErr
	}
	return doc, yamlErr
}

// Decode returns a file's text as UTF-8, without a byte order mark.
func Decode(name string, data []byte) ([]byte, error) {
	// A byte order mark is never ASCII, and decoding copies the whole file.
	if len(data) == 0 || data[0] < utf8.RuneSelf {
		return data, nil
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, change.Errorf(SyntaxError, &change.Location{File: name, Line: 1, Column: 1}, "%v", err)
	}
	return text, nil
}

// Name returns the name that the document was parsed under.
func (d *Document) Name() string { return d.name }

// Root returns the top-level value.
func (d *Document) Root() Node { return Node{d, 0} }

// Node returns the value whose [Node.Order] is given.
func (d *Document) Node(order int) Node { return Node{d, uint32(order)} }

// Size returns the number of values in the document.
func (d *Document) Size() int { return len(d.nodes) }

func (d *Document) text(s span) string {
	if past := int(s.start) - len(d.source); past >= 0 {
		return d.decoded[past : past+int(s.length)]
	}
	return d.source[s.start : s.start+s.length]
}

// view returns data as a string without copying it.
func view(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }
