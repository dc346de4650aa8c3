package schema

import (
	"encoding/binary"
	"maps"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"

	"github.com/google/jsonschema-go/jsonschema"
)

// Validator has an independent library check values against schemas.
//
// A schema is restated as draft 2020-12 for one value at a time. Each member and
// item is checked first, and stands in its parent's schema as true or false. That
// takes no references, and lets the many witnesses that share parts share the work.
type Validator struct {
	budget   *Budget
	verdicts map[question]bool
	prepared map[string]*jsonschema.Resolved
}

// question is a schema, by its identity or by what it says, and a value.
type question struct {
	schema, value any
}

// NewValidator returns a validator that spends from the budget.
func NewValidator(budget *Budget) *Validator {
	return &Validator{budget, map[question]bool{}, map[string]*jsonschema.Resolved{}}
}

// Validate reports whether a value meets a schema. It is Maybe if the budget ran out.
func (v *Validator) Validate(s *Schema, value Value) Truth {
	if valid := v.valid(s, value); v.budget.Left >= 0 {
		return truth(valid)
	}
	return Maybe
}

func (v *Validator) valid(s *Schema, value Value) bool {
	q := questionOf(s, value)
	valid, known := v.verdicts[q]
	if known {
		return valid
	}
	restated := v.restate(s, value)
	if v.budget.Left < 0 {
		return false
	}
	resolved, err := v.prepare(restated)
	if err != nil {
		v.budget.Left = -1
		return false
	}
	v.verdicts[q] = resolved.Validate(plain(value)) == nil
	return v.verdicts[q]
}

// prepare resolves a restated schema, which costs the library many times more
// than validating. With its members checked, an object's schema is mostly one of a few.
func (v *Validator) prepare(s *jsonschema.Schema) (*jsonschema.Resolved, error) {
	key, isPlain := appendShape(nil, s)
	if !isPlain {
		return s.Resolve(nil)
	}
	if known := v.prepared[string(key)]; known != nil {
		return known, nil
	}
	resolved, err := s.Resolve(nil)
	v.prepared[string(key)] = resolved
	return resolved, err
}

// appendShape spells out a schema, if it has only the commonest keywords.
func appendShape(key []byte, s *jsonschema.Schema) (_ []byte, isPlain bool) {
	rest := *s
	rest.Types, rest.Required, rest.Properties, rest.Pattern, rest.AllOf, rest.AnyOf, rest.OneOf = nil, nil, nil, "", nil, nil, nil
	isPlain = reflect.ValueOf(&rest).Elem().IsZero()
	for _, words := range [][]string{s.Types, s.Required, slices.Collect(maps.Keys(s.Properties)), {s.Pattern}} {
		key = binary.AppendUvarint(key, uint64(len(words)))
		for _, word := range words {
			key = append(binary.AppendUvarint(key, uint64(len(word))), word...)
		}
	}
	for _, branches := range [][]*jsonschema.Schema{s.AllOf, s.AnyOf, s.OneOf} {
		key = binary.AppendUvarint(key, uint64(len(branches)))
		for i := 0; i < len(branches) && isPlain; i++ {
			key, isPlain = appendShape(key, branches[i])
		}
	}
	return key, isPlain
}

func questionOf(s *Schema, value Value) question {
	q := question{schema: s.Resolved()}
	if object, isObject := value.(map[string]Value); isObject && len(object) > 0 {
		q.value = reflect.ValueOf(object).UnsafePointer() // values never change, and the solver hands the same ones out again
		return q
	}
	q.value = Identity(value)
	// Thousands of properties say no more than "a string" or "a URI".
	var content []byte
	for _, c := range s.Flat() {
		switch {
		case c.On&TypeOf(value) == 0 || c.Kind == Note:
		case c.Kind == IsType || c.Kind == Opaque || c.Kind == Matches || c.Kind == MinSize || c.Kind == MaxSize:
			content = append(binary.AppendUvarint(append(content, byte(c.Kind), byte(c.Types)), uint64(c.Count)), c.Name...)
		case c.Kind == ItemsFrom && length(value) == 0:
		case c.Kind == InEnum && c.Node.Key() == "enum":
			content = binary.AppendUvarint(append(content, byte(c.Kind), byte(c.Enum.types)), c.Node.Hash())
		case c.Number != nil:
			content = append(content, strconv.FormatBool(c.Exclusive)...)
			content = AppendJSON(append(content, byte(c.Kind)), c.Number)
		default:
			return q
		}
	}
	q.schema = string(content)
	return q
}

// restate returns a schema that gives the same answer as s for the value.
func (v *Validator) restate(s *Schema, value Value) *jsonschema.Schema {
	out := &jsonschema.Schema{}
	if !v.budget.Enter() {
		return out
	}
	defer v.budget.Leave()
	clauses := s.bearingOn(value)
	v.budget.Spend(20 + len(clauses)/8) // the library's own work on each schema
	for _, c := range clauses {
		if c.On&TypeOf(value) != 0 && !v.add(c, out, value) {
			apart := &jsonschema.Schema{}
			v.add(c, apart, value)
			out.AllOf = append(out.AllOf, apart)
		}
	}
	return out
}

