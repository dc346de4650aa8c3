package schema

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"umwelt/core/document"
	"umwelt/core/format/schema/regular"
)

func (w *reading) typeKeyword(n document.Node) {
	names := []document.Node{n}
	if n.Kind() == document.Array {
		names = slices.Collect(n.Items())
	}
	var types Types
	for _, name := range names {
		named := typeNamed(name.Text())
		switch {
		case name.Kind() == document.Null: // YAML's bare null
			named = Null
		case name.Text() == "file" && w.dialect.IsOpenAPI():
			named = String
		case named == 0:
			w.malformed(n, AnyType)
			return
		}
		types |= named
	}
	w.add(n, *OfType(types))
}

func typeNamed(name string) Types {
	for _, known := range typeNames {
		if known.name == name {
			return known.types
		}
	}
	return 0
}

func (w *reading) enumKeyword(n document.Node) {
	places := []document.Node{n}
	if n.Key() == "enum" {
		places = slices.Collect(n.Items())
	}
	enum := &Enum{places: make(map[any]document.Node, len(places))}
	// In OpenAPI, "type: string" with "enum: [1, true]" is YAML that lost its quotes.
	asText := w.dialect.IsOpenAPI() && w.node.Get("type").Text() == "string"
	for _, place := range places {
		value, ok := ValueOf(place)
		if !ok {
			w.malformed(n, AnyType)
			return
		}
		if asText && TypeOf(value)&(Number|Boolean) != 0 {
			value = place.Text()
		}
		enum.add(value, place)
	}
	if n.Key() == "enum" && (n.Kind() != document.Array || n.Len() == 0 && w.dialect.IsOpenAPI()) {
		w.malformed(n, AnyType)
		return
	}
	w.add(n, Clause{Kind: InEnum, On: AnyType, Enum: enum})
}

func (w *reading) numberKeyword(key string, n document.Node) {
	c := Clause{On: Number, Number: n.Rat(), Exclusive: strings.HasPrefix(key, "exclusive")}
	switch key {
	case "minimum", "exclusiveMinimum":
		c.Kind, c.Exclusive = Minimum, c.Exclusive || w.node.Get("exclusiveMinimum").IsTrue()
	case "maximum", "exclusiveMaximum":
		c.Kind, c.Exclusive = Maximum, c.Exclusive || w.node.Get("exclusiveMaximum").IsTrue()
	default:
		c.Kind = MultipleOf
	}
	switch {
	case n.Kind() == document.Bool && strings.HasPrefix(key, "exclusive"): // draft 4's flag on the bound beside it
	case c.Number == nil || c.Kind == MultipleOf && c.Number.Sign() <= 0:
		w.malformed(n, Number)
	default:
		w.add(n, c)
	}
}

// count reads a size. One that no value can reach is kept small enough to add to.
func count(n document.Node) (int, bool) {
	number := n.Rat()
	if number == nil || !number.IsInt() || number.Sign() < 0 {
		return 0, false
	}
	if number.Num().BitLen() > 60 {
		return math.MaxInt / 4, true
	}
	return int(number.Num().Int64()), true
}

func (w *reading) sizeKeyword(n document.Node, on Types) {
	switch size, ok := count(n); {
	case !ok:
		w.malformed(n, on)
	case strings.HasPrefix(n.Key(), "max"):
		w.add(n, Clause{Kind: MaxSize, On: on, Count: size})
	case size > 0:
		w.add(n, Clause{Kind: MinSize, On: on, Count: size})
	}
}

// pattern returns the clauses that a string meets if it matches an expression.
func (w *reading) pattern(n document.Node, expression string) []*Clause {
	var clauses []*Clause
	for _, part := range regular.Split(expression) {
		compiled, known := w.patterns[part.Expression]
		if !known {
			compiled = regular.Compile(part.Expression)
			w.patterns[part.Expression] = compiled
		}
		c := &Clause{Kind: Matches, On: String, Name: part.Expression, Pattern: compiled}
		if compiled == nil {
			c.Kind, c.Name = Opaque, "pattern "+part.Expression
		}
		if part.Negated {
			c = &Clause{Kind: Not, On: String, Schema: Of(c)}
		}
		c.Node, c.Newer = n, w.newer
		clauses = append(clauses, c)
	}
	return clauses
}

func (w *reading) formatKeyword(n document.Node) {
	switch name := n.Text(); {
	case n.Key() == "format":
		w.format(n, name)
	case !w.dialect.IsOpenAPI(): // elsewhere contentEncoding only annotates
	case name == "base64":
		w.format(n, "byte")
	default:
		w.format(n, name)
	}
}

func (w *reading) format(n document.Node, name string) {
	bits, isSized := integerBits[name]
	switch {
	case name == "" || name == "double" || name == "password" || name == "binary": // they admit every value
	case isSized && w.dialect.IsOpenAPI():
		low, past := new(big.Int), new(big.Int).Lsh(big.NewInt(1), bits)
		if name[0] != 'u' {
			low.Neg(past.Rsh(past, 1))
		}
		w.add(n, Clause{Kind: Minimum, On: Number, Number: new(big.Rat).SetInt(low)})
		w.add(n, Clause{Kind: Maximum, On: Number, Number: new(big.Rat).SetInt(past.Sub(past, big.NewInt(1)))})
		w.add(n, Clause{Kind: Opaque, On: String, Name: formatPrefix + name})
	case name == "float":
		w.add(n, Clause{Kind: Opaque, On: Fraction, Name: formatPrefix + name})
	case knownFormats[name].possibly != "":
		w.add(n, Clause{Kind: Opaque, On: String, Name: formatPrefix + name})
	default:
		w.add(n, Clause{Kind: Opaque, On: String | Number, Name: formatPrefix + name})
	}
}
