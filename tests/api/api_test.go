// Package api tests the formats that are built on schemas: JSON Schema, OpenAPI and operation contracts.
package api

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"umwelt/core/engine"
)

func open(t testing.TB) *engine.Engine {
	t.Helper()
	e, err := engine.Open(engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(e.Close)
	return e
}

func text(content string) engine.Source { return engine.Source{Text: &content} }

func classify(t testing.TB, request engine.ClassifyRequest) engine.ClassifyResult {
	t.Helper()
	result, err := open(t).Classify(t.Context(), request)
	if err != nil {
		encoded, _ := engine.Encode(request)
		t.Fatalf("%v\n%.2000s", err, encoded)
	}
	return result
}

// listing returns a result's changes as "level rule key", sorted and joined by "; ".
func listing(result engine.ClassifyResult) string {
	var lines []string
	for _, c := range result.Changes {
		lines = append(lines, fmt.Sprintf("%s %s %s", c.Level, c.Rule, c.Key))
	}
	slices.Sort(lines)
	return strings.Join(lines, "; ")
}
