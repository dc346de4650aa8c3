package ck

import (
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/go-json-experiment/json/jsontext"

	"umwelt/core/document"
)

// generous is for parsing what was written from input that is within its limits.
var generous = document.Limits{MaxFileBytes: 1 << 30, MaxDepth: 10_000, MaxValues: 256_000_000}

// JSON returns the model as a catalog stores it.
func (m *Model) JSON() []byte {
	text := jsontext.Value(m.compactJSON())
	_ = text.Format(jsontext.WithIndent("  "), jsontext.PreserveRawStrings(true)) // it is well-formed
	return text
}

func (m *Model) compactJSON() []byte {
	w := writer{spell: m.spell}
	w.model(m, m.content())
	return w.out
}

// jsonWriter writes compact JSON, and remembers where each value came from.
type jsonWriter struct {
	out []byte
	// origins has one entry for each value, in document order.
	origins []document.Node
	// inObject has one entry for each open container.
	inObject []bool
}

// start begins a value. The key counts only inside an object.
func (w *jsonWriter) start(key string, origin document.Node) {
	w.origins = append(w.origins, origin)
	if len(w.inObject) == 0 {
		return
	}
	if last := w.out[len(w.out)-1]; last != '{' && last != '[' {
		w.out = append(w.out, ',')
	}
	if w.inObject[len(w.inObject)-1] {
		w.out = append(appendEscaped(w.out, key), ':')
	}
}

func (w *jsonWriter) open(key string, bracket byte, origin document.Node) {
	w.start(key, origin)
	w.out, w.inObject = append(w.out, bracket), append(w.inObject, bracket == '{')
}

func (w *jsonWriter) close(bracket byte) {
	w.out, w.inObject = append(w.out, bracket), w.inObject[:len(w.inObject)-1]
}

func (w *jsonWriter) literal(key, text string, origin document.Node) {
	w.start(key, origin)
	w.out = append(w.out, text...)
}

func (w *jsonWriter) text(key, text string, origin document.Node) {
	w.start(key, origin)
	w.out = appendEscaped(w.out, text)
}

func (w *jsonWriter) copy(key string, value document.Node) {
	switch value.Kind() {
	case document.Object:
		w.open(key, '{', value)
		for name, member := range value.Members() {
			w.copy(name, member)
		}
		w.close('}')
	case document.Array:
		w.open(key, '[', value)
		for item := range value.Items() {
			w.copy("", item)
		}
		w.close(']')
	case document.String:
		w.text(key, value.Text(), value)
	default:
		w.literal(key, string(value.AppendJSON(nil)), value)
	}
}

// appendEscaped quotes text as .NET does by default, so that a file has the same bytes whichever compiler wrote it.
func appendEscaped(out []byte, text string) []byte {
	const controls, letters = "\b\f\n\r\t\\", `bfnrt\`
	out = append(out, '"')
	for _, c := range text {
		switch {
		case c >= ' ' && c <= '~' && c != '\\' && c != '"' && c != '\'' && c != '+' && c != '<' && c != '>' && c != '&' && c != '`':
			out = append(out, byte(c))
		case strings.ContainsRune(controls, c):
			out = append(out, '\\', letters[strings.IndexRune(controls, c)])
		default:
			for _, unit := range utf16.AppendRune(nil, c) {
				out = fmt.Appendf(out, `\u%04X`, unit)
			}
		}
	}
	return append(out, '"')
}
