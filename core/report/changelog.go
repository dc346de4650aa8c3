package report

import (
	"fmt"
	"strings"
	"time"

	"umwelt/core/version"
)

// Release is one section of a changelog.
type Release struct {
	Version version.Version
	Date    time.Time
	// Owner tells apart the sections that several writers have for one version.
	// A section with an owner replaces only one with the same owner.
	Owner  string
	Note   string
	Groups []Group
}

// Group is a list under a heading. An empty one is left out.
type Group struct {
	Title string
	Items []Item
}

// Item is one change.
type Item struct{ Text, Aside string }

// Into returns a changelog with the release in it: in place of the section for
// the same version, or else above the first lower one. All other bytes stay.
func (r Release) Into(changelog string) string {
	newline := "\n"
	if first, _, _ := strings.Cut(changelog, "\n"); strings.HasSuffix(first, "\r") {
		newline = "\r\n"
	}
	if strings.TrimSpace(changelog) == "" {
		changelog = "# Changelog" + newline
	}
	body := strings.ReplaceAll(r.body(), "\n", newline)
	whole := fmt.Sprintf("## %s - %s%s%s", r.Version, r.Date.UTC().Format(time.DateOnly), newline, body)
	sections := sectionsOf(changelog)
	for _, s := range sections {
		_, old, _ := strings.Cut(changelog[s.start:s.end], "\n")
		switch {
		case s.version != r.Version || !strings.Contains(old, r.marker()):
		case old == body: // keeps its date
			return changelog
		default:
			return changelog[:s.start] + whole + changelog[s.end:]
		}
	}
	for _, s := range sections {
		if !s.version.IsZero() && !r.Version.Less(s.version) {
			return changelog[:s.start] + whole + newline + changelog[s.start:]
		}
	}
	for !strings.HasSuffix(changelog, "\n"+newline) {
		changelog += newline
	}
	return changelog + whole
}

func (r Release) marker() string {
	if r.Owner == "" {
		return ""
	}
	return "<!-- umwelt: " + r.Owner + " -->"
}

func (r Release) body() string {
	var out strings.Builder
	if r.Owner != "" {
		fmt.Fprintf(&out, "\n%s\n", r.marker())
	}
	fmt.Fprintf(&out, "\n_%s_\n", Escape(r.Note))
	for _, group := range r.Groups {
		if len(group.Items) > 0 {
			fmt.Fprintf(&out, "\n### %s\n\n", group.Title)
		}
		for _, item := range group.Items {
			fmt.Fprintf(&out, "- %s _(%s)_\n", Escape(item.Text), Escape(item.Aside))
		}
	}
	return out.String()
}

// changelogSection runs from a heading to the last line of text below it.
type changelogSection struct {
	start, end int
	// version is zero under a heading such as "Unreleased".
	version version.Version
}

func sectionsOf(changelog string) (sections []changelogSection) {
	offset, fence, open := 0, "", false
	for line := range strings.Lines(changelog) {
		start, text := offset, strings.TrimSpace(line)
		offset += len(line)
		switch {
		case fence != "":
			if strings.HasPrefix(text, fence) {
				fence = ""
			}
		case strings.HasPrefix(text, "```") && !strings.Contains(strings.TrimLeft(text, "`"), "`"), strings.HasPrefix(text, "~~~"):
			fence = text[:len(text)-len(strings.TrimLeft(text, text[:1]))]
		case strings.HasPrefix(line, "## "):
			number, _, _ := strings.Cut(strings.TrimLeft(text, "#[ "), " ")
			number, _, _ = strings.Cut(number, "]")
			v, _ := version.Parse(number)
			sections, open = append(sections, changelogSection{start: start, version: v}), true
		case strings.HasPrefix(line, "# "), strings.HasPrefix(line, "[") && strings.Contains(line, "]: "):
			open = false // another document, or the links at the foot
		}
		if open && text != "" {
			sections[len(sections)-1].end = offset
		}
	}
	// A fence that is never closed would stretch one section over all later ones.
	if fence != "" && open {
		sections[len(sections)-1].version = version.Version{}
	}
	return sections
}
