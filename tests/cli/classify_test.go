package cli

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"umwelt/tests/testenv"
)

const (
	pumpWithValve = `{"modelId": "Pump-1.2.0", "types": [{"typeId": "Valve-1"}]}`
	barePump      = `{"modelId": "Pump-1.2.0", "description": "Moves \u001b[31mwater."}`
)

func TestClassifyExitCodesAndOutput(t *testing.T) {
	folder := testenv.Folder(t, map[string]string{"old.json": pumpWithValve, "new file.json": barePump, "broken.json": "{\n  \"modelId\" 1}"})
	for _, c := range []struct {
		arguments []string
		exit      int
		want      string
	}{
		{[]string{"old.json", "new file.json"}, 0, "MAJOR: 2 changes (1 major, 1 patch); after 1.2.0, the version must be at least 2.0.0\n"},
		{[]string{"old.json", "new file.json"}, 0, `Moves \x1b[31mwater.`},
		{[]string{"old.json", "new file.json", "--version", "v0.3.1"}, 0, "at least 0.4.0"},
		{[]string{"old.json", "new file.json", "--fail-on", "minor"}, 1, "MAJOR"},
		{[]string{"new file.json", "old.json", "--fail-on", "major"}, 0, "MINOR"},
		{[]string{"old.json", "old.json", "-o", "json"}, 0, `"level": "none"`},
		{[]string{"old.json", "broken.json"}, 2, "umwelt: broken.json:2:13: invalid JSON"},
		{[]string{"old.json", "missing.json", "-o", "json"}, 2, `"code": "NOT_FOUND"`},
		{[]string{"old.json"}, 2, "umwelt classify OLD NEW"},
		{[]string{"old.json", "old.json", "--fail-on", "huge"}, 2, "use one of patch, minor, major"},
		{[]string{"Garden-1.0.0", "Garden-1.2.0", "--catalog", testenv.Root("docs", "examples", "garden")}, 2, "has Garden 1.0.0, 1.1.0, 2.0.0"},
	} {
		got := testenv.Run(t, testenv.Umwelt(t, folder, append([]string{"classify"}, c.arguments...)...))
		if all := got.Stdout + got.Stderr; got.Exit != c.exit || !strings.Contains(all, c.want) || strings.Contains(all, "\x1b") {
			t.Errorf("%q: got %+v, want exit %d and %q", c.arguments, got, c.exit, c.want)
		}
	}
}

func TestClassifyFromGit(t *testing.T) {
	repository := t.TempDir()
	testenv.Commit(t, repository, map[string]string{"model/pump.json": pumpWithValve}, "v1.2.0")
	testenv.Write(t, repository, map[string]string{"model/pump.json": barePump})
	for old, want := range map[string]string{
		"v1.2.0:model/pump.json":      "at v1.2.0:model/pump.json:1:37",
		"HEAD:./pump.json":            "MAJOR",
		"HEAD:model":                  "MAJOR",
		"v9:model/pump.json":          "revision v9: not in the repository [NOT_FOUND]",
		"HEAD:pump.json":              "HEAD:pump.json: not in the repository [NOT_FOUND]",
		"--output=x:model/pump.json":  "[NOT_FOUND]",
		"HEAD:../../elsewhere/a.json": "[OUTSIDE_ROOT]",
	} {
		got := testenv.Run(t, testenv.Umwelt(t, filepath.Join(repository, "model"), "classify", "--", old, "pump.json"))
		if !strings.Contains(got.Stdout+got.Stderr, want) {
			t.Errorf("%s: got %+v, want %q", old, got, want)
		}
	}
}

func TestColourIsForTerminalsOnly(t *testing.T) {
	script := testenv.Program(t, "script", "install util-linux")
	folder := testenv.Folder(t, map[string]string{"a.json": pumpWithValve})
	for setting, want := range map[string]bool{"NO_COLOR=": true, "NO_COLOR=1": false} {
		command := exec.Command(script, "-qec", `"$UMWELT" classify a.json a.json`, "/dev/null")
		command.Dir, command.Env = folder, []string{"TERM=xterm", setting, "UMWELT=" + testenv.Built(t, "bin", "umwelt")}
		if got := testenv.Must(t, command); strings.Contains(got, "\x1b[1;32mNONE") != want {
			t.Errorf("%s: got %q", setting, got)
		}
	}
}

func TestRulesAndCompletion(t *testing.T) {
	for arguments, want := range map[string]string{
		"rules":                               "ck.default-removed",
		"rules ck.default-removed":            "Level    major",
		"rules ck.default-removd":             `the nearest known one is "ck.default-removed"`,
		"completion bash":                     "__start_umwelt",
		"__complete rules ck.":                "ck.default-removed\t",
		"__complete resolve --context import": "blueprint\n",
		"--version":                           "0.1.0",
	} {
		if got := testenv.Run(t, testenv.Umwelt(t, ".", strings.Fields(arguments)...)); !strings.Contains(got.Stdout+got.Stderr, want) {
			t.Errorf("%s: got %+v, want %q", arguments, got, want)
		}
	}
}

func TestServeAnswersEveryLine(t *testing.T) {
	command := testenv.Umwelt(t, ".", "serve", "--max-file-bytes", "10")
	command.Stdin = strings.NewReader("\uFEFF" + `{"v":1,"id":"a","op":"hello"}` + "\r\n\nnonsense\n" +
		`{"v":1,"id":"b","op":"` + strings.Repeat("x", 2<<20) + "\"}\n" + `{"v":1,"id":"c","op":"hello"}`)
	got := testenv.Must(t, command)
	for _, want := range []string{`"id":"a","ok":true`, `"id":null,"ok":false`, `"id":"b","ok":false,"error":{"code":"LIMIT_EXCEEDED"`, `"id":"c","ok":true`} {
		if !strings.Contains(got, want) || strings.Count(got, "\n") != 4 {
			t.Errorf("got %s, want four answers and %s", got, want)
		}
	}
}
