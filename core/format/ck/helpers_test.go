package ck_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"umwelt/core/catalog"
	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format/ck"
	"umwelt/core/resolve"
	"umwelt/core/source"
)

type files = map[string]string

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func tryLoad(t testing.TB, text string) (*ck.Model, error) {
	doc, err := document.Parse(t.Context(), "model", []byte(text), document.Limits{})
	if err != nil {
		return nil, err
	}
	return ck.Load(doc.Root())
}

func load(t testing.TB, text string) *ck.Model {
	t.Helper()
	model, err := tryLoad(t, text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return model
}

func inMemory(content files) source.Source { return must(source.Memory(content, document.Limits{})) }

func build(t testing.TB, folder source.Source, catalogFolder string, mode ck.Mode) ck.Compilation {
	t.Helper()
	read, err := ck.ReadSource(t.Context(), folder)
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := resolve.New(must(catalog.Open([]string{catalogFolder}, document.Limits{}))).Build(t.Context(), read, mode)
	if err != nil {
		t.Fatal(err)
	}
	if (compiled.Model != nil) != change.Passed(compiled.Findings) {
		t.Fatalf("the model is %v, but the findings are %v", compiled.Model, compiled.Findings)
	}
	return compiled
}

// changeLines writes each change as "level rule key", with its flags.
func changeLines(t testing.TB, before, after *ck.Model) []string {
	var lines []string
	for _, c := range must(before.ChangesTo(t.Context(), after)) {
		line := fmt.Sprintf("%s %s %s", c.Level, strings.TrimPrefix(c.Rule, "ck."), c.Key)
		if c.Behavioural {
			line += " (B)"
		}
		if c.NeedsAcknowledgement {
			line += " (ACK)"
		}
		lines = append(lines, line)
	}
	return lines
}

// findingLines writes each finding as "file:line number message". One that has no number shows its code.
func findingLines(findings []change.Finding) []string {
	var lines []string
	for _, f := range findings {
		label := cmp.Or(f.CKCode, string(f.Code))
		if f.Severity == change.SeverityWarning {
			label = "warning " + label
		}
		lines = append(lines, fmt.Sprintf("%s:%d %s %s", f.Location.File, f.Location.Line, label, f.Message))
	}
	return lines
}

func wantLines(t testing.TB, got, want []string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got:\n  %s\nwant:\n  %s", strings.Join(got, "\n  "), strings.Join(want, "\n  "))
	}
}

// wantText shows only the first line that differs.
func wantText(t testing.TB, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.Split(got+"\n(end)", "\n"), strings.Split(want+"\n(end)", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Errorf("line %d is\n  %s\nwant\n  %s", i+1, gotLines[i], wantLines[i])
			return
		}
	}
}

// wantError takes the code, and the start of the message.
func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.HasPrefix(string(change.AsError(err).Code)+" "+err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}
