package main

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// vocabulary lists the packages whose types keep their own names. Every other
// type takes its package's name as a prefix, whether it clashes today or not, so
// that adding an operation does not rename a published type.
var vocabulary = []string{"engine", "change", "version", "document"}

// reserved names mean something else in TypeScript, in C#'s implicit usings or in the bindings.
var reserved = []string{
	"Action", "Array", "Attribute", "Buffer", "Date", "Directory", "Engine", "Error", "Event", "Exception", "File", "Index", "Map", "Object",
	"Operations", "Options", "Path", "Promise", "Range", "Record", "Request", "Response", "Set", "Stream", "String", "Task", "Type", "Version",
	"CallOptions", "ErrorCode", "ErrorCodes", "FindingCode", "FindingCodes", "Methods", "Native", "Unlisted",
}

var importPath = regexp.MustCompile(`[\w./-]*/`)

// giveNames turns each "package.Type" into a unique public name, and sorts by it.
func giveNames(definitions []*definition) {
	// Should two still clash, the vocabulary goes first, and the other is numbered.
	rank := func(d *definition) int {
		pkg, _, _ := strings.Cut(d.name, ".")
		return slices.Index(append(slices.Clone(vocabulary), pkg), pkg)
	}
	slices.SortStableFunc(definitions, func(a, b *definition) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.name, b.name)) })
	taken := map[string]bool{}
	for _, d := range definitions {
		name := publicName(d.name)
		d.name = name
		for n := 2; taken[d.name]; n++ {
			d.name = name + strconv.Itoa(n)
		}
		taken[d.name] = true
	}
	slices.SortFunc(definitions, func(a, b *definition) int { return cmp.Compare(a.name, b.name) })
}

func publicName(place string) string {
	if place == "change.Error" {
		return "Failure"
	}
	pkg, rest, _ := strings.Cut(place, ".")
	name, prefix := pascal(importPath.ReplaceAllString(rest, "")), pascal(pkg)
	if !slices.Contains(reserved, name) && (slices.Contains(vocabulary, pkg) || strings.HasPrefix(strings.ToLower(name), pkg)) {
		return name
	}
	return prefix + name
}

var word = regexp.MustCompile(`[\pL\pN]+`)

// pascal turns tenant.fixAll into TenantFixAll, and NOT_FOUND into NotFound.
func pascal(name string) string {
	if name == strings.ToUpper(name) {
		name = strings.ToLower(name)
	}
	var joined strings.Builder
	for _, part := range word.FindAllString(name, -1) {
		joined.WriteString(capital(part))
	}
	return joined.String()
}

func capital(word string) string {
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToUpper(first)) + word[size:]
}
