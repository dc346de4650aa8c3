package main

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"umwelt/bindings/generate/testdata/orchard"
	"umwelt/bindings/generate/testdata/press"
	"umwelt/core/engine"
	"umwelt/core/version"
	"umwelt/tests/hosts"
	"umwelt/tests/testenv"
)

// withOrchard describes the engine as if it had two more operations.
func withOrchard(t *testing.T, payload reflect.Type) (*api, error) {
	sources := t.TempDir()
	if err := errors.Join(os.CopyFS(sources, os.DirFS(testenv.Root("core"))), os.CopyFS(sources, os.DirFS("testdata"))); err != nil {
		t.Fatal(err)
	}
	return describe(sources, append(engine.Operations(),
		&engine.Operation{Name: "orchard.import", Summary: "Picks.", Payload: payload, Result: reflect.TypeFor[*orchard.Verdict]()},
		&engine.Operation{Name: "orchard.rows.fixAll", Summary: "Lists.", Payload: reflect.TypeFor[engine.HelloRequest](), Result: reflect.TypeFor[[]press.Verdict]()},
	))
}

func orchardAPI(t *testing.T) *api {
	a, err := withOrchard(t, reflect.TypeFor[orchard.Request]())
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestAFieldWithoutADocCommentIsNamed(t *testing.T) {
	if _, err := withOrchard(t, reflect.TypeFor[orchard.Undocumented]()); err == nil || !strings.Contains(err.Error(), "orchard.Undocumented.Bare needs a doc comment") {
		t.Errorf("got %v", err)
	}
}

func TestSchemasAgreeWithTheEncoder(t *testing.T) {
	folder := testenv.Folder(t, schemaFiles(orchardAPI(t)))
	encoded, err := engine.Encode(orchard.Verdict{
		Pressed: []press.Verdict{{Juice: 1}}, Same: &orchard.Verdict{Raw: []byte("[1]")}, Bytes: []byte{1},
		ByVersion: map[version.Version][]orchard.Mode{{}: {"2x"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	result := string(encoded)
	for _, c := range []struct {
		side, value string
		valid       bool
	}{
		{"result", result, true},
		{"result", strings.Replace(result, "{", `{"novelty":1,`, 1), true},
		{"result", strings.Replace(result, `"juice":1`, `"juice":"1"`, 1), false},
		{"result", strings.Replace(result, `"when"`, `"then"`, 1), false},
		{"payload", `{"mode":"by-hand"}`, true},
		{"payload", `{"mode":"2x","size":1.5,"ripe":false,"rows":[[1]],"timeoutMs":1}`, true},
		{"payload", `{"mode":"by-foot"}`, false},
		{"payload", `{"mode":"2x","novelty":1}`, false},
		{"payload", `{}`, false},
	} {
		value, _ := jsonschema.UnmarshalJSON(strings.NewReader(c.value))
		if err := jsonschema.NewCompiler().MustCompile(filepath.Join(folder, schemaPath("orchard.import."+c.side))).Validate(value); (err == nil) != c.valid {
			t.Errorf("%s %s: %v", c.side, c.value, err)
		}
	}
}

// checkout holds a binding's source, other generated files and a program that uses them.
func checkout(t *testing.T, binding string, generated, program files) string {
	all := files{}
	for _, name := range []string{"*.cs*", "*.config", "*.json", "lib/*"} {
		paths, _ := filepath.Glob(testenv.Root("bindings", binding, name))
		for _, path := range paths {
			all[strings.TrimPrefix(path, testenv.Root())] = testenv.Read(t, path)
		}
	}
	maps.Copy(all, generated)
	maps.Copy(all, program)
	return filepath.Join(testenv.Folder(t, all), "bindings", binding)
}

func TestANewOperationReachesTypeScriptAndJavaScript(t *testing.T) {
	node := hosts.Need(t, hosts.Node)
	folder := checkout(t, "node", typeScriptFiles(orchardAPI(t)), files{"bindings/node/lib/usage.ts": `
		import type { Engine, OrchardVerdict, PressVerdict } from "./types";
		export async function use(engine: Engine): Promise<[OrchardVerdict | null, string, PressVerdict[]]> {
			const verdict = await engine.orchard.import({ mode: "by-hand", rows: [[1]] });
			return [verdict.orchardVerdict, verdict["name-less"].count, engine.orchard.rows.fixAllSync()];
		}`})
	if err := os.Symlink(testenv.Root("bindings", "node", "node_modules"), filepath.Join(folder, "node_modules")); err != nil {
		t.Fatal(err)
	}
	testenv.Must(t, exec.Command(filepath.Join(folder, "node_modules", ".bin", "tsc"), "--project", folder))
	got := testenv.Must(t, node.Command(t.Context(), "-e", `require(process.argv[1]).open().orchard.rows.fixAll().catch((e) => console.log(e.message))`, folder))
	if !strings.Contains(got, `there is no operation "orchard.rows.fixAll"`) {
		t.Errorf("the call did not reach the engine: %s", got)
	}
}

func TestANewOperationReachesCSharp(t *testing.T) {
	dotnet := hosts.Host{testenv.Program(t, "dotnet", "install the .NET 10 SDK")}
	folder := checkout(t, "dotnet", cSharpFiles(orchardAPI(t)), files{"bindings/dotnet/Usage.cs": `namespace Umwelt;
		internal static class Usage {
			internal static async Task<(OrchardVerdict?, string, IReadOnlyList<PressVerdict>)> Use(UmweltEngine engine) {
				var verdict = await engine.OrchardImportAsync(new() { Mode = OrchardMode.ByHand, Ripe = null, Rows = [[1]] });
				return (verdict.OrchardVerdictValue, verdict.NameLess.Count, engine.OrchardRowsFixAll());
			}
		}`})
	testenv.Must(t, dotnet.Command(t.Context(), "build", folder, "-v", "quiet", "--disable-build-servers"))
}
