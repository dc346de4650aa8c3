package report

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"umwelt/core/change"
)

// mostMarkdownBytes keeps a report within the 65,536 characters of a pull request comment.
const mostMarkdownBytes = 60_000

// Markdown writes a report for a pull request. Of a very long one, each section
// shows its first entries and counts the rest.
func Markdown(r Report) []byte {
	most := 1
	for _, s := range r.Sections {
		most = max(most, len(s.Entries), len(s.Rows))
	}
	for ; ; most = min(most/2, mostMarkdownBytes/16) {
		if out := markdownUpTo(r, most); len(out) <= mostMarkdownBytes || most == 1 {
			return out
		}
	}
}

func markdownUpTo(r Report, most int) []byte {
	var out bytes.Buffer
	if r.Title != "" {
		fmt.Fprintf(&out, "# %s\n\n", Escape(r.Title))
	}
	if r.Verdict != "" {
		fmt.Fprintf(&out, "**%s**: %s\n\n", Escape(r.Verdict), Escape(r.Summary))
	}
	for _, s := range r.Sections {
		if s.empty() {
			continue
		}
		if s.Title != "" && s.Nested {
			fmt.Fprintf(&out, "### %s\n\n", Escape(s.Title))
		} else if s.Title != "" {
			fmt.Fprintf(&out, "## %s\n\n", Escape(s.Title))
		}
		markdownNotes(&out, s)
		mermaid(&out, s.Graph)
		if entries := s.Entries[:min(most, len(s.Entries))]; s.Head != nil {
			markdownEntryTable(&out, s.Head, entries)
		} else {
			markdownEntries(&out, entries)
		}
		markdownTable(&out, s.Rows[:min(most, len(s.Rows))])
		if left := max(len(s.Entries)-most, 0) + max(len(s.Rows)-most, 0); left > 0 {
			fmt.Fprintf(&out, "_And %d more, which the text and JSON outputs list._\n\n", left)
		}
	}
	if r.Footnote != "" {
		fmt.Fprintf(&out, "_%s_\n\n", Escape(r.Footnote))
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

func markdownNotes(out *bytes.Buffer, s Section) {
	for i, note := range s.Notes {
		if s.Listed {
			out.WriteString("- ")
		}
		if fmt.Fprintln(out, Escape(note)); !s.Listed || i+1 == len(s.Notes) {
			out.WriteByte('\n')
		}
	}
}

func markdownEntryTable(out *bytes.Buffer, head []string, entries []Entry) {
	fmt.Fprintf(out, "| %s |\n%s|\n", strings.Join(escapeAll(head), " | "), strings.Repeat("|---", len(head)))
	for _, entry := range entries {
		fmt.Fprintf(out, "| %s | **%s** | %s |\n", strings.Join(escapeAll(entry.Cells), " | "), Escape(entry.Label), strings.Join(escapeAll(entry.lines()[1:]), "<br>"))
	}
	out.WriteByte('\n')
}

func escapeAll(texts []string) []string {
	escaped := make([]string, len(texts))
	for i, text := range texts {
		escaped[i] = Escape(text)
	}
	return escaped
}

func markdownEntries(out *bytes.Buffer, entries []Entry) {
	for _, entry := range entries {
		fmt.Fprintf(out, "- **%s** %s%s\n", Escape(strings.ToUpper(entry.Label)), Escape(entry.text()), markdownPlace(entry.Location))
		for _, detail := range entry.Details {
			fmt.Fprintf(out, "  - %s%s\n", Escape(detail.Text), markdownPlace(detail.Location))
		}
	}
	if len(entries) > 0 {
		out.WriteByte('\n')
	}
}

func markdownPlace(at *change.Location) string {
	if at == nil {
		return ""
	}
	return " (" + Escape(at.String()) + ")"
}

// markdownTable leaves the head empty, because rows have none.
func markdownTable(out *bytes.Buffer, rows [][]string) {
	columns := 0
	for _, row := range rows {
		columns = max(columns, len(row))
	}
	if columns == 0 {
		return
	}
	fmt.Fprintf(out, "%s|\n%s|\n", strings.Repeat("| ", columns), strings.Repeat("|---", columns))
	for _, row := range rows {
		for _, cell := range row {
			fmt.Fprintf(out, "| %s ", Escape(cell))
		}
		out.WriteString("|\n")
	}
	out.WriteByte('\n')
}

// Escape makes plain text safe in Markdown: it can start no markup, link or
// mention. Characters that mean nothing where they stand are left readable.
func Escape(text string) string {
	text = Printable(strings.Join(strings.Fields(text), " "))
	inWord := func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }
	numberEnds := len(text) - len(strings.TrimLeft(text, "0123456789"))
	var out strings.Builder
	for i, c := range text {
		before, _ := utf8.DecodeLastRuneInString(text[:i])
		after, _ := utf8.DecodeRuneInString(text[i+utf8.RuneLen(c):])
		switch {
		case strings.ContainsRune("\\`*[]<>&|~$", c),
			c == '_' && (!inWord(before) || !inWord(after)),
			c == '#' && !inWord(before),
			i == 0 && strings.ContainsRune("-+=", c),
			i > 0 && i == numberEnds && (c == '.' || c == ')') && !inWord(after),
			c == ':' && after == '/',
			c == '.' && i >= 3 && strings.EqualFold(text[i-3:i], "www"):
			out.WriteByte('\\')
		}
		out.WriteRune(c)
		// GitHub finds mentions and issue numbers after it has removed the escapes.
		if c == '@' && unicode.IsLetter(after) || (c == '@' || c == '#') && !inWord(before) && unicode.IsDigit(after) {
			out.WriteString("&#8203;")
		}
	}
	return out.String()
}
