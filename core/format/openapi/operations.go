package openapi

import (
	"cmp"
	"slices"
	"strings"

	"umwelt/core/document"
	"umwelt/core/format/edit"
	"umwelt/core/format/schema/compare"
)

// operation is one method of a path, a webhook or a callback.
type operation struct {
	// name is what reports call it, and identity what pairs it.
	name     string
	identity route
	// path is the template, if it is under paths.
	path string
	// item is the path item around it, and referrer the one with the $ref to that.
	node, item, referrer document.Node
}

type route struct{ method, target string }

// shared returns a field of the path item.
func (o operation) shared(key string) document.Node {
	return cmp.Or(o.referrer.Get(key), o.item.Get(key))
}

// exchange is the work on one operation that both sides have.
type exchange struct {
	*diff
	was, is operation
	// request is the flow of the request; that of the responses is the reverse.
	request compare.Flow
	affects []int32
	// entered holds the callbacks compared so far, since one may register itself again.
	entered map[[2]document.Node]bool
}

// operations compares all operations, and returns how many there are.
func (d *diff) operations() int {
	d.alignPrefixes()
	before, after := d.old.paths(), d.new.paths()
	d.operationList(before, after, &exchange{diff: d, request: compare.Input})
	oldHooks, newHooks := d.old.webhooks(), d.new.webhooks()
	d.operationList(oldHooks, newHooks, &exchange{diff: d, request: compare.Output})
	for i := 0; i < len(d.pending) && d.ctx.Err() == nil; i++ {
		d.pending[i]()
	}
	return len(before) + len(after) + len(oldHooks) + len(newHooks)
}

// operationList pairs operations. Those of a callback count for the outer one's affects.
func (d *diff) operationList(before, after []operation, outer *exchange) {
	affects := func(o operation) []int32 {
		if outer.affects != nil {
			return outer.affects
		}
		return []int32{d.Operation(o.name)}
	}
	paired := func(was, is operation) {
		x := &exchange{d, was, is, outer.request, affects(is), outer.entered}
		x.compare()
	}
	// Real descriptions have templates, and callbacks, that differ only in their names.
	type spelling struct {
		route
		name string
	}
	before, after = edit.PairOff(before, after, func(o operation) spelling { return spelling{o.identity, o.name} }, paired)
	before, after = edit.PairOff(before, after, func(o operation) route { return o.identity }, paired)
	for _, was := range before {
		d.RecordRemoval(&operationRemoved, "Operation", was.name, was.node, affects(was))
	}
	for _, is := range after {
		d.RecordAddition(&operationAdded, "Operation", is.name, is.node, affects(is))
	}
}

func (e *edition) appendOperations(all []operation, referrer document.Node, name, target, path string) []operation {
	item := e.Follow(referrer)
	add := func(method string, node document.Node) {
		if node = e.Follow(node); node.Kind() == document.Object {
			o := operation{method + " " + name, route{method, target}, path, node, item, referrer}
			o.identity.target = e.prefixOf(o) + target
			all = append(all, o)
		}
	}
	for _, holder := range slices.Compact([]document.Node{referrer, item}) {
		for key, node := range holder.Members() {
			if slices.Contains(edit.Methods, key) {
				add(strings.ToUpper(key), node)
			}
		}
		for method, node := range holder.Get("additionalOperations").Members() {
			add(method, node)
		}
	}
	return all
}

func (e *edition) paths() (all []operation) {
	paths := e.Follow(e.Root.Get("paths"))
	all = make([]operation, 0, 2*paths.Len())
	for path, item := range paths.Members() {
		if !strings.HasPrefix(path, "x-") {
			shape, _ := template(path)
			all = e.appendOperations(all, item, path, shape, path)
		}
	}
	return all
}

func (e *edition) webhooks() (all []operation) {
	// Before 3.1, the same section is a common extension.
	for name, item := range e.Follow(cmp.Or(e.Root.Get("webhooks"), e.Root.Get("x-webhooks"))).Members() {
		all = e.appendOperations(all, item, "webhook "+name, name, "")
	}
	return all
}

// callbacks are told apart by the expression that gives their URL; their names never travel.
func (e *edition) callbacks(owner operation) (all []operation) {
	for name, callback := range owner.node.Get("callbacks").Members() {
		for expression, item := range e.Follow(callback).Members() {
			if !strings.HasPrefix(expression, "x-") {
				all = e.appendOperations(all, item, "callback "+name+" of "+rootName(owner), expression, "")
			}
		}
	}
	return all
}

// rootName keeps the names of nested callbacks from growing.
func rootName(o operation) string {
	if i := strings.LastIndex(o.name, " of "); i >= 0 && strings.Contains(o.name, " callback ") {
		return o.name[i+len(" of "):]
	}
	return o.name
}

// template returns a path with the names taken out of its placeholders, and those names.
func template(path string) (shape string, names []string) {
	for {
		head, rest, opens := strings.Cut(path, "{")
		name, tail, closes := strings.Cut(rest, "}")
		if !opens || !closes {
			return shape + path, names
		}
		shape, names, path = shape+head+"{}", append(names, name), tail
	}
}

func (x *exchange) compare() {
	if x.is.path != "" {
		x.servers()
	}
	x.security()
	identical := func(key string) bool { return x.Identical(x.was.node.Get(key), x.is.node.Get(key)) }
	sameRequest := x.sameDefaults && x.was.path == x.is.path && identical("parameters") && identical("requestBody") && identical("consumes") &&
		x.Identical(x.was.shared("parameters"), x.is.shared("parameters"))
	x.schemas.Deprecation("Operation", x.is.name, x.was.node, x.is.node, x.affects)
	if !sameRequest {
		before, after := x.old.declared(x.was), x.new.declared(x.is)
		oldBody, newBody := x.old.body(x.was, before), x.new.body(x.is, after)
		x.parameters(slices.DeleteFunc(before, x.belongsToBody), slices.DeleteFunc(after, x.belongsToBody), x.request)
		x.body(oldBody, newBody)
	}
	x.responses()
	x.callbacks()
}

func (x *exchange) callbacks() {
	before, after := x.old.callbacks(x.was), x.new.callbacks(x.is)
	if before == nil && after == nil || x.entered[[2]document.Node{x.was.node, x.is.node}] {
		return
	}
	inner := *x
	if inner.request = x.request.Reversed(); inner.entered == nil {
		inner.entered = map[[2]document.Node]bool{}
	}
	inner.entered[[2]document.Node{x.was.node, x.is.node}] = true
	// Callbacks can chain without end through references, so they are queued, not recursed into.
	x.pending = append(x.pending, func() { x.operationList(before, after, &inner) })
}
