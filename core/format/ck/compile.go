package ck

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/version"
)

// Mode says what a compiled model keeps of its declared ranges.
type Mode uint8

// The modes.
const (
	ExactPins Mode = iota
	RetainRanges
)

// Mode returns the mode that the model was compiled in.
func (h *Header) Mode() Mode {
	if h.RangeRetaining() {
		return RetainRanges
	}
	return ExactPins
}

// Resolved is what a source's declared ranges resolve to.
type Resolved struct {
	// Closure lists every dependency, in the order in which the compiled model lists them.
	Closure []Linked
	// Findings says what did not resolve.
	Findings []change.Finding
	// Floor returns the lowest version of a model in the closure that a tenant may hold. Only range mode calls it.
	Floor func(name string) (*Model, error)
	// unknown is set where there is no catalog. Other models are then taken on trust.
	unknown bool
}

// Linked is a model in a closure.
type Linked struct {
	*Model
	// Via is the declared dependency that brought it in.
	Via document.Node
}

// Compilation is the outcome of compiling a source.
type Compilation struct {
	// Model is nil if any finding is an error.
	Model *Model
	// Findings is in the order of the source's files and lines.
	Findings []change.Finding
}

// Err returns nil if there is a model, and otherwise one error that lists the faults.
func (c Compilation) Err() error {
	faults := slices.DeleteFunc(slices.Clone(c.Findings), func(f change.Finding) bool { return f.Severity != change.SeverityError })
	if len(faults) == 0 {
		return nil
	}
	lines := make([]string, len(faults))
	for i, fault := range faults {
		lines[i] = fault.Location.String() + ": " + fault.Message
		if fault.CKCode != "" {
			lines[i] += " (message " + fault.CKCode + ")"
		}
	}
	return &change.Error{Code: NotCompiled, Message: strings.Join(lines, " | "), Location: faults[0].Location}
}

// compiler links a source to its dependencies, and checks the whole.
type compiler struct {
	findings
	*Hierarchy
	source   *Source
	resolved Resolved
	model    *Model
	// lacksModels is set if the closure is incomplete, so that an unknown name proves nothing.
	lacksModels bool
	// prefixes holds what a reference into each model starts with.
	prefixes map[string]string
}

// Compile builds the model. It carries on after a fault, so that one run reports them all.
func (s *Source) Compile(ctx context.Context, resolved Resolved, mode Mode) (Compilation, error) {
	m := &Model{Header: Header{ID: s.ID, Place: s.Place}, Language: s.Language}
	c := compiler{
		findings: slices.Concat(s.Findings, resolved.Findings), source: s, resolved: resolved, model: m,
		lacksModels: s.lacksRanges || resolved.unknown || !change.Passed(resolved.Findings),
	}
	if mode == RetainRanges {
		m.Ranges = SortedByName(s.Ranges)
	}
	c.link()

	w := writer{spell: c.spell, rejected: s.rejected}
	w.model(m, s.content)
	doc, err := document.Parse(ctx, m.JSONName(), w.out, generous)
	if err != nil {
		return Compilation{}, err
	}
	m.root, m.origins = doc.Root(), w.origins

	if err := c.verify(ctx); err != nil {
		return Compilation{}, err
	}
	if m.RangeRetaining() {
		if err := c.retainRanges(); err != nil {
			return Compilation{}, err
		}
	}
	if !change.Passed(c.findings) {
		return Compilation{Findings: c.sorted()}, nil
	}
	m.MinEngineVersion = c.minEngineVersion()
	return Compilation{m, c.sorted()}, nil
}

