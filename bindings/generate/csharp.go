package main

import (
	"html"
	"slices"
	"strings"
	"unicode"

	"umwelt/core/engine"
)

func cSharpFiles(a *api) files {
	var types, operations, constants code
	for _, c := range []*code{&types, &operations, &constants} {
		c.line("// %s\n\nnamespace Umwelt;", notice)
	}
	for _, d := range a.definitions {
		if types.line(""); d.choices != nil {
			types.csEnumeration(d)
		} else {
			types.csRecord(d)
		}
	}
	operations.csOperations(a)
	constants.csCodes("ErrorCodes", "The values of an exception's code.", false)
	constants.csCodes("FindingCodes", "The values of a finding's code.", true)
	const folder = "bindings/dotnet/Generated/"
	return files{folder + "Types.cs": types.String(), folder + "Operations.cs": operations.String(), folder + "Codes.cs": constants.String()}
}

func (c *code) csOperations(a *api) {
	c.line("\npublic sealed partial class UmweltEngine\n{")
	c.line("    internal const uint Abi = %d;\n    internal const int Protocol = %d;", engine.ABI, engine.Protocol)
	roots := []string{a.options.name, a.failure.name}
	for _, o := range a.operations {
		payload, result := csType(o.payload), csType(o.result)
		parameter, argument := payload+" request", "request"
		if !o.needsPayload() {
			parameter, argument = payload+"? request = null", "request ?? new()"
		}
		for _, form := range []struct{ suffix, returns string }{{"", result}, {"Async", "Task<" + result + ">"}} {
			c.line("")
			c.csDoc("    ", o.summary)
			c.line(`    /// <exception cref="UmweltException">The operation could not run.</exception>`)
			c.line("    public %s %s%s(%s, CancellationToken cancellationToken = default) =>", form.returns, pascal(o.name), form.suffix, parameter)
			c.line("        Run%s(%q, %s, UmweltJson.Default.%s, UmweltJson.Default.%s, cancellationToken);", form.suffix, o.name, argument, pascal(payload), pascal(result))
		}
		roots = append(roots, payload, result)
	}
	c.line("}\n")
	c.line("/// <summary>The source-generated JSON contracts of every request and result.</summary>")
	c.line("[JsonSourceGenerationOptions(DefaultIgnoreCondition = JsonIgnoreCondition.WhenWritingDefault, MaxDepth = Wire.MaxDepth, Converters = [typeof(WellFormedString)])]")
	slices.Sort(roots)
	for _, name := range slices.Compact(append(roots, "JsonElement")) {
		c.line("[JsonSerializable(typeof(%s), TypeInfoPropertyName = %q)]", name, pascal(name))
	}
	c.line("public sealed partial class UmweltJson : JsonSerializerContext;")
}

func (c *code) csRecord(d *definition) {
	c.csDoc("", d.doc)
	c.line("public sealed partial record %s\n{", d.name)
	for i, f := range d.fields {
		if i > 0 {
			c.line("")
		}
		c.csDoc("    ", f.doc)
		declared, always := csType(f.shape), ""
		switch {
		case !f.optional:
			declared, always = "required "+declared, ", JsonIgnore(Condition = JsonIgnoreCondition.Never)"
		case !f.zeroIfAbsent && f.shape.kind != anything: // an absent JsonElement is Undefined, which null is not
			declared = strings.TrimSuffix(declared, "?") + "?"
		}
		c.line("    [JsonPropertyName(%q)%s]", f.name, always)
		c.line("    public %s %s { get; init; }", declared, csMember(f.name, d.name))
	}
	c.line("}")
}

// csEnumeration writes a struct, because an enum cannot hold a value that a newer engine adds.
func (c *code) csEnumeration(d *definition) {
	c.csDoc("", d.doc)
	c.line(`/// <param name="Value">The name in JSON. A newer engine may send one that is not listed here.</param>
[JsonConverter(typeof(ChoiceConverter<%[1]s>))]
public readonly record struct %[1]s(string Value) : IChoice<%[1]s>
{`, d.name)
	for _, choice := range d.choices {
		c.csDoc("    ", "The value "+choice+".")
		c.line("    public static %s %s => new(%q);\n", d.name, csMember(choice, d.name, "Value"), choice)
	}
	c.line(`    /// <summary>Takes a value by its name in JSON.</summary>
    public static implicit operator %[1]s(string value) => new(value);

    /// <summary>Returns the name in JSON.</summary>
    public override string ToString() => Value;

    static %[1]s IChoice<%[1]s>.From(string value) => new(value);
}`, d.name)
}

func (c *code) csCodes(name, doc string, findings bool) {
	c.line("")
	c.csDoc("", doc)
	c.line("public static class %s\n{", name)
	for i, info := range codes(findings) {
		if i > 0 {
			c.line("")
		}
		c.csDoc("    ", info.Meaning)
		c.line("    public const string %s = %q;", csMember(string(info.Code), name), info.Code)
	}
	c.line("}")
}

func (c *code) csDoc(indent, doc string) {
	c.line("%s/// <summary>%s</summary>", indent, strings.NewReplacer("&#39;", "'", "&#34;", `"`).Replace(html.EscapeString(doc)))
}

// csMember returns a name that C# allows for a member, which cannot be that of its type.
func csMember(name string, taken ...string) string {
	member := pascal(name)
	if member == "" || unicode.IsDigit(rune(member[0])) {
		return "_" + member
	}
	if slices.Contains(append(taken, "Clone", "Equals"), member) {
		return member + "Value"
	}
	return member
}

func csType(s *shape) string {
	name := map[kind]string{anything: "JsonElement", text: "string", boolean: "bool", integer: "int", longInteger: "long", number: "double"}[s.kind]
	switch s.kind {
	case list:
		name = "IReadOnlyList<" + csType(s.element) + ">"
	case dictionary:
		name = "IReadOnlyDictionary<string, " + csType(s.element) + ">"
	case named:
		name = s.definition.name
	}
	if s.nullable && s.kind != anything {
		name += "?"
	}
	return name
}
