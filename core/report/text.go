package report

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
)

// Text writes a report for a terminal or a log, the verdict first.
func Text(r Report, colour bool) []byte {
	w := textWriter{colour: colour}
	if r.Verdict != "" {
		fmt.Fprintf(&w, "%s: %s\n", w.paint(toneStyles[r.Tone], r.Verdict), Printable(r.Summary))
	}
	for _, section := range r.Sections {
		if !section.empty() {
			w.section(section)
		}
	}
	if r.Footnote != "" {
		w.section(Section{Notes: []string{r.Footnote}})
	}
	return w.Bytes()
}

const (
	bold  = "1"
	faint = "2"
)

var toneStyles = [...]string{Neutral: bold, Good: "1;32", Caution: "1;33", Bad: "1;31"}

type textWriter struct {
	bytes.Buffer
	colour bool
}

func (w *textWriter) paint(style, text string) string {
	if !w.colour {
		return Printable(text)
	}
	return "\x1b[" + style + "m" + Printable(text) + "\x1b[0m"
}

func (w *textWriter) section(s Section) {
	if w.Len() > 0 {
		w.WriteByte('\n')
	}
	if s.Title != "" {
		fmt.Fprintln(w, w.paint(bold, s.Title))
	}
	for _, note := range s.Notes {
		fmt.Fprintln(w, w.paint(faint, note))
	}
	width := 0
	for _, entry := range s.Entries {
		width = max(width, len(entry.Label))
	}
	for _, entry := range s.Entries {
		indent, padding := strings.Repeat(" ", len(entry.Label)+4), ""
		if s.Head != nil {
			indent, padding = "      ", strings.Repeat(" ", width-len(entry.Label))
		}
		fmt.Fprintf(w, "  %s%s  %s\n", w.paint(toneStyles[entry.Tone], entry.Label), padding, Printable(entry.text()))
		if entry.Location != nil {
			fmt.Fprintln(w, indent+w.paint(faint, "at "+entry.Location.String()))
		}
		for _, detail := range entry.Details {
			fmt.Fprintln(w, indent+Printable(detail.Text))
			if detail.Location != nil {
				fmt.Fprintln(w, indent+w.paint(faint, "  at "+detail.Location.String()))
			}
		}
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range s.Rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = Printable(cell)
		}
		fmt.Fprintln(table, "  "+strings.Join(cells, "\t"))
	}
	_ = table.Flush() // a bytes.Buffer cannot fail
}

// Printable makes users' text safe on one line of a terminal or a CI log. It
// spells out control characters, and breaks up the "##[" that starts a logging
// command anywhere in a line, and the "::" that does at its start.
func Printable(text string) string {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "##[", `##\[`), "##vso[", `##vso\[`)
	if strings.HasPrefix(strings.TrimSpace(text), "::") {
		text = strings.Replace(text, "::", `:\:`, 1)
	}
	hidden := func(c rune) bool {
		return unicode.IsControl(c) || c > unicode.MaxASCII && unicode.In(c, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
	}
	if text = strings.ToValidUTF8(text, "\uFFFD"); !strings.ContainsFunc(text, hidden) {
		return text
	}
	var out strings.Builder
	for _, c := range text {
		if hidden(c) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(c), "'"))
		} else {
			out.WriteRune(c)
		}
	}
	return out.String()
}
