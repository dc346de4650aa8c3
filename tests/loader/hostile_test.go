package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"umwelt/tests/testenv"
)

const schemaHead = `{"$schema": "https://json-schema.org/draft/2020-12/schema", `

// linked returns a schema of definitions that each refer to the next, in place of NEXT.
func linked(length int, link, last string) string {
	var out strings.Builder
	out.WriteString(schemaHead + `"$ref": "#/$defs/0", "$defs": {`)
	for i := range length {
		fmt.Fprintf(&out, "\"%d\": %s,\n", i, strings.ReplaceAll(link, "NEXT", fmt.Sprintf(`{"$ref": "#/$defs/%d"}`, i+1)))
	}
	fmt.Fprintf(&out, `"%d": %s}}`, length, last)
	return out.String()
}

func aliasBomb() string {
	bomb := []byte("openapi: 3.0.3\nx-0: &a0 [lol, lol]\n")
	for i := range 40 {
		bomb = fmt.Appendf(bomb, "x-%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]\n", i+1, i)
	}
	return string(bomb)
}

func endlessServer(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		blanks := []byte(strings.Repeat(" ", 1<<16))
		for _, err := w.Write([]byte("[")); err == nil; {
			_, err = w.Write(blanks)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// capped returns the loader with 1.5 GiB of memory and a minute of processor time.
func capped(t *testing.T, options string, lines ...string) *exec.Cmd {
	loader := child(testenv.Built(t, "lib", "libumwelt.so"), options, lines...)
	command := exec.Command("bash", append([]string{"-c", `ulimit -d 1572864 -t 60 && exec "$@"`, "bash"}, loader.Args...)...)
	command.Env, command.Stdin = loader.Env, loader.Stdin
	return command
}

func TestHostileInputIsAnsweredAndTheHostLives(t *testing.T) {
	const deep, narrow, wide = 100_000, `{"type": "string", "maxLength": 3}`, `{"type": "string"}`
	pattern := func(tail string) string {
		return schemaHead + `"type": "string", "pattern": "^(a|b)*a(a|b){40}` + tail + `$"}`
	}
	server := endlessServer(t)
	cases := []struct{ file, old, new, want string }{
		{"deep.json", "", strings.Repeat("[", deep) + strings.Repeat("]", deep), `LIMIT_EXCEEDED.*deep\.json`},
		{"flow.yaml", "", "a: " + strings.Repeat("{a: ", deep) + strings.Repeat("}", deep), `LIMIT_EXCEEDED.*flow\.yaml`},
		{"block.yaml", "", strings.Repeat("- ", deep) + "a", `LIMIT_EXCEEDED.*block\.yaml`},
		{"bomb.yaml", "", aliasBomb(), `LIMIT_EXCEEDED.*bomb\.yaml`},
		{"ring.json", "", linked(deep, "NEXT", `{"$ref": "#/$defs/0"}`), `^1 .*ring\.json`},
		{"chain.json", linked(deep, "NEXT", wide), linked(deep, "NEXT", narrow), `^0 .*"level":"major"`},
		{"nested.json", linked(deep, `{"items": NEXT}`, wide), linked(deep, `{"items": NEXT}`, narrow), `^0 .*"level":"major"`},
		{"all.json", linked(200, `{"allOf": [NEXT, NEXT]}`, wide), linked(200, `{"allOf": [NEXT, NEXT]}`, narrow), `^0 .*"level":"major"`},
		{"pattern.json", pattern("c?"), pattern(""), `^0 .*"level":"major"`},
		{"huge.json", "", "{}", `LIMIT_EXCEEDED.*huge\.json`},
		{"remote.json", "", schemaHead + `"$ref": "` + server + `/endless.json"}`, `^1 .*endless\.json.*larger than the limit`},
	}
	folder := testenv.Folder(t, nil)
	var calls []string
	for _, c := range cases {
		if c.old == "" {
			c.old = schemaHead + `"type": "string"}`
		}
		testenv.Write(t, folder, map[string]string{"old/" + c.file: c.old, "new/" + c.file: c.new})
		calls = append(calls, fmt.Sprintf(`classify {"old":{"path":%q},"new":{"path":%q}}`,
			filepath.Join(folder, "old", c.file), filepath.Join(folder, "new", c.file)))
	}
	if err := os.Truncate(filepath.Join(folder, "new", "huge.json"), 20<<30); err != nil {
		t.Fatal(err)
	}
	calls = append(calls, `resolve {"dependencies":["System-[1.0,2.0)"]}`)

	options := fmt.Sprintf(`{"catalogs":[%q],"fetchRemote":true}`, server)
	answers := strings.Split(testenv.Must(t, capped(t, options, calls...)), "\n")
	for i, c := range cases {
		if !regexp.MustCompile(c.want).MatchString(answers[i]) {
			t.Errorf("%s: want %s, got %.400s", c.file, c.want, answers[i])
		}
	}
	if got := answers[len(cases)]; !strings.HasPrefix(got, "1 ") || !strings.Contains(got, "limit") {
		t.Errorf("an endless catalog: got %.400s", got)
	}
}
