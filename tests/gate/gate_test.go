// Package gate tests the version gate as its users meet it: through the command
// line, on real folders, repositories and servers.
package gate

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"umwelt/tests/testenv"
)

// project is a working folder with a home of its own. Its catalog is the folder catalog/.
type project struct {
	*testing.T
	folder, home string
	environment  []string
}

func newProject(t *testing.T, files map[string]string) *project {
	t.Parallel()
	p := &project{T: t, folder: filepath.Join(t.TempDir(), "my projéct"), home: t.TempDir()}
	if err := os.MkdirAll(p.path("catalog"), 0o755); err != nil {
		t.Fatal(err)
	}
	p.environment = []string{"HOME=" + p.home, "XDG_CACHE_HOME=", "UMWELT_CACHE=", "UMWELT_CATALOG_TOKEN=", "UMWELT_CATALOGS=" + p.path("catalog")}
	p.write(files)
	return p
}

func (p *project) path(name string) string       { return filepath.Join(p.folder, name) }
func (p *project) read(name string) string       { return testenv.Read(p, p.folder, name) }
func (p *project) write(files map[string]string) { testenv.Write(p, p.folder, files) }
func (p *project) set(variable string)           { p.environment = append(p.environment, variable) }

func (p *project) replace(name, old, now string) {
	p.Helper()
	if !strings.Contains(p.read(name), old) {
		p.Fatalf("%s has no %q", name, old)
	}
	p.write(map[string]string{name: strings.Replace(p.read(name), old, now, 1)})
}

func (p *project) command(arguments ...string) *exec.Cmd {
	command := testenv.Umwelt(p, p.folder, arguments...)
	command.Env = append(command.Env, p.environment...)
	return command
}

// run checks the exit code, and returns all that was printed.
func (p *project) run(exit int, arguments ...string) string {
	p.Helper()
	outcome := testenv.Run(p, p.command(arguments...))
	if outcome.Exit != exit {
		p.Fatalf("umwelt %q exited with %d, not %d:\n%s%s", arguments, outcome.Exit, exit, outcome.Stdout, outcome.Stderr)
	}
	return outcome.Stdout + outcome.Stderr
}

type verdict struct {
	Name, Declared, Baseline, BaselineFrom, Level, MinimumVersion, RaisedFrom string

	Changes  []struct{ Key, Level string }
	Findings []struct {
		Code, CKCode, Severity, Message string
		Location                        struct {
			File string
			Line int
		}
	}
}

// String gives the baseline, the level, the minimum, and each finding that is more than a note.
func (v verdict) String() string {
	words := []string{v.Baseline, v.Level, v.MinimumVersion}
	for _, f := range v.Findings {
		code := f.Code
		if number, labelled := strings.CutPrefix(f.CKCode, "OCTO-"); labelled {
			code = number
		}
		switch f.Severity {
		case "error":
			words = append(words, code)
		case "warning":
			words = append(words, "("+code+")")
		}
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func (v verdict) says(text string) bool {
	for _, f := range v.Findings {
		if strings.Contains(f.Message, text) {
			return true
		}
	}
	return false
}

// gate checks the exit code and the verdicts, which are joined with "; ". It returns the last one.
func (p *project) gate(exit int, want string, arguments ...string) verdict {
	p.Helper()
	output := p.run(exit, append([]string{"gate", "--output", "json"}, arguments...)...)
	var result struct{ Packages []verdict }
	if err := json.Unmarshal([]byte(output), &result); err != nil || result.Packages == nil {
		p.Fatalf("no verdict: %v\n%s", err, output)
	}
	var got []string
	for _, v := range result.Packages {
		got = append(got, v.String())
	}
	if want != "*" && strings.Join(got, "; ") != want {
		p.Fatalf("gate %q gave %q, not %q:\n%s", arguments, strings.Join(got, "; "), want, output)
	}
	return result.Packages[len(result.Packages)-1]
}

func (p *project) snapshot() map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(p.folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[path] = testenv.Read(p, path)
		}
		return err
	})
	if err != nil {
		p.Fatal(err)
	}
	return files
}

// writesNothing fails if the step changes any file of the project.
func (p *project) writesNothing(step func()) {
	p.Helper()
	before := p.snapshot()
	step()
	after := p.snapshot()
	for _, path := range slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after)) {
		old, was := before[path]
		if now, is := after[path]; old != now || was != is {
			p.Fatalf("%s was written", path)
		}
	}
}

func (p *project) commit(files map[string]string, tags ...string) {
	testenv.Commit(p, p.folder, files, tags...)
}

func (p *project) git(arguments ...string) { testenv.Git(p, p.folder, arguments...) }

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func each(pattern string, items []string) string {
	var text strings.Builder
	for _, item := range items {
		fmt.Fprintf(&text, pattern, item)
	}
	return text.String()
}

// model writes a source model with string attributes into the folder of its name.
func (p *project) model(id, manifest string, attributes ...string) {
	name, _, _ := strings.Cut(id, "-")
	text := "attributes:\n" + each("  - id: %s\n    valueType: String\n", attributes)
	p.write(map[string]string{name + "/ckModel.yaml": "# the manifest\nmodelId: " + id + "\n" + manifest, name + "/attributes/all.yaml": text})
}

func (p *project) release(id, manifest string, attributes ...string) {
	p.Helper()
	p.model(id, manifest, attributes...)
	name, _, _ := strings.Cut(id, "-")
	p.run(0, "publish", name)
}

const language2 = "ckLanguage: 2\n"
