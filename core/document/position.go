package document

import (
	"strings"
	"unicode/utf8"

	"umwelt/core/change"
)

type mark struct{ line, column uint32 }

// Location returns the value's place; an object's member is at its key. It
// returns nil for an absent value.
func (n Node) Location() *change.Location {
	if n.doc == nil {
		return nil
	}
	at := n.doc.place(n.raw().at)
	at.Pointer = n.Pointer()
	return at
}

func (d *Document) place(at uint32) *change.Location {
	var m mark
	if d.marks != nil {
		m = d.marks[at]
	} else {
		m = d.markOfOffset(int(at))
	}
	return &change.Location{File: d.name, Line: int(m.line), Column: int(m.column)}
}

// blockSize is the distance between remembered positions. Counting line ends a
// block at a time is many times faster than listing them.
const blockSize = 2048

func (d *Document) markOfOffset(offset int) mark {
	d.indexLines.Do(func() {
		d.blocks = append(make([]mark, 0, len(d.source)/blockSize+1), mark{1, 1})
		for end := blockSize; end <= len(d.source); end += blockSize {
			d.blocks = append(d.blocks, d.blocks[len(d.blocks)-1].after(d.source[end-blockSize:end]))
		}
	})
	block := offset / blockSize
	return d.blocks[block].after(d.source[block*blockSize : offset])
}

// after returns the position behind text. The text may start or end inside a character.
func (m mark) after(text string) mark {
	if last := strings.LastIndexByte(text, '\n'); last >= 0 {
		m = mark{m.line + uint32(strings.Count(text, "\n")), 1}
		text = text[last+1:]
	}
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			m.column++
		}
	}
	return m
}
