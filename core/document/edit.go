package document

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"umwelt/core/change"
)

// NotEditable is the error for a file that cannot be changed without touching more than was asked.
var NotEditable = change.ErrorCode("NOT_EDITABLE", "A value cannot be changed in place: it is escaped, shared through an anchor, or no longer there.")

// Edit gives a string or a number a new text.
type Edit struct {
	Value Node
	Text  string
}

// Rewrite returns data, the file that the values were parsed from, with only
// those values' own bytes changed. Encoding, line ends, quotes and comments stay.
// Each edit is proved by parsing the outcome.
func Rewrite(ctx context.Context, data []byte, limits Limits, edits ...Edit) ([]byte, error) {
	// From the end, so that no edit moves the place of another.
	edits = slices.SortedFunc(slices.Values(edits), func(a, b Edit) int { return b.Value.Order() - a.Value.Order() })
	if len(edits) == 0 {
		return data, nil
	}
	original := edits[0].Value.Document()
	return EditText(original.Name(), data, func(text string) (_ string, err error) {
		done := map[int]string{}
		for _, edit := range edits {
			done[edit.Value.Order()] = edit.Text
			text, err = edit.apply(text, func(candidate string) bool {
				parsed, err := Parse(ctx, original.Name(), []byte(candidate), limits)
				return err == nil && sameExcept(original, parsed, done)
			})
			if err != nil {
				return "", err
			}
		}
		return text, nil
	})
}

// apply tries the places after the value's key where its text occurs: a comment
// or the key itself may hold the same text.
func (e Edit) apply(text string, proved func(candidate string) bool) (string, error) {
	const mostPlaces = 8
	old, from := e.Value.Text(), offsetOf(text, e.Value.Location())
	for range mostPlaces {
		found := strings.Index(text[from:], old)
		if found < 0 || old == "" {
			break
		}
		from += found + len(old)
		// A bare number that becomes text needs quotes in JSON.
		for _, spelling := range []string{e.Text, string(appendQuoted(nil, e.Text))} {
			if candidate := text[:from-len(old)] + spelling + text[from:]; proved(candidate) {
				return candidate, nil
			}
		}
	}
	return "", e.Value.Errorf(NotEditable, "cannot change %q without changing more of the file; write %q here by hand", Excerpt(old), e.Text)
}

// offsetOf returns an offset at or shortly before a place.
func offsetOf(text string, at *change.Location) int {
	offset := 0
	for range at.Line - 1 {
		end := strings.IndexByte(text[offset:], '\n')
		if end < 0 {
			return 0 // the lines end in something else
		}
		offset += end + 1
	}
	return min(offset+at.Column-1, len(text))
}

// sameExcept reports whether two documents differ only by the given texts, which are keyed by order.
func sameExcept(before, after *Document, texts map[int]string) bool {
	if before.Size() != after.Size() {
		return false
	}
	for old := range before.Root().Descendants() {
		now := Node{after, old.index}
		text, edited := texts[old.Order()]
		if !edited {
			text = old.Text()
		}
		keepsKind := now.Kind() == old.Kind() || edited && now.Kind() == String
		if !keepsKind || now.Text() != text || now.Key() != old.Key() || now.Len() != old.Len() {
			return false
		}
	}
	return true
}

// EditText hands a file to edit as UTF-8 without a byte order mark, and returns
// the outcome in the file's own encoding.
func EditText(name string, data []byte, edit func(text string) (string, error)) ([]byte, error) {
	mark, codec := "", encoding.Nop
	for candidate, candidateCodec := range map[string]encoding.Encoding{
		"\xEF\xBB\xBF": encoding.Nop,
		"\xFF\xFE":     unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"\xFE\xFF":     unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		if bytes.HasPrefix(data, []byte(candidate)) {
			mark, codec = candidate, candidateCodec
		}
	}
	text, _ := codec.NewDecoder().Bytes(data[len(mark):]) // a failure shows in the round trip
	if back, _ := codec.NewEncoder().Bytes(text); !bytes.Equal(back, data[len(mark):]) {
		return nil, change.Errorf(NotEditable, nil, "%s: it starts as UTF-16 but is not, so writing it would damage it", name)
	}
	edited, err := edit(string(text))
	if err != nil {
		return nil, err
	}
	encoded, err := codec.NewEncoder().String(edited)
	return []byte(mark + encoded), err
}
