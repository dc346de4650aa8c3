package document

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"umwelt/core/change"
)

func parseJSON(ctx context.Context, name string, data []byte, limits Limits) (*Document, error) {
	b := newBuilder(ctx, name, data, limits, estimateValues(data))
	source := b.doc.source
	// The decoder reads a bytes.Buffer in place. The builder finds duplicate
	// keys faster than the decoder does, from hashes that it needs anyway.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true))
	end, wantKey := 0, false
	nextEscape := indexFrom(source, 0, '\\')
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return nil, b.jsonError(err)
		}
		previous := end
		end = int(decoder.InputOffset())
		switch kind := token.Kind(); kind {
		case '"':
			start := previous + 2 // as in `: "`
			if source[start-2] != ':' || source[start-1] != ' ' || source[start] != '"' {
				start = indexFrom(source, previous, '"')
			}
			text := span{uint32(start + 1), uint32(end - start - 2)}
			if nextEscape < end {
				text, nextEscape = b.unescape(source[start:end]), indexFrom(source, end, '\\')
			}
			if wantKey {
				b.setKey(text, uint32(start))
				wantKey = false
				continue
			}
			err = b.scalar(String, text, uint32(start))
		case '{':
			err = b.begin(Object, uint32(end-1))
		case '[':
			err = b.begin(Array, uint32(end-1))
		case '}', ']':
			err = b.end()
		default:
			start := end - 1
			for start > previous && source[start-1] > ' ' && source[start-1] != ',' && source[start-1] != ':' {
				start--
			}
			err = b.scalar(literalKind(kind), span{uint32(start), uint32(end - start)}, uint32(start))
		}
		if err != nil {
			return nil, err
		}
		if len(b.open) == 0 {
			break
		}
		wantKey = b.inObject()
	}
	if rest := strings.TrimLeft(source[end:], " \t\r\n"); rest != "" {
		return nil, change.Errorf(SyntaxError, b.doc.place(uint32(len(source)-len(rest))), "invalid JSON: text follows the top-level value")
	}
	return b.doc, nil
}

// estimateValues sizes the tree so that it seldom has to grow. Commas inside
// strings count too, hence the cap.
func estimateValues(data []byte) int {
	count := 1
	for _, separator := range []byte(",{[") {
		count += bytes.Count(data, []byte{separator})
	}
	return min(count, len(data)/8+1)
}

func literalKind(token jsontext.Kind) Kind {
	switch token {
	case 'n':
		return Null
	case 't', 'f':
		return Bool
	}
	return Number
}

// indexFrom returns the offset of the next c, or else the length of the source.
func indexFrom(source string, offset int, c byte) int {
	if i := strings.IndexByte(source[offset:], c); i >= 0 {
		return offset + i
	}
	return len(source)
}

func (b *builder) unescape(quoted string) span {
	before := len(b.decoded)
	if cap(b.decoded)-before < len(quoted) {
		// Room that is never written to costs a large file nothing, and copying does.
		b.decoded = append(make([]byte, 0, 2*before+len(quoted)+len(b.doc.source)/8), b.decoded...)
	}
	b.decoded, _ = jsontext.AppendUnquote(b.decoded, quoted) // the decoder has validated it
	return b.decodedSince(before)
}

func (b *builder) jsonError(err error) error {
	offset := len(b.doc.source)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset, err = min(offset, int(syntax.ByteOffset)), syntax.Err
	}
	at := b.doc.place(uint32(offset))
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return change.Errorf(SyntaxError, at, "invalid JSON: the file ends in the middle of a value")
	case len(b.open) == b.limits.MaxDepth:
		return b.tooDeep(at)
	}
	return change.Errorf(SyntaxError, at, "invalid JSON: %v", err)
}
