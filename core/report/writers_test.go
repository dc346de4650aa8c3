package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"umwelt/core/change"
	"umwelt/core/version"
)

var awkwardTexts = []string{
	"a\n::error::b", "::stop-commands::x", " ::warning::x", "##[error]x", "100%0A, a: b", "\x1b[31mred\r", "\xff", "x : error AB1: y",
	"# title", "- item", "1. item", "1)", "> quote", "---", "===", "a | b", "`code`", "```", "*a* __b__ ~~c~~", "<img src=x>", "<!-- c", "&amp;",
	"[a](b) ![c](d)", "[a]: b", "https://example.com www.example.com a@example.com", "a\\", "    indented", "a\n\n## 9.9.9", "{0} {{",
}

var anywhere = Setting{FromTop: func(file string) string { return file }, Version: "1.0.0"}

// reportOf has the text in every place where a user's can be.
func reportOf(text string) Report {
	at := &change.Location{File: text, Line: 3, Column: 4}
	entry := Entry{Label: "error", Tone: Bad, ID: "CODE", Key: text, Message: text, Location: at, Details: []Detail{{text, at}, {text, at}}}
	return Report{Verdict: "FAILED", Summary: text, Sections: []Section{
		{Title: text, Notes: []string{text}, Entries: []Entry{entry}}, {Rows: [][]string{{text, text}}},
	}}
}

// structure lists all that a renderer makes of Markdown, apart from its text.
func structure(markdown []byte) (kinds []string) {
	root := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(markdown))
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && n.Kind() != ast.KindText {
			kinds = append(kinds, n.Kind().String())
		}
		return ast.WalkContinue, nil
	})
	return kinds
}

func TestUsersTextStaysText(t *testing.T) {
	changelog := func(text string) []byte {
		return []byte(Release{Note: "Note.", Groups: []Group{{"Added", []Item{{text, text}}}}}.Into(""))
	}
	command := regexp.MustCompile(`(?m)^\s*::|##\[|[\x1b\r]`)
	for _, text := range awkwardTexts {
		r := reportOf(text)
		if got := structure(Markdown(r)); !slices.Equal(got, structure(Markdown(reportOf("plain")))) {
			t.Errorf("%q became markup: %v", text, got)
		}
		if got := structure(changelog(text)); !slices.Equal(got, structure(changelog("plain"))) {
			t.Errorf("%q became markup in the changelog: %v", text, got)
		}
		if got := Text(r, false); command.Match(got) {
			t.Errorf("%q became a command: %q", text, got)
		}
		annotation, rest, _ := bytes.Cut(GitHub(r, anywhere), []byte("\n"))
		if !regexp.MustCompile(`^::error file=[^:,]+,line=3,col=4,title=CODE::`).Match(annotation) || bytes.Count(annotation, []byte("%0A")) != 2 || command.Match(rest) {
			t.Errorf("%q changed the annotation: %q", text, annotation)
		}
		if lines := strings.Split(string(MSBuild(r)), "\n"); len(lines) != 3 || strings.Contains(lines[0], "error AB1:") {
			t.Errorf("%q changed the build log: %q", text, lines)
		}
	}
}

