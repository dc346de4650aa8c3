package engine

import (
	"encoding"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"umwelt/core/change"
)

// Encode writes a result as JSON, with map keys sorted so that the bytes never vary.
func Encode(result any, options ...json.Options) ([]byte, error) {
	// A path need not be UTF-8; its bad bytes are replaced.
	return json.Marshal(result, append(options, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))...)
}

// EncodeError writes an error as {"code","message"}.
func EncodeError(err error) []byte {
	text, _ := Encode(change.AsError(err)) // only strings and numbers
	return text
}

// decode reads a request strictly. What names it in errors.
func decode(what string, text []byte, into any) error {
	err := json.Unmarshal(text, into, json.RejectUnknownMembers(true))
	if err == nil {
		return nil
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return change.Errorf(change.InvalidRequest, nil, "%s: invalid JSON at byte %d: %v", what, syntax.ByteOffset, syntax.Err)
	}
	mismatch, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return change.Errorf(change.InvalidRequest, nil, "%s: %v", what, err)
	}
	name := strings.Join(slices.Collect(mismatch.JSONPointer.Tokens()), ".")
	switch {
	case errors.Is(err, json.ErrUnknownName):
		return change.Errorf(change.InvalidRequest, nil, "%s: unknown field %q%s", what, name,
			change.Suggest(mismatch.JSONPointer.LastToken(), fieldNames(mismatch.GoType)))
	case name == "":
		return change.Errorf(change.InvalidRequest, nil, "%s: it must be a JSON object", what)
	case mismatch.Err != nil && mismatch.JSONKind == '"':
		return change.Errorf(change.InvalidRequest, nil, "%s: %s: %v", what, name, mismatch.Err)
	}
	return change.Errorf(change.InvalidRequest, nil, "%s: %s must be %s", what, name, expected(mismatch.GoType))
}

func fieldNames(object reflect.Type) []string {
	var names []string
	for _, field := range reflect.VisibleFields(object) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			names = append(names, name)
		}
	}
	return names
}

func expected(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.String || t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return "a string"
	case kind == reflect.Bool:
		return "true or false"
	case kind == reflect.Slice:
		return "a list"
	case kind == reflect.Struct || kind == reflect.Map:
		return "an object"
	}
	return "a whole number"
}

// enumeration is a string type with a fixed set of values.
type enumeration interface {
	~string
	Choices() []string
}

// checkChoice accepts an absent value.
func checkChoice[T enumeration](field string, value T) error {
	if value == "" || slices.Contains(value.Choices(), string(value)) {
		return nil
	}
	return change.Errorf(change.InvalidRequest, nil, "%s is %q, but must be one of %s", field, value, strings.Join(value.Choices(), ", "))
}
