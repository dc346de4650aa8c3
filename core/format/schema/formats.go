package schema

import (
	"slices"
	"strings"
	"sync"

	"umwelt/core/format/schema/regular"
)

// A format is opaque, because validators differ on what it admits and on whether
// they check it at all. So the expressions here only shape witnesses, and prove nothing.
type stringFormat struct {
	sample string
	// Every string that matches surely has the format, and none that fails possibly.
	surely, possibly string
	// within lists the formats that admit every string of this one.
	within []string
}

const formatPrefix = "format "

var knownFormats = map[string]stringFormat{
	"date":                  {"2024-01-10", `^2024-01-1\d$`, `^\d{4}-\d\d-\d\d$`, nil},
	"date-time":             {"2024-01-15T09:30:00Z", `^2024-01-15T09:30:0\d(\.\d+)?Z$`, `^\d{4}-\d\d-\d\d[Tt ]\d\d:\d\d:\d\d`, nil},
	"time":                  {"09:30:00Z", `^09:30:0\d(\.\d+)?Z$`, `^\d\d:\d\d:\d\d`, nil},
	"duration":              {"P1D", `^P[1-9]\d*D$`, `^P`, nil},
	"email":                 {"a@example.com", `^[a-z]{1,60}@example\.com$`, `@`, []string{"idn-email"}},
	"idn-email":             {"a@example.com", `^[a-z]{1,60}@example\.com$`, `@`, nil},
	"hostname":              {"example.com", `^([a-z]{1,60}\.)?example\.com$`, `^[A-Za-z0-9.-]+$`, []string{"idn-hostname"}},
	"idn-hostname":          {"example.com", `^([a-z]{1,60}\.)?example\.com$`, `^[^ !]+$`, nil},
	"ipv4":                  {"192.0.2.0", `^192\.0\.2\.\d$`, `^\d+\.\d+\.\d+\.\d+$`, nil},
	"ipv6":                  {"2001:db8::0", `^2001:db8::\d$`, `:`, nil},
	"uri":                   {"https://example.com", `^https://example\.com(/[a-z]*)?$`, `^[A-Za-z][A-Za-z0-9+.-]*:`, []string{"uri-reference", "iri", "iri-reference"}},
	"url":                   {"https://example.com", `^https://example\.com(/[a-z]*)?$`, `:`, nil},
	"iri":                   {"https://example.com", `^https://example\.com(/[a-z]*)?$`, `^[A-Za-z][A-Za-z0-9+.-]*:`, []string{"iri-reference"}},
	"uri-reference":         {"/", `^/[a-z]*$`, `^[^\\]*$`, []string{"iri-reference"}},
	"iri-reference":         {"/", `^/[a-z]*$`, `^[^\\]*$`, nil},
	"uri-template":          {"/", `^/[a-z]*$`, `^([^{]|\{[^}]*\})*$`, nil},
	"uuid":                  {"00000000-0000-4000-8000-000000000000", `^0{8}-0{4}-40{3}-80{3}-0{11}\d$`, `^[0-9A-Fa-f-]{36}$`, nil},
	"json-pointer":          {"/", `^/[a-z]*$`, `^(/|$)`, nil},
	"relative-json-pointer": {"0", `^0(/[a-z]+)?$`, `^\d`, nil},
	"regex":                 {"a", `^[a-z]+$`, `^[^*]|^$`, nil},
	"byte":                  {"YWFh", `^(YWFh)+$`, `^[A-Za-z0-9+/_=\s-]*$`, nil},
}

// integerBits holds the formats that OpenAPI defines as ranges.
var integerBits = map[string]uint{"int8": 8, "uint8": 8, "int16": 16, "uint16": 16, "int32": 32, "uint32": 32, "int64": 64, "uint64": 64}

// Implies reports whether every value that passes one opaque test passes the other.
func (c *Clause) Implies(other *Clause) bool {
	name, otherName := strings.TrimPrefix(c.Name, formatPrefix), strings.TrimPrefix(other.Name, formatPrefix)
	return c.Name == other.Name || slices.Contains(knownFormats[name].within, otherName) || name == "int32" && otherName == "int64"
}

// FormatSample returns a string that has the clause's format, or "" if it is no known format.
func (c *Clause) FormatSample() string {
	if c.Kind != Opaque {
		return ""
	}
	return knownFormats[strings.TrimPrefix(c.Name, formatPrefix)].sample
}

// FormatPatterns returns, for a known format, a pattern whose strings all have
// it and one that all its strings match. Both are nil for any other clause.
func (c *Clause) FormatPatterns() (surely, possibly *regular.Pattern) {
	if c.FormatSample() == "" {
		return nil, nil
	}
	known := knownFormats[strings.TrimPrefix(c.Name, formatPrefix)]
	return sharedPattern(known.surely), sharedPattern(known.possibly)
}

var sharedPatterns sync.Map

func sharedPattern(expression string) *regular.Pattern {
	pattern, known := sharedPatterns.Load(expression)
	if !known {
		pattern, _ = sharedPatterns.LoadOrStore(expression, regular.Compile(expression))
	}
	return pattern.(*regular.Pattern)
}
