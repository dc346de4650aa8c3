package report

import (
	"cmp"
	"fmt"
	"strings"
)

// GitHub writes each entry as a workflow command, which GitHub Actions shows at
// its line, and then the whole report as text for the log.
func GitHub(r Report, setting Setting) []byte {
	levels := [...]string{Neutral: "notice", Good: "notice", Caution: "warning", Bad: "error"}
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	var out []byte
	for _, section := range r.Sections {
		for _, entry := range section.Entries {
			out = fmt.Appendf(out, "::%s ", levels[entry.Tone])
			if at := entry.pinned(); at != nil {
				out = fmt.Appendf(out, "file=%s,line=%d,col=%d,", property.Replace(Printable(setting.FromTop(at.File))), at.Line, at.Column)
			}
			lines := entry.lines()
			for i, line := range lines {
				lines[i] = strings.ReplaceAll(Printable(line), "%", "%25")
			}
			out = fmt.Appendf(out, "title=%s::%s\n", property.Replace(Printable(entry.ID)), strings.Join(lines, "%0A"))
		}
	}
	return append(out, Text(r, false)...)
}

// MSBuild writes each note and each entry on one line, in the form that
// MSBuild and editors read as errors and warnings.
func MSBuild(r Report) []byte {
	var out []byte
	for _, section := range r.Sections {
		for _, note := range section.Notes {
			out = fmt.Appendf(out, "%s\n", quiet(note))
		}
		for _, entry := range section.Entries {
			message := strings.Join(append([]string{entry.Message}, entry.lines()[1:]...), "; ")
			code := cmp.Or(entry.Alias, entry.ID)
			if entry.Tone < Caution {
				out = fmt.Appendf(out, "%s\n", quiet(code+" "+message))
				continue
			}
			origin := "umwelt "
			if at := entry.pinned(); at != nil {
				origin = fmt.Sprintf("%s(%d,%d)", Printable(at.File), at.Line, at.Column)
			}
			out = fmt.Appendf(out, "%s: %s %s: %s\n", origin, map[Tone]string{Caution: "warning", Bad: "error"}[entry.Tone], code, Printable(message))
		}
	}
	return out
}

// quiet keeps a message from being read as a diagnostic, which MSBuild finds by
// the word "error" or "warning" and a colon after it.
func quiet(text string) string {
	if lower := strings.ToLower(text); strings.Contains(lower, "error") || strings.Contains(lower, "warning") {
		text = strings.ReplaceAll(text, ":", "\u2236")
	}
	return Printable(text)
}
