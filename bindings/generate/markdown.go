package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"umwelt/core/engine"
	"umwelt/core/format"
)

// referenceMark divides docs/api.md: what is above it is written by hand.
const referenceMark = "<!-- From here on, this page is written by ./build.sh generate. -->\n"

func referencePage(root string, a *api) (files, error) {
	const name = "docs/api.md"
	page, err := os.ReadFile(filepath.Join(root, name))
	byHand, _, found := strings.Cut(string(page), referenceMark)
	if err == nil && !found {
		err = fmt.Errorf("%s has lost the line %q", name, referenceMark)
	}
	var c code
	c.line("%s%s\n## Operations\n", byHand, referenceMark)
	c.tableHead("Operation", "What it does")
	for _, o := range a.operations {
		c.row(fmt.Sprintf("[`%s`](#%s)", o.name, anchor(o.name)), cell(o.summary))
	}
	var shown []*definition
	for _, o := range a.operations {
		c.line("\n### `%s`\n\n%s Schemas: [payload](schemas/%[1]s.payload.json), [result](schemas/%[1]s.result.json).\n", o.name, cell(o.summary))
		c.fieldTable("Payload", o.payload)
		c.line("")
		c.fieldTable("Result", o.result)
		shown = slices.Concat(shown, reachable(parts(o.payload)...), reachable(parts(o.result)...))
	}
	shown = append(shown, reachable(a.options.shape(), a.failure.shape())...)
	c.line("\n## Types")
	for _, d := range a.definitions {
		if d.choices == nil && slices.Contains(shown, d) {
			c.line("\n### %s object\n\n%s\n", d.name, cell(d.doc))
			c.fieldTable("Field", d.shape())
		}
	}
	return files{name: c.String()}, err
}

func (c *code) fieldTable(title string, s *shape) {
	if s.kind != named {
		c.line("%s: %s.", title, typeInWords(s))
		return
	}
	c.tableHead(title, "Type", "Meaning")
	for _, f := range s.definition.fields {
		name := "`" + f.name + "`"
		if f.optional {
			name += "?"
		}
		c.row(name, typeInWords(f.shape), cell(f.doc))
	}
}

func typeInWords(s *shape) string {
	words := jsonTypes[s.kind]
	switch {
	case s.kind == anything:
		return "any"
	case s.kind == list:
		words = "list of " + typeInWords(s.element)
	case s.kind == dictionary:
		words = "map of " + typeInWords(s.element)
	case s.kind == named && s.definition.choices != nil:
		words = "`" + strings.Join(s.definition.choices, "`, `") + "`"
	case s.kind == named:
		words = fmt.Sprintf("[%s](#%s-object)", s.definition.name, anchor(s.definition.name))
	}
	if s.nullable {
		words += " or null"
	}
	return words
}

func errorsPage() files {
	var c code
	c.line(`<!-- %s -->
# Errors and findings

An **error** means that an operation has no result, and makes the command line exit with 2. A
**finding** is part of a result: the operation ran, and found something. Branch on the code, which
never changes. Messages may change, and a later release may add codes.`, notice)
	for i, title := range []string{"Errors", "Findings"} {
		c.line("\n## %s\n", title)
		c.tableHead("Code", "Meaning")
		for _, info := range codes(i == 1) {
			c.row("`"+string(info.Code)+"`", cell(info.Meaning))
		}
	}
	return files{"docs/errors.md": c.String()}
}

func rulePages() (files, error) {
	e, err := engine.Open(engine.Options{})
	if err != nil {
		return nil, err
	}
	defer e.Close()
	pages := files{}
	for _, name := range format.Name("").Choices() {
		result, err := e.Rules(context.Background(), engine.RulesRequest{Format: format.Name(name)})
		if err != nil {
			return nil, fmt.Errorf("the rules of %s: %w", name, err)
		}
		var c code
		c.line("<!-- %s -->\n# Rules of the format `%s`\n\nEvery change names the rule that gave it its level. `umwelt rules ID` explains one.\n", notice, name)
		c.tableHead("Rule", "Level", "What changed", "Why", "Instead")
		for _, rule := range result.Rules {
			c.row("`"+rule.ID+"`", rule.Level.String(), cell(rule.What), cell(rule.Why), cell(rule.Fix))
		}
		pages["docs/rules/"+name+".md"] = c.String()
	}
	return pages, nil
}

func (c *code) tableHead(titles ...string) {
	c.row(titles...)
	c.line("|%s", strings.Repeat("---|", len(titles)))
}

func (c *code) row(cells ...string) { c.line("| %s |", strings.Join(cells, " | ")) }

// cell keeps text from being read as Markdown.
var cell = strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`, "$", `\$`, "\n", " ").Replace

func anchor(heading string) string { return strings.ToLower(strings.ReplaceAll(heading, ".", "")) }
