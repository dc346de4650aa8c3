package bundle

import (
	"strings"

	"umwelt/core/document"
	"umwelt/core/format"
)

// Dialect is a version of JSON Schema, or one of OpenAPI's variants of it.
type Dialect uint8

// The dialects, by age. Undeclared reads the keywords of every draft.
const (
	Swagger2 Dialect = iota
	OpenAPI30
	Draft4
	Draft6
	Draft7
	Draft2019
	Draft2020
	OpenAPI31
	Undeclared
)

// IsOpenAPI reports whether the dialect is one of OpenAPI's.
func (d Dialect) IsOpenAPI() bool { return d <= OpenAPI30 || d == OpenAPI31 }

// Knows reports whether keywords that came with the given draft have effect.
// OpenAPI's authors use later keywords freely, and mean them.
func (d Dialect) Knows(since Dialect) bool { return d.IsOpenAPI() || d >= since }

// ReadsBesideRef reports whether the keywords next to a $ref have effect.
func (d Dialect) ReadsBesideRef() bool { return d >= Draft2019 }

func (d Dialect) idKeyword() string {
	switch {
	case d <= OpenAPI30:
		return ""
	case d == Draft4:
		return "id"
	}
	return "$id"
}

// ParseDialect reads the value of $schema or jsonSchemaDialect.
func ParseDialect(declaration document.Node) (Dialect, error) {
	_, address, _ := strings.Cut(strings.TrimRight(declaration.Text(), "#/"), "://")
	switch address = strings.TrimPrefix(address, "www."); address {
	case "json-schema.org/draft-04/schema":
		return Draft4, nil
	case "json-schema.org/draft-06/schema":
		return Draft6, nil
	case "json-schema.org/draft-07/schema":
		return Draft7, nil
	case "json-schema.org/draft/2019-09/schema":
		return Draft2019, nil
	case "json-schema.org/draft/2020-12/schema":
		return Draft2020, nil
	case "json-schema.org/schema":
		return Undeclared, nil
	}
	if strings.HasPrefix(address, "spec.openapis.org/oas/3.1/dialect/") || strings.HasPrefix(address, "spec.openapis.org/oas/3.2/dialect/") {
		return OpenAPI31, nil
	}
	return 0, declaration.Errorf(format.Unknown, "the dialect %q is unknown; Umwelt reads JSON Schema drafts 4, 6, 7, 2019-09 and 2020-12, and OpenAPI's",
		document.Excerpt(declaration.Text()))
}

// DialectOf returns the dialect that a schema of this bundle is written in.
func (b *Bundle) DialectOf(n document.Node) Dialect {
	f := b.fileOf(n)
	for ; len(f.dialects) > 0 && n.Exists(); n = n.Parent() {
		if dialect, declared := f.dialects[n]; declared {
			return dialect
		}
	}
	return f.dialect
}
