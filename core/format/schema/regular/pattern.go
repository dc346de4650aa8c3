// Package regular reads JSON Schema's regular expressions, and finds a string
// that matches some of them and none of the others.
//
// Expressions are ECMA-262, unanchored, over code points. Those with
// back-references, look-behinds or inner look-aheads are not read.
package regular

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
)

// Pattern is an expression that is known to be regular. It is safe for concurrent use.
type Pattern struct {
	expression *regexp.Regexp
	automaton  func() *syntax.Prog
}

// Compile returns nil if the expression is not one that this package reads.
func Compile(ecma string) *Pattern {
	expression, err := regexp.Compile(translate(ecma))
	if err != nil {
		return nil
	}
	return &Pattern{expression, sync.OnceValue(func() *syntax.Prog {
		// regexp.Compile has just taken these same steps.
		tree, _ := syntax.Parse(expression.String(), syntax.Perl)
		program, _ := syntax.Compile(tree.Simplify())
		return program
	})}
}

// Match reports whether the pattern occurs in the text.
func (p *Pattern) Match(text string) bool { return p.expression.MatchString(text) }

// String returns the pattern in Go's syntax.
func (p *Pattern) String() string { return p.expression.String() }

const (
	spaces    = `\t-\r \x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`
	nonSpaces = `\x00-\x08\x0e-\x1f!-\x{9f}\x{a1}-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}`
)

// translate rewrites what ECMA-262 spells or means differently from Go.
func translate(ecma string) string {
	var out strings.Builder
	inClass := false
	for rest := ecma; rest != ""; {
		text, length := rest[:1], 1
		switch {
		case rest[0] == '\\' && len(rest) > 1:
			text, length = translateEscape(rest, inClass)
		case inClass:
			inClass = rest[0] != ']'
		case strings.HasPrefix(rest, "[^]"):
			text, length = `[\x00-\x{10ffff}]`, 3
		case strings.HasPrefix(rest, "[]"):
			text, length = `[^\x00-\x{10ffff}]`, 2
		case rest[0] == '[':
			inClass = true
		case rest[0] == '.':
			text = `[^\n\r\x{2028}\x{2029}]`
		}
		out.WriteString(text)
		rest = rest[length:]
	}
	return out.String()
}

func translateEscape(rest string, inClass bool) (text string, length int) {
	class := func(members string) string {
		if inClass {
			return members
		}
		return "[" + members + "]"
	}
	switch letter := rest[1]; {
	case letter == 's':
		return class(spaces), 2
	case letter == 'S':
		return class(nonSpaces), 2
	case letter == 'b' && inClass:
		return `\x08`, 2
	case strings.HasPrefix(rest, `\u{`):
		return `\x`, 2
	case letter == 'u' && len(rest) >= 6 && (!strings.EqualFold(rest[2:3], "d") || rest[3] < '8'):
		return `\x{` + rest[2:6] + `}`, 6 // a surrogate is left for Go to refuse
	case letter == 'c' && len(rest) >= 3:
		return regexp.QuoteMeta(string(rune(rest[2] % 32))), 3
	}
	return rest[:2], 2
}

// Part is a condition that an expression makes of the whole string.
type Part struct {
	Expression string
	Negated    bool
}

// Split takes the look-aheads off the start of an anchored expression, as in
// ^(?=.*\d)(?!admin).{8,}$. A string matches it if it meets every part.
func Split(ecma string) []Part {
	var parts []Part
	rest, anchored := strings.CutPrefix(ecma, "^")
	for anchored && (strings.HasPrefix(rest, "(?=") || strings.HasPrefix(rest, "(?!")) {
		end := scan(rest[1:], ')') + 1
		if end == 0 {
			break
		}
		parts = append(parts, Part{"^(?:" + rest[3:end] + ")", rest[2] == '!'})
		rest = rest[end+1:]
	}
	if parts == nil || scan(rest, '|') >= 0 || strings.IndexAny(rest, "*+?{") == 0 {
		return []Part{{Expression: ecma}}
	}
	return append(parts, Part{Expression: "^" + rest})
}

// scan returns the offset of the first wanted byte outside groups and classes, or -1.
func scan(expression string, wanted byte) int {
	depth, inClass := 0, false
	for i := 0; i < len(expression); i++ {
		switch c := expression[i]; {
		case c == '\\':
			i++
		case inClass || c == '[':
			inClass = c != ']'
		case c == wanted && depth == 0:
			return i
		case c == '(':
			depth++
		case c == ')':
			depth--
		}
	}
	return -1
}