// set fills a keyword, unless another clause has taken it.
func set[T any](keyword *T, value T) bool {
	isFree := reflect.ValueOf(keyword).Elem().IsZero()
	if isFree {
		*keyword = value
	}
	return isFree
}

func never() *jsonschema.Schema { return &jsonschema.Schema{Enum: []any{}} }

// add writes a clause into out. It returns false if out has no room for it.
func (v *Validator) add(c *Clause, out *jsonschema.Schema, value Value) bool {
	inPlace := func(schemas ...*Schema) (restated []*jsonschema.Schema) {
		for _, s := range schemas {
			restated = append(restated, v.restate(s, value))
		}
		return restated
	}
	switch c.Kind {
	case IsType:
		if c.Types == 0 {
			return set(&out.Enum, never().Enum)
		}
		return set(&out.Types, c.Types.Names())
	case InEnum:
		return set(&out.Enum, plain(c.Enum.Values).([]any))
	case Minimum, Maximum, MultipleOf:
		return set(numberKeyword(c, out), new(plainFloat(c.Number)))
	case MinSize, MaxSize:
		return set(sizeKeyword(c, out), &c.Count)
	case Matches:
		return set(&out.Pattern, c.Pattern.String())
	case Opaque:
		_, possibly := c.FormatPatterns()
		return possibly == nil || set(&out.Pattern, possibly.String())
	case Required:
		out.Required = append(out.Required, c.Name)
	case Property, OtherValues, Names:
		v.addMembers(c, out, value.(map[string]Value))
	case Unique:
		out.UniqueItems = true
	case Item, ItemsFrom, Contains:
		return v.addItems(c, out, value.([]Value))
	case Not:
		return out.Not == nil && set(&out.Not, inPlace(c.Schema)[0])
	case AnyOf:
		return out.AnyOf == nil && set(&out.AnyOf, inPlace(v.contenders(c.Branches, value)...))
	case OneOf:
		return out.OneOf == nil && set(&out.OneOf, inPlace(v.contenders(c.Branches, value)...))
	case Conditional:
		if out.If != nil {
			return false
		}
		parts := inPlace(c.Branches...)
		out.If, out.Then, out.Else = parts[0], parts[1], parts[2]
	}
	return true
}

// contenders leaves out the branches of a very wide union that plainly reject the value.
func (v *Validator) contenders(branches []*Schema, value Value) []*Schema {
	const mostRestated = 64
	if len(branches) <= mostRestated {
		return branches
	}
	kept := slices.DeleteFunc(slices.Clone(branches), func(s *Schema) bool { return s.Accepts(value, v.budget) == No })
	return append(kept, Of(OfType(0)))
}

func (v *Validator) addMembers(c *Clause, out *jsonschema.Schema, object map[string]Value) {
	names := []string{c.Name}
	if c.Kind != Property {
		names = slices.Sorted(maps.Keys(object))
	}
	for _, name := range names {
		member, present := object[name]
		if c.Kind == Names {
			member = name
		}
		// One member that fails settles the matter.
		if present && out.Properties == nil && (c.Kind != OtherValues || v.valid(c.Keys, name)) && !v.valid(c.Schema, member) {
			out.Properties = map[string]*jsonschema.Schema{name: never()}
		}
	}
}

func (v *Validator) addItems(c *Clause, out *jsonschema.Schema, items []Value) bool {
	if out.Items != nil || out.Contains != nil {
		return false
	}
	var valid, invalid []Value
	for i, item := range items {
		switch {
		case c.Kind == Item && i != c.Count, c.Kind == ItemsFrom && i < c.Count:
		case v.valid(c.Schema, item):
			valid = append(valid, item)
		default:
			invalid = append(invalid, item)
		}
	}
	if c.Kind == Contains {
		out.Contains, out.MinContains = &jsonschema.Schema{Enum: plain(Among(valid...).Enum.Values).([]any)}, &c.Count
	} else if invalid != nil {
		out.Items = never()
	}
	return true
}

func numberKeyword(c *Clause, out *jsonschema.Schema) **float64 {
	switch {
	case c.Kind == MultipleOf:
		return &out.MultipleOf
	case c.Kind == Minimum && c.Exclusive:
		return &out.ExclusiveMinimum
	case c.Kind == Minimum:
		return &out.Minimum
	case c.Exclusive:
		return &out.ExclusiveMaximum
	}
	return &out.Maximum
}

func sizeKeyword(c *Clause, out *jsonschema.Schema) **int {
	least, most := &out.MinLength, &out.MaxLength
	switch c.On {
	case Array:
		least, most = &out.MinItems, &out.MaxItems
	case Object:
		least, most = &out.MinProperties, &out.MaxProperties
	}
	if c.Kind == MinSize {
		return least
	}
	return most
}

// plain returns a value as encoding/json would have decoded it.
func plain(value Value) any {
	switch v := value.(type) {
	case *big.Rat:
		return plainFloat(v)
	case []Value:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = plain(item)
		}
		return items
	case map[string]Value:
		members := make(map[string]any, len(v))
		for name, member := range v {
			members[name] = plain(member)
		}
		return members
	}
	return value
}

// plainFloat stays finite, which the library relies on.
func plainFloat(number *big.Rat) float64 {
	nearest, _ := number.Float64()
	return max(-math.MaxFloat64, min(nearest, math.MaxFloat64))
}