// link pins the closure, and settles how references into it are spelled.
func (c *compiler) link() {
	m := c.model
	models := []*Model{m}
	c.prefixes = map[string]string{m.ID.Name: m.ID.String()}
	for _, dependency := range c.resolved.Closure {
		id := dependency.ID
		if id.Name == m.ID.Name {
			c.failf(unknownModel, dependency.Via, "this dependency needs %s itself, and a model cannot depend on itself", id.Name)
			continue
		}
		models = append(models, dependency.Model)
		m.Pins = append(m.Pins, Dependency{id.Pin(), id.Version, dependency.Via})
		if c.prefixes[id.Name] = id.String(); m.RangeRetaining() {
			c.prefixes[id.Name] = id.Name + "@" + strconv.FormatUint(id.Version.Major(), 10)
		}
	}
	if c.resolved.unknown {
		for _, declared := range c.source.Ranges {
			c.prefixes[declared.Name] = version.ID{Name: declared.Name, Version: declared.Floor}.String()
		}
	}
	c.Hierarchy = NewHierarchy(models...)
}

// spell expands references, and adds the values that the compiler works out.
func (c *compiler) spell(f *field, object, value document.Node) (string, bool) {
	switch {
	case f.holds == refValue && value.Exists():
		return c.expand(value)
	case f.key == "isCollectionRoot":
		owner, id, _ := strings.Cut(object.Get("derivedFromCkTypeId").Text(), "/")
		return strconv.FormatBool(c.modelNamedBy(owner) == "System" && versioned(id) == "Entity-1"), true
	case f.key == "ownership" && object.Get("valueType").Text() == "Secret":
		return "Secret", true
	case f.key == "isRuntimeState":
		secret := object.Get("valueType").Text() == "Secret"
		return strconv.FormatBool(secret || effectiveOwnership(object) != "SeedOwned"), true
	}
	return c.model.spell(f, object, value)
}

// modelNamedBy reads the part of a source's reference before the slash.
func (c *compiler) modelNamedBy(owner string) string {
	name, isVariable := variable(owner)
	switch {
	case !isVariable:
		name, _, _ = strings.Cut(strings.TrimSpace(owner), "-")
	case name == "this" || name == "thisModel":
		name = c.model.ID.Name
	}
	return name
}

func (c *compiler) expand(reference document.Node) (string, bool) {
	owner, id, _ := strings.Cut(reference.Text(), "/")
	name := c.modelNamedBy(owner)
	prefix, known := c.prefixes[name]
	if !known {
		if prefix = name; !c.lacksModels {
			c.failf(unknownModel, reference, "%s is not among the dependencies of %s, nor among theirs%s", name, c.model.ID.Name,
				c.suggest(name, func() []string { return append(slices.Sorted(maps.Keys(c.prefixes)), "this") }))
		}
	}
	if linked := c.models[name]; linked != nil && owner[0] != '$' {
		if literal, _ := version.ParseID(owner); literal != linked.ID {
			c.failf(unknownModel, reference, "this names %s, but the model is compiled with %s; write ${%s}/%s", literal, linked.ID, name, id)
		}
	}
	return prefix + "/" + versioned(id), true
}

// minEngineVersion returns the first engine that knows all that the model and its dependencies use.
func (c *compiler) minEngineVersion() (lowest version.Version) {
	need := func(used bool, engine version.Version) {
		if used && !engine.IsZero() && (lowest.IsZero() || lowest.Less(engine)) {
			lowest = engine
		}
	}
	m := c.model
	need(m.Language == 2 || m.RangeRetaining(), version.New(3, 5, 1))
	for _, list := range []string{"types", "interfaces"} {
		for owner := range m.root.Get(list).Items() {
			need(owner.Get("writeAccess").Exists(), version.New(3, 5, 71))
			for method := range owner.Get("methods").Items() {
				need(method.Get("replacesGenericCreate").IsTrue(), version.New(3, 5, 34))
				need(method.Get("result").Get("sensitive").IsTrue(), version.New(3, 5, 36))
				need(method.Get("authorization").Get("dataAccess").Exists(), version.New(3, 5, 40))
				need(method.Get("execution").Get("mode").Exists(), version.New(3, 5, 67))
			}
		}
	}
	for _, dependency := range c.resolved.Closure {
		need(true, dependency.MinEngineVersion)
	}
	return lowest
}
