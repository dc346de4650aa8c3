// Package contract classifies operation contracts: a manifest of operations with
// their payload and result schemas, error codes, and a file of invariants.
//
// A payload is input and a result is output. No diff sees a change of meaning;
// an author declares that to the gate.
package contract

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format"
	"umwelt/core/format/bundle"
	"umwelt/core/format/edit"
	"umwelt/core/format/schema"
	"umwelt/core/format/schema/compare"
	"umwelt/core/source"
	"umwelt/core/version"
)

// Format is the format of operation contracts.
var Format = format.Format{
	Name: format.Operations,
	Recognises: func(root document.Node) bool {
		return root.Get("contract").Text() != "" && root.Get("operations").Exists()
	},
	Load:  load,
	Rules: func() []change.Rule { return slices.Concat(rules(), compare.Rules(), edit.Rules()) },
}

// The keys of a manifest and of an operation. A mistyped one would hide what is under it.
var (
	manifestKeys  = []string{"$schema", "contract", "version", "description", "operations", "errors", "invariants", "$defs"}
	operationKeys = []string{"description", "deprecated", "payload", "result", "errors"}
)

type manifest struct {
	*bundle.Bundle
	invariants []invariant
}

func load(ctx context.Context, file source.Source, root document.Node, options format.Options) (format.Contract, error) {
	if err := check(root); err != nil {
		return nil, err
	}
	b, err := bundle.Load(ctx, file, root, bundle.Undeclared, false, options.Fetch)
	if err != nil {
		return nil, err
	}
	invariants, err := readInvariants(ctx, file, root.Get("invariants"))
	return &manifest{b, invariants}, err
}

func check(root document.Node) error {
	if err := checkKeys(root, "the manifest", manifestKeys); err != nil {
		return err
	}
	operations := root.Get("operations")
	if operations.Kind() != document.Object {
		return cmp.Or(operations, root).Errorf(change.InvalidDocument, "a contract needs operations: an object with an entry for each")
	}
	errs := []error{checkCodes(root.Get("errors"))}
	for name, operation := range operations.Members() {
		errs = append(errs, checkKeys(operation, "operation "+name, operationKeys), checkCodes(operation.Get("errors")))
	}
	return cmp.Or(errs...)
}

func checkKeys(object document.Node, what string, known []string) error {
	if object.Kind() > document.Null && object.Kind() != document.Object {
		return object.Errorf(change.InvalidDocument, "%s must be an object, not %s", what, object.Kind())
	}
	for key, member := range object.Members() {
		if !slices.Contains(known, key) && !strings.HasPrefix(key, "x-") {
			return member.Errorf(change.InvalidDocument, "%s has the unknown key %q%s", what, key, change.Suggest(key, known))
		}
	}
	return nil
}

func checkCodes(codes document.Node) error {
	if kind := codes.Kind(); kind > document.Null && kind < document.Array {
		return codes.Errorf(change.InvalidDocument, "errors must be a list of codes or an object of codes and messages, not %s", kind)
	}
	for code := range codes.Items() {
		if code.Text() == "" {
			return code.Errorf(change.InvalidDocument, "an error code in a list must be text, not %s", code.Kind())
		}
	}
	return nil
}

func (m *manifest) VersionPlace() document.Node { return m.Root.Get("version") }

func (m *manifest) Version() version.Version { return format.VersionAt(m.VersionPlace()) }

// entries returns the members of an object or the items of a list.
func entries(n document.Node) []document.Node {
	all := slices.Collect(n.Items())
	for _, member := range n.Members() {
		all = append(all, member)
	}
	return all
}

func (m *manifest) ChangesTo(ctx context.Context, newer format.Contract) ([]change.Change, error) {
	other := newer.(*manifest)
	if name := other.Root.Get("contract"); name.Text() != m.Root.Get("contract").Text() {
		return nil, cmp.Or(name, other.Root).Errorf(format.Incomparable, "this is the contract %q, but %s is the contract %q",
			name.Text(), m.Root.Document().Name(), m.Root.Get("contract").Text())
	}
	log := edit.NewLog(m.Bundle, other.Bundle)
	log.Ignored = []document.Node{m.VersionPlace(), other.VersionPlace()}
	comparison := compare.New(ctx, log)
	before, after := schema.NewReader(m.Bundle, "", false), schema.NewReader(other.Bundle, "", true)
	gone, added := edit.PairOff(entries(m.Root.Get("operations")), entries(other.Root.Get("operations")), document.Node.Key, func(was, is document.Node) {
		affects := []int32{log.Operation(is.Key())}
		for flow, part := range [...]string{compare.Input: "payload", compare.Output: "result"} {
			if !was.Get(part).Exists() && !is.Get(part).Exists() {
				continue
			}
			comparison.Add(compare.Root{
				Old: formerSchema(before, was, part), New: after.Schema(is.Get(part)), Flow: compare.Flow(flow), Operations: affects,
				Context: "in the " + part + " of " + is.Key(), Places: [2]document.Node{was, is},
			})
		}
		comparison.Deprecation("Operation", is.Key(), was, is, affects)
		compareCodes(log, is.Key()+" ", was.Get("errors"), is.Get("errors"), affects)
	})
	for _, was := range gone {
		log.RecordRemoval(&operationRemoved, "Operation", was.Key(), was, []int32{log.Operation(was.Key())})
	}
	for _, is := range added {
		log.RecordAddition(&operationAdded, "Operation", is.Key(), is, []int32{log.Operation(is.Key())})
	}
	compareCodes(log, "", m.Root.Get("errors"), other.Root.Get("errors"), nil)
	changes, err := comparison.Changes()
	return append(changes, compareInvariants(m.invariants, other.invariants)...), err
}

// formerSchema takes an operation that had no payload for one whose clients send an empty object.
func formerSchema(reader *schema.Reader, operation document.Node, part string) *schema.Schema {
	if !operation.Get(part).Exists() && part == "payload" {
		return schema.Of(schema.OfType(schema.Object), &schema.Clause{Kind: schema.MaxSize, On: schema.Object})
	}
	return reader.Schema(operation.Get(part))
}

func compareCodes(log *edit.Log, prefix string, before, after document.Node, affects []int32) {
	code := func(n document.Node) string { return cmp.Or(n.Key(), n.Text()) }
	gone, added := edit.PairOff(entries(before), entries(after), code, func(was, is document.Node) {
		if !was.Same(is) {
			log.RecordChange(&edit.Reworded, "ErrorCode", prefix+code(is), "message", "has another message", was, is, nil)
		}
	})
	for _, was := range gone {
		log.RecordRemoval(&errorRemoved, "ErrorCode", prefix+code(was), was, affects)
	}
	for _, is := range added {
		log.RecordAddition(&errorAdded, "ErrorCode", prefix+code(is), is, affects)
	}
}
