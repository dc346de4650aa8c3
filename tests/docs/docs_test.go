// Package docs runs the manual's commands, and follows its links.
package docs

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"umwelt/tests/testenv"
)

func pages(t *testing.T) []string {
	all := []string{"README.md", "CHANGELOG.md"}
	err := fs.WalkDir(os.DirFS(testenv.Root()), "docs", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".md") {
			all = append(all, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// step is a command of a console block, and the output that follows it.
type step struct{ command, output string }

var consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")

func steps(page string) (all []step) {
	for _, block := range consoleBlock.FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(block[1]) {
			command, isCommand := strings.CutPrefix(line, "$ ")
			switch last := len(all) - 1; {
			case isCommand:
				all = append(all, step{command: command})
			case strings.HasSuffix(all[last].command, "\\\n"):
				all[last].command += line
			default:
				all[last].output += line
			}
		}
	}
	return all
}

// A line of "..." stands for any lines.
func matches(output, want string) bool {
	pattern := regexp.MustCompile(`(?m)^\\\.\\\.\\\.\n`).ReplaceAllLiteralString(regexp.QuoteMeta(want), `(?:.*\n)*`)
	return regexp.MustCompile(`\A` + pattern + `\z`).MatchString(output)
}

// Each page runs in one shell, in its own copy of the examples.
func TestCommandsPrintWhatThePagesShow(t *testing.T) {
	testenv.Program(t, "git", "install it from your system's packages")
	const separator = "\x1e"
	for _, page := range pages(t) {
		steps := steps(testenv.Read(t, testenv.Root(page)))
		if steps == nil {
			continue
		}
		t.Run(page, func(t *testing.T) {
			folder := t.TempDir()
			if err := os.CopyFS(filepath.Join(folder, "docs"), os.DirFS(testenv.Root("docs"))); err != nil {
				t.Fatal(err)
			}
			script := []string{"exec 2>&1"}
			for _, s := range steps {
				script = append(script, strings.Replace(s.command, "./build.sh run", "umwelt", 1), "printf '"+separator+"'")
			}
			shell := exec.Command("sh", "-c", strings.Join(script, "\n"))
			shell.Dir, shell.Env = folder, []string{
				"PATH=" + testenv.Built(t, "bin") + ":" + os.Getenv("PATH"), "HOME=" + t.TempDir(),
				"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
			}
			outputs := strings.Split(testenv.Must(t, shell), separator)
			for i, s := range steps {
				if !matches(outputs[i], s.output) {
					t.Errorf("$ %sprints\n%s\nand the page shows\n%s", s.command, outputs[i], s.output)
				}
			}
		})
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	link, heading := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`), regexp.MustCompile(`(?m)^#+ (.*)$`)
	dropped := regexp.MustCompile(`[^a-z0-9 _-]`)
	for _, page := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(testenv.Read(t, testenv.Root(page)), -1) {
			target := testenv.Root(page)
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(target), match[1])
			}
			_, err := os.Stat(target)
			if err != nil || match[2] != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(testenv.Read(t, target), -1), func(h []string) bool {
				return strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == match[2]
			}) {
				t.Errorf("%s: %s leads nowhere", page, match[0])
			}
		}
	}
}
