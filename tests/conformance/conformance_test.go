// Package conformance runs one set of cases through every interface.
//
// A file in cases/ holds an engine's options and calls that are made in order, in
// a fresh copy of docs/examples. Each call states the part of its result or error
// that matters. The whole answer must be the same everywhere, and fit its schema.
package conformance

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"

	"umwelt/tests/hosts"
	"umwelt/tests/testenv"
)

type script struct {
	Options struct {
		Catalogs []string `json:"catalogs,omitempty"`
		Store    string   `json:"store,omitempty"`
	}
	Calls []struct {
		Name, Op string
		Payload  any
		answer
	}
}

type answer struct{ Result, Error any }

// dialect is a program that answers envelopes, one a line, and how to talk to it.
type dialect struct {
	host      hosts.Host
	configure func(script, *exec.Cmd)
	// prefix goes before each envelope.
	prefix string
}

func optionsAsJSON(s script, command *exec.Cmd) {
	command.Args = append(command.Args, encode(s.Options))
}

func optionsAsVariables(s script, command *exec.Cmd) {
	command.Env = append(command.Env, "UMWELT_CATALOGS="+strings.Join(s.Options.Catalogs, ","), "UMWELT_STORE="+s.Options.Store)
}

var bindings = map[string]func(*testing.T) dialect{
	"c": func(t *testing.T) dialect { return dialect{hosts.C(t, "testdata/answer.c"), optionsAsJSON, ""} },
	"purego": func(t *testing.T) dialect {
		loader := filepath.Join(t.TempDir(), "loader")
		testenv.Must(t, exec.Command("go", "build", "-o", loader, "umwelt/tests/loader"))
		return dialect{hosts.Host{loader, testenv.Built(t, "lib", "libumwelt.so")}, optionsAsJSON, "call "}
	},
	"dotnet": func(t *testing.T) dialect {
		return dialect{append(hosts.Need(t, hosts.Dotnet), "conformance"), optionsAsJSON, ""}
	},
	"node": func(t *testing.T) dialect {
		return dialect{append(hosts.Need(t, hosts.Node), testenv.Root("tests", "node", "conformance.mjs")), optionsAsJSON, ""}
	},
}

func TestEveryInterfaceGivesTheSameAnswers(t *testing.T) {
	scripts, reference := readScripts(t), map[string][]answer{}
	serve := dialect{hosts.Host{testenv.Built(t, "bin", "umwelt"), "serve"}, optionsAsVariables, ""}
	for file, s := range scripts {
		reference[file] = serve.play(t, s)
		t.Run("serve/"+file, func(t *testing.T) { checkExpectations(t, s, reference[file]) })
	}
	for name, prepare := range bindings {
		t.Run(name, func(t *testing.T) {
			binding := prepare(t)
			for file, s := range scripts {
				for i, got := range binding.play(t, s) {
					if want := reference[file][i]; !reflect.DeepEqual(got, want) {
						t.Errorf("%s: %s:\n   got %s\nserve %s", file, s.Calls[i].Name, encode(got), encode(want))
					}
				}
			}
		})
	}
}

func readScripts(t *testing.T) map[string]script {
	files, _ := filepath.Glob("cases/*.yaml")
	scripts := map[string]script{}
	for _, file := range files {
		var tree any
		var s script
		err := yaml.Unmarshal([]byte(testenv.Read(t, file)), &tree)
		decoder := json.NewDecoder(strings.NewReader(encode(tree)))
		if decoder.DisallowUnknownFields(); err == nil {
			err = decoder.Decode(&s)
		}
		if err != nil || len(s.Calls) == 0 {
			t.Fatalf("%s has no calls: %v", file, err)
		}
		scripts[filepath.Base(file)] = s
	}
	if len(scripts) == 0 {
		t.Fatal("there are no cases")
	}
	return scripts
}

// play waits for each answer before it makes the next call.
func (d dialect) play(t *testing.T, s script) []answer {
	command := d.host.Command(hosts.Within(t, 2*time.Minute))
	command.Dir, command.Stderr = t.TempDir(), t.Output()
	d.configure(s, command)
	input, _ := command.StdinPipe() // Start fails if these do
	output, _ := command.StdoutPipe()
	must(t, os.CopyFS(command.Dir, os.DirFS(testenv.Root("docs", "examples"))))
	must(t, command.Start())
	lines, answers := bufio.NewReader(output), make([]answer, len(s.Calls))
	for i, call := range s.Calls {
		_, err := io.WriteString(input, d.prefix+encode(map[string]any{"v": 1, "id": fmt.Sprint(i), "op": call.Op, "payload": call.Payload})+"\n")
		must(t, err)
		line, err := lines.ReadString('\n')
		must(t, err)
		must(t, json.Unmarshal([]byte(strings.TrimLeft(line, "01 ")), &answers[i])) // the loader starts with the status
	}
	must(t, input.Close())
	must(t, command.Wait())
	return answers
}

func checkExpectations(t *testing.T, s script, answers []answer) {
	compiler := jsonschema.NewCompiler()
	for i, call := range s.Calls {
		got := answers[i]
		if (call.Result == nil) == (call.Error == nil) || !holds(got.Result, call.Result) || !holds(got.Error, call.Error) {
			t.Errorf("%s:\n got %s\nwant %s", call.Name, encode(got), encode(call.answer))
			continue
		}
		values := map[string]any{call.Op + ".payload": call.Payload, call.Op + ".result": got.Result}
		if got.Error != nil {
			values = map[string]any{"error": got.Error}
		}
		for schema, value := range values {
			if err := compiler.MustCompile(testenv.Root("docs", "schemas", schema+".json")).Validate(value); err != nil {
				t.Errorf("%s: %v", call.Name, err)
			}
		}
	}
}

// holds reports whether got has the members of want. Lists must be of the same length.
func holds(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, is := got.(map[string]any)
		for key, value := range want {
			is = is && holds(object[key], value)
		}
		return is
	case []any:
		list, is := got.([]any)
		return is && slices.EqualFunc(list, want, holds)
	}
	return got == want
}

func encode(value any) string {
	text, _ := json.Marshal(value) // it came from JSON or YAML
	return string(text)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
