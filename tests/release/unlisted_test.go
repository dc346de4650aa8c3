package release

import (
	"cmp"
	"strings"
	"testing"
)

func TestNoCheckEndsWithItsFiles(t *testing.T) {
	t.Parallel()
	const schema, services = `{"$schema": "https://json-schema.org/draft/2020-12/schema", "type": "object"}`, "services: {a: {image: 'a:1.0.0', environment: ['A=${A:-1}']}}"
	for _, c := range []struct {
		name, was, is string // the settings
		before, after files
		want          string
	}{
		{name: "Compose has variables", was: "release: {compose: c.yaml}", before: files{"c.yaml": services}, after: files{"c.yaml": strings.Replace(services, ":-1", ":-2", 1)}, want: "VERSION_TOO_LOW"},
		{name: "so has its folder", was: "release: {compose: d}", before: files{"d/compose.yaml": services, "d/compose.override.yaml": "x-b: ${B:-1}"}, after: files{"d/compose.yaml": services}, want: "VERSION_TOO_LOW"},
		{name: "the example is deleted", before: files{".env.example": "A=1"}, want: "VERSION_TOO_LOW"},
		{name: "renamed", before: files{".env.example": "A=1"}, after: files{".env.sample": "A=1"}, want: "VERSION_TOO_LOW"},
		{name: "renamed and listed", is: "release: {variables: .env.sample}", before: files{".env.example": "A=1"}, after: files{".env.sample": "# Notes\nA='1'"}},
		{name: "one of two is deleted", was: "release: {variables: [a, b]}", is: "release: {variables: a}", before: files{"a": "A=1", "b": "B=1"}, after: files{"a": "A=1"}, want: "VERSION_TOO_LOW"},
		{name: "one of two is unlisted", was: "release: {variables: [a, b]}", is: "release: {variables: a}", before: files{"a": "A=1", "b": "B=1"}, after: files{"a": "A=1", "b": "B=1"}},
		{name: "a contract is deleted", was: "contracts: [{path: a.json}]", is: "release: {}", before: files{"a.json": schema}, want: "VERSION_TOO_LOW"},
		{name: "and waived", was: "contracts: [a.json]", is: "release: {waivers: [{since: 1.0.0, change: 'Contract:a.json#Removed', reason: Unused.}]}", before: files{"a.json": schema, ".env.example": "A=1"}, after: files{".env.example": "A=1"}},
		{name: "a contract is moved", was: "contracts: [a.json]", is: "contracts: [b.json]", before: files{"a.json": schema}, after: files{"b.json": schema}},
		{name: "a contract had its own tags", was: "contracts: [{path: a.json, tagPrefix: a/}]", is: "release: {}", before: files{"a.json": schema}},
		{name: "the migrations are deleted", before: files{"migrations/1_a.sql": "a"}, want: "MIGRATION_DELETED"},
		{name: "with their setting", was: "release: {migrations: db}", is: "release: {}", before: files{"db/1_a.sql": "a"}, want: "MIGRATION_DELETED"},
		{name: "moved and edited", is: "release: {migrations: db/m}", before: files{"migrations/1_a.sql": "a", "migrations/2_b.sql": "b"}, after: files{"db/m/1_a.sql": "edited", "db/m/2_b.sql": "b"}, want: "MIGRATION_RENAMED MIGRATION_EDITED"},
		{name: "moved, deleted and out of order", is: "release: {migrations: db/m}", before: files{"migrations/1_a.sql": "a", "migrations/2_b.sql": "b"}, after: files{"db/m/0_z.sql": "z", "db/m/2_b.sql": "b"}, want: "MIGRATION_RENAMED MIGRATION_DELETED MIGRATION_OUT_OF_ORDER"},
		{name: "copied and edited", is: "release: {migrations: db}", before: files{"migrations/1_a.sql": "a"}, after: files{"migrations/1_a.sql": "a", "db/1_a.sql": "edited"}, want: "MIGRATION_RENAMED MIGRATION_EDITED"},
		{name: "replaced", is: "release: {migrations: db}", before: files{"migrations/1_a.sql": "a"}, after: files{"db/1_b.sql": "b"}, want: "MIGRATION_DELETED"},
		{name: "a second database", is: "release: {migrations: [migrations, db]}", before: files{"migrations/1_a.sql": "a"}, after: files{"migrations/1_a.sql": "a", "db/1_a.sql": "a"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newProduct(t, c.before)
			p.commit(files{"umwelt.yaml": cmp.Or(c.was, "release: {}")}, "v1.0.0")
			for name := range c.before {
				first, _, _ := strings.Cut(name, "/")
				p.remove(first)
			}
			p.write(c.after)
			p.commit(files{"umwelt.yaml": cmp.Or(c.is, c.was, "release: {}")})
			p.expect(min(len(c.want), 1), c.want, "check", "v1.0.1")
			p.git("tag", "v1.0.1")
			p.expect(min(len(c.want), 1), c.want, "check")
		})
	}
}
