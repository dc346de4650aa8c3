// Package compose reads Compose files and .env files as Docker Compose does, as
// far as images and variables go.
//
// Both kinds of file hold passwords, so no error here quotes a value.
package compose

import (
	"errors"
	"fmt"
	"strings"
)

// Template is a text with ${VARIABLES} in it.
type Template []Part

// Part is literal text or, if it has a name, a variable.
type Part struct {
	// Text is the literal text, or the argument as it was written.
	Text string
	Name string
	// Operator is one of - ? + with or without a colon in front, or nothing.
	Operator string
	Argument Template
}

const (
	deepestNesting = 50
	// longestValue stops variables that double one another.
	longestValue = 1 << 20
)

var (
	errMalformed = errors.New("a ${…} is malformed; write $$ for a dollar sign")
	errTooDeep   = fmt.Errorf("${…} is nested more than %d deep", deepestNesting)
	errTooLong   = fmt.Errorf("a value expands to more than %d bytes", longestValue)
)

// ParseTemplate reads $NAME, ${NAME}, ${NAME:-default} and their kin.
func ParseTemplate(text string) (Template, error) {
	template, _, err := parseParts(text, 0)
	return template, err
}

// parseParts stops, inside a variable, at the brace that closes it.
func parseParts(text string, depth int) (parts Template, rest string, err error) {
	if depth > deepestNesting {
		return nil, "", errTooDeep
	}
	for {
		end := literalEnd(text, depth > 0)
		if end > 0 {
			parts, text = append(parts, Part{Text: text[:end]}), text[end:]
		}
		if text == "" || text[0] == '}' {
			return parts, text, nil
		}
		var part Part
		if part, text, err = parseVariable(text[1:], depth); err != nil {
			return nil, "", err
		}
		parts = append(parts, part)
	}
}

// literalEnd passes over pairs of braces, which a default may hold.
func literalEnd(text string, nested bool) int {
	open := 0
	for i := range len(text) {
		switch text[i] {
		case '$':
			return i
		case '{':
			open++
		case '}':
			if open--; nested && open < 0 {
				return i
			}
		}
	}
	return len(text)
}

// parseVariable reads what follows a dollar sign.
func parseVariable(text string, depth int) (part Part, rest string, err error) {
	inner, braced := strings.CutPrefix(text, "{")
	part.Name, rest = cutName(inner)
	switch {
	case !braced && part.Name == "":
		return Part{Text: "$"}, strings.TrimPrefix(text, "$"), nil
	case !braced:
		return part, rest, nil
	}
	for _, operator := range []string{":-", ":?", ":+", "-", "?", "+"} {
		if argument, found := strings.CutPrefix(rest, operator); found {
			if part.Argument, rest, err = parseParts(argument, depth+1); err != nil {
				return part, "", err
			}
			part.Operator, part.Text = operator, argument[:len(argument)-len(rest)]
			break
		}
	}
	rest, closed := strings.CutPrefix(rest, "}")
	if !closed || part.Name == "" {
		return part, "", errMalformed
	}
	return part, rest, nil
}

func cutName(text string) (name, rest string) {
	end := 0
	for ; end < len(text); end++ {
		if c := text[end]; c != '_' && (c|0x20 < 'a' || c|0x20 > 'z') && (end == 0 || c < '0' || c > '9') {
			break
		}
	}
	return text[:end], text[end:]
}

// Value is an expanded template.
type Value struct {
	Text string
	// Secret is set if a variable that may hold a secret went into the text.
	Secret bool
	// Unset names a variable that was taken as blank.
	Unset string
}

// Lookup returns a variable's value, if it is set.
type Lookup func(name string) (Value, bool)

// Expand fills the variables in.
func (t Template) Expand(lookup Lookup) (whole Value, _ error) {
	var text strings.Builder
	for _, part := range t {
		value, err := part.expand(lookup)
		if err != nil {
			return Value{}, err
		}
		if text.WriteString(value.Text); text.Len() > longestValue {
			return Value{}, errTooLong
		}
		whole.Secret = whole.Secret || value.Secret || MayBeSecret(part.Name)
		if value.Unset != "" {
			whole.Unset = value.Unset
		}
	}
	whole.Text = text.String()
	return whole, nil
}

func (p Part) expand(lookup Lookup) (Value, error) {
	if p.Name == "" {
		return Value{Text: p.Text}, nil
	}
	value, set := lookup(p.Name)
	kind, mustBeFilled := strings.CutPrefix(p.Operator, ":")
	set = set && (!mustBeFilled || value.Text != "")
	switch {
	case kind == "-" && !set, kind == "+" && set:
		return p.Argument.Expand(lookup)
	case kind == "?" && !set:
		return Value{}, fmt.Errorf("the required variable %s has no value", p.Name)
	case kind == "" && !set:
		value.Unset = p.Name
	}
	return value, nil
}

// MayBeSecret judges a variable by its name.
func MayBeSecret(name string) bool {
	name = "_" + strings.ToUpper(name) + "_"
	for word := range strings.FieldsSeq("PASS PWD _PW_ SECRET TOKEN KEY CRED AUTH PRIVATE SALT PEPPER SEED SIGN CERT COOKIE SESSION LICEN HOOK DSN CONNECTION JWT BEARER OTP _PIN _PAT_ CODE") {
		if strings.Contains(name, word) {
			return true
		}
	}
	return false
}
