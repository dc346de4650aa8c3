package contract

import (
	"strings"

	"umwelt/core/change"
)

// splitter cuts Markdown into invariants. Where it is in doubt, text counts:
// a false alarm is better than a guarantee that changes unseen.
type splitter struct {
	file string
	all  []invariant
	// words and line belong to the invariant being read.
	words []string
	line  int
	// items holds the list items around it, which give a nested one its meaning.
	items  []item
	inCode bool
}

type item struct {
	indent int
	text   string
}

func splitMarkdown(file, markdown string) []invariant {
	s := splitter{file: file}
	for i, line := range strings.Split(withoutComments(markdown), "\n") {
		if s.read(line); s.line == 0 && s.words != nil {
			s.line = i + 1
		}
	}
	s.finish()
	return s.all
}

// withoutComments keeps the line breaks, and with them the lines' numbers.
func withoutComments(markdown string) string {
	var out strings.Builder
	for {
		text, rest, _ := strings.Cut(markdown, "<!--")
		comment, after, closed := strings.Cut(rest, "-->")
		if !closed {
			return out.String() + markdown
		}
		out.WriteString(text + strings.Repeat("\n", strings.Count(comment, "\n")))
		markdown = after
	}
}

func (s *splitter) read(line string) {
	fields := strings.Fields(line)
	indent := len(line) - len(strings.TrimLeft(line, " \t"))
	switch {
	case len(fields) > 0 && strings.HasPrefix(fields[0], "```"):
		s.inCode = !s.inCode
	case s.inCode:
	case len(fields) == 0:
		s.finish()
	case len(line) > 2 && strings.Trim(line, "=-|: \r") == "":
		// It is a rule, or underlines a heading or the head of a table.
		if s.items == nil && !endsSentence(s.words) {
			s.words = nil
		}
		s.finish()
		return
	case strings.Trim(fields[0], "#") == "":
		s.finish()
		if s.items = nil; endsSentence(fields) {
			s.words = fields[1:]
		}
		return
	case fields[0] == "|":
		s.finish()
	case s.startsItem(fields[0], indent):
		s.finish()
		for len(s.items) > 0 && s.items[len(s.items)-1].indent >= indent {
			s.items = s.items[:len(s.items)-1]
		}
		s.items, fields = append(s.items, item{indent: indent}), fields[1:]
	case s.words == nil && indent == 0:
		s.items = nil
	}
	s.words = append(s.words, fields...)
}

func endsSentence(words []string) bool {
	return len(words) > 0 && strings.ContainsAny(words[len(words)-1][len(words[len(words)-1])-1:], ".:!")
}

// startsItem is false for a dash or a number that reflowing has put first in a line of a sentence.
func (s *splitter) startsItem(word string, indent int) bool {
	digits := strings.TrimRight(word, ".)")
	isNumber := len(digits) == len(word)-1 && digits != "" && strings.Trim(digits, "0123456789") == ""
	isSibling := len(s.items) > 0 && indent <= s.items[len(s.items)-1].indent
	return (isNumber || word == "-" || word == "*" || word == "+") && (s.words == nil || isSibling || endsSentence(s.words))
}

func (s *splitter) finish() {
	if text := strings.Join(s.words, " "); text != "" {
		if depth := len(s.items); depth > 0 {
			if depth > 1 {
				text = s.items[depth-2].text + " " + text
			}
			s.items[depth-1].text = text
		}
		s.all = append(s.all, invariant{text, &change.Location{File: s.file, Line: s.line, Column: 1}})
	}
	s.words, s.line = nil, 0
}
