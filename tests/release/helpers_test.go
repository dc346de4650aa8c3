// Package release tests `umwelt release` against real repositories and a real registry on loopback.
package release

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"umwelt/tests/testenv"
)

type files = map[string]string

// product is a folder, and the variables that commands get in it.
type product struct {
	*testing.T
	folder string
	env    []string
}

func newProduct(t *testing.T, content files) *product {
	return &product{t, testenv.Folder(t, content), []string{"DOCKER_CONFIG=" + t.TempDir()}}
}

// released returns a repository whose one commit has the tags.
func released(t *testing.T, content files, tags ...string) *product {
	p := newProduct(t, nil)
	p.commit(content, tags...)
	return p
}

func (p *product) commit(content files, tags ...string) {
	testenv.Commit(p.T, p.folder, content, tags...)
}
func (p *product) write(content files)            { testenv.Write(p.T, p.folder, content) }
func (p *product) git(arguments ...string) string { return testenv.Git(p.T, p.folder, arguments...) }

func (p *product) remove(name string) {
	if err := os.RemoveAll(filepath.Join(p.folder, name)); err != nil {
		p.Fatal(err)
	}
}

func (p *product) run(arguments ...string) testenv.Outcome {
	command := testenv.Umwelt(p.T, p.folder, append([]string{"release"}, arguments...)...)
	command.Env = append(command.Env, p.env...)
	return testenv.Run(p.T, command)
}

type finding struct {
	Code, Severity, Message string
	Location                *struct {
		File string
		Line int
	}
}

type answer struct {
	Code, Message                  string
	Findings                       []finding
	Base, Baseline, MinimumVersion string
	Level, Stage                   string
	Pending, Recorded              []string
	Changes                        []struct{ Key, Level, Rule, Message string }
	Images, Upgrade, Declarations  any
}

// expect asserts the exit code and all the errors, or the failure's code.
func (p *product) expect(exit int, codes string, arguments ...string) (a answer) {
	p.Helper()
	outcome := p.run(append([]string{"--output", "json"}, arguments...)...)
	if err := json.Unmarshal([]byte(outcome.Stdout), &a); err != nil {
		p.Fatalf("%v: %v\n%s%s", arguments, err, outcome.Stdout, outcome.Stderr)
	}
	got := strings.Fields(a.Code)
	for _, f := range a.Findings {
		if f.Severity == "error" {
			got = append(got, f.Code)
		}
	}
	if outcome.Exit != exit || !slices.Equal(got, strings.Fields(codes)) {
		p.Errorf("%v: exit %d with %v, want %d with [%s]\n%s%v", arguments, outcome.Exit, got, exit, codes, a.Message, a.Findings)
	}
	return a
}

// says asserts that some message has the text.
func (p *product) says(a answer, text string) {
	p.Helper()
	if !strings.Contains(a.Message, text) && !slices.ContainsFunc(a.Findings, func(f finding) bool { return strings.Contains(f.Message, text) }) {
		p.Errorf("nothing says %q in %s%v", text, a.Message, a.Findings)
	}
}

// hides asserts that no output shows the text.
func (p *product) hides(secret string, arguments ...string) {
	p.Helper()
	for _, output := range []string{"text", "json", "markdown", "sarif", "github"} {
		if outcome := p.run(append([]string{"--output", output}, arguments...)...); strings.Contains(outcome.Stdout+outcome.Stderr, secret) {
			p.Errorf("%v shows %s:\n%s%s", arguments, secret, outcome.Stdout, outcome.Stderr)
		}
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}
