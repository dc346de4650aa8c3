package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"umwelt/tests/hosts"
	"umwelt/tests/testenv"
)

// TestMain lets the test binary be its own child process.
func TestMain(m *testing.M) {
	if os.Getenv("UMWELT_LOADER_CHILD") != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

func child(library, options string, lines ...string) *exec.Cmd {
	command := exec.Command(os.Args[0], library, options)
	command.Env = append(os.Environ(), "UMWELT_LOADER_CHILD=1")
	command.Stdin = strings.NewReader(strings.Join(lines, "\n"))
	return command
}

func TestCallsTheRealLibrary(t *testing.T) {
	got := testenv.Must(t, child(testenv.Built(t, "lib", "libumwelt.so"), "{}",
		`call {"v":1,"id":"7","op":"hello","payload":{"protocol":{"min":1,"max":1}}}`, `resolve {}`))
	want := `0 {"v":1,"id":"7","ok":true,"result":{"engine":"0.1.0","contract":"0.1.0","protocol":1,"storage":5,"abi":1}}
1 {"code":"INVALID_REQUEST","message":"resolve needs either dependencies or a source"}
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestRefusesAnotherABIBeforeAnyOtherCall(t *testing.T) {
	got := testenv.Run(t, child(hosts.OtherABI(t), "{}", "classify {}"))
	if got.Exit != 1 || !strings.Contains(got.Stderr, "has ABI version 2, but this loader needs 1") {
		t.Errorf("got %+v", got)
	}
}

func TestRealCatalogGetsItsVerdicts(t *testing.T) {
	options := fmt.Sprintf(`{"catalogs":[%q]}`, testenv.Data(t, "ck", "catalog"))
	verdicts, err := testenv.Verdicts()
	if err != nil || len(verdicts) == 0 {
		t.Fatal("no verdicts:", err)
	}
	var calls []string
	for _, v := range verdicts {
		calls = append(calls, fmt.Sprintf(`classify {"old":{"release":"%s-%s"},"new":{"release":"%[1]s-%[3]s"}}`, v.Model, v.Old, v.New))
	}
	answers := strings.Split(testenv.Must(t, child(testenv.Built(t, "lib", "libumwelt.so"), options, calls...)), "\n")
	indexDefinition := regexp.MustCompile(`(/index#\w+):.*`)
	for i, want := range verdicts {
		var got struct {
			Level   string
			Changes []struct{ Key, Level string }
		}
		if err := json.Unmarshal([]byte(answers[i][2:]), &got); err != nil || got.Level != want.Level {
			t.Errorf("%s %s to %s: want %s, got %.300s", want.Model, want.Old, want.New, want.Level, answers[i])
		}
		if want.Changes == nil {
			continue
		}
		var gotChanges, wantChanges []string
		for _, c := range got.Changes {
			gotChanges = append(gotChanges, indexDefinition.ReplaceAllString(c.Key, "$1")+" "+c.Level)
		}
		for _, c := range want.Changes {
			wantChanges = append(wantChanges, c[0]+" "+c[1])
		}
		slices.Sort(gotChanges)
		if slices.Sort(wantChanges); !slices.Equal(gotChanges, wantChanges) {
			t.Errorf("%s %s to %s:\n got %q\nwant %q", want.Model, want.Old, want.New, gotChanges, wantChanges)
		}
	}
}
