package main

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"umwelt/core/change"
	"umwelt/core/engine"
)

// code collects the lines of a source file or a page.
type code struct{ strings.Builder }

func (c *code) line(format string, arguments ...any) { fmt.Fprintf(c, format+"\n", arguments...) }

func typeScriptFiles(a *api) files {
	var values, types code
	values.line("// %s\n\"use strict\";\n\nexports.abi = %d;\nexports.protocol = %d;\nexports.operations = [", notice, engine.ABI, engine.Protocol)
	for _, o := range a.operations {
		values.line("  %q,", o.name)
	}
	values.line("];")

	types.line(`// %s

/** A value that a newer engine may send. */
export type Unlisted = string & {};

/** How a call runs. */
export interface CallOptions {
  /** Ends the call, which then fails with CANCELLED. */
  signal?: AbortSignal;
}

/** The engine's operations. */
export interface Methods {`, notice)
	types.tsMethods(a.operations, "", "  ")
	types.line("}")
	for _, d := range a.definitions {
		types.tsDefinition(d)
	}
	types.tsCodes("ErrorCode", "Why a call has no result.", false)
	types.tsCodes("FindingCode", "What a check found.", true)
	return files{"bindings/node/generated/contract.js": values.String(), "bindings/node/generated/types.d.ts": types.String()}
}

// tsMethods writes the operations whose names start with prefix. A dot in a name opens an object.
func (c *code) tsMethods(operations []operation, prefix, indent string) {
	var groups []string
	for _, o := range operations {
		rest, inside := strings.CutPrefix(o.name, prefix)
		name, _, nested := strings.Cut(rest, ".")
		switch {
		case !inside || nested && slices.Contains(groups, name):
		case nested:
			groups = append(groups, name)
			c.line("%sreadonly %s: {", indent, tsKey(name))
			c.tsMethods(operations, prefix+name+".", indent+"  ")
			c.line("%s};", indent)
		default:
			payload, result := "payload: "+tsType(o.payload, false), tsType(o.result, true)
			if !o.needsPayload() {
				payload = strings.Replace(payload, ":", "?:", 1)
			}
			c.tsDoc(indent, o.summary)
			c.line("%s%s(%s, options?: CallOptions): Promise<%s>;", indent, tsKey(name), payload, result)
			c.tsDoc(indent, o.summary+" It blocks the thread.")
			c.line("%s%s(%s): %s;", indent, tsKey(name+"Sync"), payload, result)
		}
	}
}

func (c *code) tsDefinition(d *definition) {
	c.line("")
	c.tsDoc("", d.doc)
	if d.choices != nil {
		c.line(`export type %s = "%s";`, d.name, strings.Join(d.choices, `" | "`))
		return
	}
	c.line("export interface %s {", d.name)
	for _, f := range d.fields {
		key := tsKey(f.name)
		if f.optional {
			key += "?"
		}
		c.tsDoc("  ", f.doc)
		c.line("  %s: %s;", key, tsType(f.shape, d.answered))
	}
	c.line("}")
}

func (c *code) tsCodes(name, doc string, findings bool) {
	c.line("\n/** %s */\nexport type %s =", doc, name)
	for _, info := range codes(findings) {
		c.line("  | %q", info.Code)
	}
	c.line("  | Unlisted;")
}

func codes(findings bool) []change.CodeInfo {
	return slices.DeleteFunc(change.Codes(), func(info change.CodeInfo) bool { return info.Finding != findings })
}

func (c *code) tsDoc(indent, doc string) {
	if doc != "" {
		c.line("%s/** %s */", indent, strings.ReplaceAll(doc, "*/", `*\/`))
	}
}

var identifier = regexp.MustCompile(`^[A-Za-z_$][\w$]*$`)

func tsKey(name string) string {
	if identifier.MatchString(name) {
		return name
	}
	return strconv.Quote(name)
}

func tsType(s *shape, answered bool) string {
	name := map[kind]string{anything: "unknown", text: "string", boolean: "boolean", integer: "number", longInteger: "number", number: "number"}[s.kind]
	switch s.kind {
	case list:
		if name = tsType(s.element, answered); strings.Contains(name, " ") {
			name = "(" + name + ")"
		}
		if name += "[]"; !answered {
			name = "readonly " + name
		}
	case dictionary:
		name = "Record<string, " + tsType(s.element, answered) + ">"
	case named:
		if name = s.definition.name; answered && s.definition.choices != nil {
			name += " | Unlisted"
		}
	}
	if s.nullable {
		name += " | null"
	}
	return name
}
