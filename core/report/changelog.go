package report

import (
	"fmt"
	"slices"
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

// sectionsOf also finds releases under the headings that other tools write, so
// that replacing a section never takes an older release with it.
func sectionsOf(changelog string) (sections []changelogSection) {
	lines := slices.Collect(strings.Lines(changelog))
	offset, closer, open := 0, "", false
	for i, line := range lines {
		start, text := offset, strings.TrimSpace(line)
		offset += len(line)
		underlined := i+1 < len(lines) && isUnderline(strings.TrimSpace(lines[i+1]))
		switch v := versionIn(text); {
		case closer != "":
			if strings.HasPrefix(text, closer) || closer == "-->" && strings.Contains(text, closer) {
				closer = ""
			}
		case strings.HasPrefix(text, "```") && !strings.Contains(strings.TrimLeft(text, "`"), "`"), strings.HasPrefix(text, "~~~"):
			closer = text[:len(text)-len(strings.TrimLeft(text, text[:1]))]
		case strings.HasPrefix(text, "<!--") && !strings.Contains(text, "-->"):
			closer, open = "-->", false
		case strings.HasPrefix(text, "## "), !v.IsZero() && (underlined || text[0] == '#'):
			sections, open = append(sections, changelogSection{start: start, version: v}), true
		case strings.HasPrefix(text, "# "), strings.HasPrefix(line, "[") && strings.Contains(line, "]: "), underlined && text != "" && text[0] != '-':
			open = false // another document, or the links at the foot
		}
		if open && text != "" {
			sections[len(sections)-1].end = offset
		}
	}
	// A fence that is never closed would stretch one section over all later ones.
	if closer != "" && open {
		sections[len(sections)-1].version = version.Version{}
	}
	return sections
}

func isUnderline(text string) bool {
	return len(text) >= 3 && (strings.Trim(text, "=") == "" || strings.Trim(text, "-") == "")
}

// versionIn returns the version among the first two words of a heading, as in "### [1.0.1](url)" or "Version 1.0.1".
func versionIn(heading string) version.Version {
	words := strings.FieldsFunc(heading, func(c rune) bool { return strings.ContainsRune("#[]():* ", c) })
	for _, word := range words[:min(len(words), 2)] {
		if v, err := version.Parse(word); err == nil && (strings.Contains(word, ".") || word == words[0] && strings.HasPrefix(heading, "## ")) {
			return v
		}
	}
	return version.Version{}
}
