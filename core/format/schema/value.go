package schema

import (
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"umwelt/core/document"
)

// Value is a small JSON value: nil, bool, *big.Rat, string, []Value or map[string]Value.
type Value = any

// Types is a set of types. Numbers are split in two, so that every value has exactly one type.
type Types uint8

// The types, in the order in which examples are tried: small values first.
const (
	String Types = 1 << iota
	Integer
	Fraction
	Boolean
	Null
	Array
	Object

	Number  = Integer | Fraction
	AnyType = String | Number | Boolean | Null | Array | Object
)

var typeNames = []struct {
	name  string
	types Types
}{{"string", String}, {"number", Number}, {"integer", Integer}, {"boolean", Boolean}, {"array", Array}, {"object", Object}, {"null", Null}}

// Names returns the types as the type keyword has them.
func (t Types) Names() []string {
	var names []string
	for _, known := range typeNames {
		if t&known.types == known.types || known.types == Number && t&Fraction != 0 {
			names, t = append(names, known.name), t&^known.types
		}
	}
	return names
}

func (t Types) String() string {
	switch t & AnyType {
	case 0:
		return "nothing"
	case AnyType:
		return "anything"
	}
	return strings.Join(t.Names(), " or ")
}

// TypeOf returns the one type of a value.
func TypeOf(value Value) Types {
	switch v := value.(type) {
	case string:
		return String
	case bool:
		return Boolean
	case *big.Rat:
		if v.IsInt() {
			return Integer
		}
		return Fraction
	case []Value:
		return Array
	case map[string]Value:
		return Object
	}
	return Null
}

// ValueOf reads a value. It fails on a number too large for arithmetic.
func ValueOf(n document.Node) (value Value, ok bool) {
	switch n.Kind() {
	case document.String:
		return n.Text(), true
	case document.Bool:
		return n.IsTrue(), true
	case document.Number:
		number := n.Rat()
		return number, number != nil
	case document.Array:
		items := make([]Value, n.Len())
		for item := range n.Items() {
			if items[item.Index()], ok = ValueOf(item); !ok {
				return nil, false
			}
		}
		return items, true
	case document.Object:
		members := make(map[string]Value, n.Len())
		for key, member := range n.Members() {
			if members[key], ok = ValueOf(member); !ok {
				return nil, false
			}
		}
		return members, true
	}
	return nil, true
}

// AppendJSON writes a value with its keys sorted, so equal values have equal text.
func AppendJSON(out []byte, value Value) []byte {
	switch v := value.(type) {
	case string:
		out, _ = jsontext.AppendQuote(out, v) // all text here is valid UTF-8
		return out
	case bool:
		return strconv.AppendBool(out, v)
	case *big.Rat:
		if v.IsInt() {
			return v.Num().Append(out, 10)
		}
		digits, _ := v.FloatPrec() // every number here is a finite decimal
		return append(out, v.FloatString(digits)...)
	case []Value:
		out = append(out, '[')
		for _, item := range v {
			out = append(AppendJSON(out, item), ',')
		}
		return append(out[:len(out)-min(len(v), 1)], ']')
	case map[string]Value:
		out = append(out, '{')
		for _, key := range slices.Sorted(maps.Keys(v)) {
			out = append(AppendJSON(append(AppendJSON(out, key), ':'), v[key]), ',')
		}
		return append(out[:len(out)-min(len(v), 1)], '}')
	}
	return append(out, "null"...)
}

// Size counts the values within a value, a long string as several, but not past the limit.
func Size(value Value, limit int) int {
	const lettersPerValue = 32
	size := 1
	count := func(inner Value) bool {
		size += Size(inner, limit-size)
		return size < limit
	}
	switch v := value.(type) {
	case string:
		size += len(v) / lettersPerValue
	case []Value:
		slices.Values(v)(count)
	case map[string]Value:
		maps.Values(v)(count)
	}
	return min(size, max(limit, 1))
}

// Enum is a set of values, in the order in which they were written.
type Enum struct {
	Values []Value
	// places holds where each value is written, by its identity.
	places map[any]document.Node
	types  Types
}

// spelling is the identity of a value that Go cannot compare with ==.
type spelling string

// Identity returns something comparable that is equal for equal values.
func Identity(value Value) any {
	if TypeOf(value)&(String|Boolean|Null) != 0 {
		return value
	}
	return spelling(AppendJSON(nil, value))
}

func (e *Enum) add(value Value, place document.Node) {
	if e.places == nil {
		e.places = map[any]document.Node{}
	}
	if !e.Has(value) {
		e.Values, e.places[Identity(value)] = append(e.Values, value), place
		e.types |= TypeOf(value)
	}
}

// Has reports whether the value is in the set.
func (e *Enum) Has(value Value) bool {
	if e.types&TypeOf(value) == 0 {
		return false
	}
	_, has := e.places[Identity(value)]
	return has
}

// Place returns where a value of the set is written.
func (e *Enum) Place(value Value) document.Node { return e.places[Identity(value)] }

// Compare is [big.Rat.Cmp], without its allocations where both numbers are whole.
func Compare(a, b *big.Rat) int {
	if a.IsInt() && b.IsInt() {
		return a.Num().Cmp(b.Num())
	}
	return a.Cmp(b)
}

// Types returns the types of the values.
func (e *Enum) Types() Types { return e.types }

// Spelled returns an [InEnum] clause with each value replaced by its JSON text.
func (c *Clause) Spelled() *Clause {
	spelled := *c
	spelled.Enum = &Enum{}
	for _, value := range c.Enum.Values {
		spelled.Enum.add(string(AppendJSON(nil, value)), c.Enum.Place(value))
	}
	return &spelled
}