func TestEscapeLeavesOrdinaryTextReadable(t *testing.T) {
	const ordinary = "1.2.0 has 'pet_id' at GET /pets/{id} (Type:Pump-1#Removed), System@2."
	if got := Escape(ordinary); got != ordinary {
		t.Error(got)
	}
	if got := Escape("@team #12"); got != `@&#8203;team \#&#8203;12` {
		t.Error(got)
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	r := reportOf("plain")
	r.Sections[0].Entries = slices.Repeat(r.Sections[0].Entries, 20_000)
	got := string(Markdown(r))
	if shown := strings.Count(got, "- **ERROR**"); len(got) > 65_536 || shown < 100 || !strings.Contains(got, fmt.Sprint("And ", 20_000-shown, " more")) {
		t.Errorf("%d bytes show %d entries", len(got), shown)
	}
}

// The checks are what the SARIF 2.1.0 schema requires of the properties that are written.
func TestSARIFMeetsItsSchema(t *testing.T) {
	type location struct {
		ID               int
		Message          struct{ Text string }
		PhysicalLocation struct {
			ArtifactLocation struct{ URI string }
			Region           struct{ StartLine, StartColumn int }
		}
	}
	for _, text := range append(awkwardTexts, "v1.0.0:api/a b.yaml", "/top/é.json") {
		var log struct {
			Schema  string `json:"$schema"`
			Version string
			Runs    []struct {
				Tool struct {
					Driver struct {
						Name, SemanticVersion string
						Rules                 []struct {
							ID               string
							ShortDescription struct{ Text string }
						}
					}
				}
				ColumnKind string
				Properties map[string]any
				Results    []struct {
					RuleID, Level               string
					RuleIndex                   int
					Message                     struct{ Text string }
					PartialFingerprints         map[string]string
					Locations, RelatedLocations []location
				}
			}
		}
		decoder := json.NewDecoder(bytes.NewReader(SARIF(reportOf(text), anywhere)))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&log); err != nil {
			t.Fatal(err)
		}
		driver, result := log.Runs[0].Tool.Driver, log.Runs[0].Results[0]
		place := result.Locations[0].PhysicalLocation
		uri, err := url.Parse(place.ArtifactLocation.URI)
		if err != nil || strings.TrimPrefix(uri.Path, "./") != text || !regexp.MustCompile(`^[\w./:%@&=+$,;~-]+$`).MatchString(place.ArtifactLocation.URI) {
			t.Errorf("%q has the URI %q", text, place.ArtifactLocation.URI)
		}
		if log.Version != "2.1.0" || driver.Name == "" || driver.Rules[result.RuleIndex].ID != result.RuleID || result.Level != "error" ||
			result.Message.Text == "" || place.Region.StartLine != 3 || result.RelatedLocations[0].ID == result.RelatedLocations[1].ID {
			t.Errorf("%q gave %+v", text, log)
		}
		if regexp.MustCompile(`[^\\]\]\(|(^|[^{])\{0\}`).MatchString(result.Message.Text) {
			t.Errorf("%q became a link or a placeholder", result.Message.Text)
		}
	}
	if got := string(SARIF(Report{}, anywhere)); !strings.Contains(got, `"results": []`) {
		t.Errorf("an empty run must say so: %s", got)
	}
}

func TestAChangelogKeepsAllElse(t *testing.T) {
	const own = "## 1.2.0 - 2030-01-02\n\n_New._\n"
	for _, c := range []struct{ name, owner, before, after string }{
		{"no file", "", "", "# Changelog\n\n" + own},
		{"no final line end", "", "# Log\n\nText", "# Log\n\nText\n\n" + own},
		{"between versions", "", "## Unreleased\n## 2.0.0\n## [1.1.0] - x\nold", "## Unreleased\n## 2.0.0\n" + own + "\n## [1.1.0] - x\nold"},
		{"in place", "", "## 1.2.0 - x\n\n### Old\n- a\n\n\n## 1.1.0\n", own + "\n\n## 1.1.0\n"},
		{"the same text keeps its date", "", "## 1.2.0 - 2020-01-01\n\n_New._\n", "## 1.2.0 - 2020-01-01\n\n_New._\n"},
		{"links at the foot", "", "## 1.2.0\nold\n\n[a]: b\n", own + "\n[a]: b\n"},
		{"a heading in a fence", "", "```\n## 1.2.0\n```\n", "```\n## 1.2.0\n```\n\n" + own},
		{"a pre-release", "", "## 1.2.0-rc1\nold\n", own + "\n## 1.2.0-rc1\nold\n"},
		{"another's section", "a.yaml", "## 1.2.0\nmine\n", "## 1.2.0 - 2030-01-02\n\n<!-- umwelt: a.yaml -->\n\n_New._\n\n## 1.2.0\nmine\n"},
	} {
		release := Release{Version: version.New(1, 2, 0), Date: time.Date(2030, 1, 2, 0, 0, 0, 0, time.UTC), Owner: c.owner, Note: "New."}
		if got := release.Into(c.before); got != c.after || release.Into(got) != got {
			t.Errorf("%s: got %q", c.name, got)
		}
	}
}
