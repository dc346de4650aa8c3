package document

import (
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// AppendJSON appends the value as compact JSON, with numbers in canonical form.
// An absent value is null.
func (n Node) AppendJSON(out []byte) []byte {
	switch n.Kind() {
	case Bool:
		return strconv.AppendBool(out, n.IsTrue())
	case Number:
		return append(out, parseDecimal(n.Text()).String()...)
	case String:
		return appendQuoted(out, n.Text())
	case Array:
		out = append(out, '[')
		for item := range n.Items() {
			out = append(item.AppendJSON(out), ',')
		}
		return append(out[:len(out)-min(n.Len(), 1)], ']')
	case Object:
		out = append(out, '{')
		for key, member := range n.Members() {
			out = append(member.AppendJSON(append(appendQuoted(out, key), ':')), ',')
		}
		return append(out[:len(out)-min(n.Len(), 1)], '}')
	default:
		return append(out, "null"...)
	}
}

func appendQuoted(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // both parsers refuse invalid UTF-8
	return out
}

// Excerpt shortens users' text to fit in a one-line message.
func Excerpt(text string) string { return Shorten(text, 80) }

// Shorten cuts text after so many bytes, between two characters, and marks the cut.
func Shorten(text string, longest int) string {
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "…"
}
