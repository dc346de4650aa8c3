package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
)

// shape generates a description of some size, in its old or its new version.
type shape struct {
	name string
	size int
	// schema returns the i-th component. Each one is the request and the response of its own operation.
	schema func(i, size int, limit string) string
	// operations is the number of components that have an operation, or 0 for all.
	operations int
	// squared is set where the size counts references, not components.
	squared bool
}

func reference(i int) string { return fmt.Sprintf(`{"$ref":"#/components/schemas/S%d"}`, i) }

func joined(count int, item func(i int) string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ",")
}

func linked(limit string, links int, target func(j int) int) string {
	return `{"type":"object","required":["size"],"properties":{"size":{"type":"integer","maximum":` + limit + `},` +
		joined(links, func(j int) string { return fmt.Sprintf(`"p%d":%s`, j, reference(target(j))) }) + `}}`
}

var shapes = []shape{
	{name: "every schema changed", size: 1000, schema: func(_, _ int, limit string) string {
		return `{"type":"object","properties":{"name":{"type":"string"},"size":{"type":"integer","maximum":` + limit + `}}}`
	}},
	{name: "dense cycles, every schema changed", size: 500, schema: func(i, size int, limit string) string {
		return linked(limit, 8, func(j int) int { return (i*7 + j*j + 1) % size })
	}},
	{name: "every schema refers to every other", size: 10_000, squared: true, schema: func(_, size int, limit string) string {
		return linked(limit, size, func(j int) int { return j })
	}},
	{name: "deep allOf", size: 2000, operations: 1, schema: func(i, size int, limit string) string {
		own := fmt.Sprintf(`{"properties":{"p%d":{"type":"integer","maximum":%s}}}`, i, limit)
		if i == size-1 {
			return own
		}
		return `{"allOf":[` + reference(i+1) + `,` + own + `]}`
	}},
	{name: "wide oneOf", size: 1000, operations: 1, schema: func(i, size int, limit string) string {
		if i == 0 {
			return `{"oneOf":[` + joined(size-1, func(j int) string { return reference(j + 1) }) + `]}`
		}
		if i%50 != 1 {
			limit = "1"
		}
		return fmt.Sprintf(`{"type":"object","required":["kind"],"properties":{"kind":{"const":"k%d"},"size":{"maximum":%s}}}`, i, limit)
	}},
}

func (s shape) write(path string, size int, limit string) error {
	if s.squared {
		size = int(math.Sqrt(float64(size)))
	}
	paths := joined(cmp.Or(s.operations, size), func(i int) string {
		content := `"content":{"application/json":{"schema":` + reference(i) + `}}`
		return fmt.Sprintf(`"/s%d":{"put":{"requestBody":{%s},"responses":{"200":{"description":"",%[2]s}}}}`, i, content)
	})
	schemas := joined(size, func(i int) string { return fmt.Sprintf(`"S%d":%s`, i, s.schema(i, size, limit)) })
	return os.WriteFile(path, []byte(`{"openapi":"3.1.0","info":{"title":"T","version":"1.0.0"},"paths":{`+paths+`},"components":{"schemas":{`+schemas+`}}}`), 0o644)
}

var _ = suite("api-scale", func(b *bench) error {
	for _, s := range shapes {
		var subjects []subject
		for _, size := range []int{10 * s.size, s.size} {
			before, after := filepath.Join(b.scratch, fmt.Sprint(size, "old.json")), filepath.Join(b.scratch, fmt.Sprint(size, "new.json"))
			if err := errors.Join(s.write(before, size, "100"), s.write(after, size, "50")); err != nil {
				return err
			}
			subjects = append(subjects, b.withMemory(umwelt(), "classify", before, after, "--output", "json"))
		}
		got, err := medians(5, subjects...)
		if err != nil {
			return err
		}
		printRatio(s.name+": ten times the input", got[0].time.Seconds()/got[1].time.Seconds(), 12, got[0], got[1])
		printRatio(s.name+": memory", float64(got[0].memory)/float64(got[1].memory), 12, got[0], got[1])
	}
	return nil
})
