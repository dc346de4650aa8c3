package openapi

import (
	"cmp"
	"slices"
	"strings"

	"umwelt/core/document"
	"umwelt/core/format/edit"
	"umwelt/core/format/schema/compare"
)

type response struct {
	// status is a code, a range such as 4XX, or DEFAULT.
	status      string
	entry, node document.Node
}

func (r response) isSuccess() bool { return r.status[0] == '2' }

func (e *edition) responses(o operation) (all []response) {
	for status, entry := range e.Follow(o.node.Get("responses")).Members() {
		if status != "" && !strings.HasPrefix(status, "x-") {
			all = append(all, response{strings.ToUpper(status), entry, e.Follow(entry)})
		}
	}
	return all
}

// coveringResponse returns the range or the default that a status falls under, or nil.
func coveringResponse(all []response, r response) *response {
	for _, status := range []string{r.status[:1] + "XX", "DEFAULT"} {
		i := slices.IndexFunc(all, func(other response) bool { return other.status == status })
		// Beside a success, the default is for errors.
		if i >= 0 && (status != "DEFAULT" || !r.isSuccess() || !slices.ContainsFunc(all, response.isSuccess)) {
			return &all[i]
		}
	}
	return nil
}

func (x *exchange) responses() {
	if x.sameResponses(x.was.node.Get("responses"), x.is.node.Get("responses")) {
		return
	}
	flow := x.request.Reversed()
	before, after := x.old.responses(x.was), x.new.responses(x.is)
	gone, added := edit.PairOff(before, after, func(r response) string { return r.status }, x.response)
	within := func(narrow []response, wide response) bool {
		return slices.ContainsFunc(narrow, func(r response) bool { return coveringResponse([]response{wide}, r) != nil })
	}
	for _, was := range gone {
		rule := &statusRemoved
		if wider := coveringResponse(added, was); wider != nil && wider.status != "DEFAULT" {
			x.response(was, *wider)
			rule = &statusRegrouped
		} else if flow == compare.Output && was.status != "DEFAULT" && within(after, was) {
			rule = &statusRegrouped
		}
		x.RecordRemoval(rule, "Response", x.was.name+" "+was.entry.Key(), was.entry, x.affects)
	}
	for _, is := range added {
		rule := &statusAdded
		if wider := coveringResponse(before, is); wider != nil && (is.isSuccess() || x.new.responseContent(x.is, is) != nil) {
			x.response(*wider, is)
		} else if flow == compare.Output && is.isSuccess() && slices.ContainsFunc(before, response.isSuccess) {
			rule = &successAdded
		}
		x.RecordAddition(rule, "Response", x.is.name+" "+is.entry.Key(), is.entry, x.affects)
	}
}

func (e *edition) headers(holder document.Node) (all []parameter) {
	for name, entry := range holder.Get("headers").Members() {
		if !strings.EqualFold(name, "content-type") {
			all = append(all, e.parameterAt(entry, e.Follow(entry), "header", name))
		}
	}
	return all
}

func (e *edition) responseContent(o operation, r response) []media {
	if !e.swagger {
		return e.content(r.node)
	}
	if value := r.node.Get("schema"); value.Exists() {
		return e.swaggerContent(o, "produces", "application/json", media{value: value})
	}
	return nil
}

func (x *exchange) sameResponses(before, after document.Node) bool {
	return x.sameDefaults && x.was.node.Get("produces").Same(x.is.node.Get("produces")) && x.Identical(before, after)
}

func (x *exchange) response(was, is response) {
	if x.sameResponses(was.node, is.node) {
		return
	}
	flow := x.request.Reversed()
	x.parameters(x.old.headers(was.node), x.new.headers(is.node), flow)
	before, after := x.old.responseContent(x.was, was), x.new.responseContent(x.is, is)
	switch {
	case before == nil && after == nil:
	case before == nil && flow == compare.Output:
		x.RecordAddition(&contentAdded, "ResponseBody", x.Name(is.node), cmp.Or(is.node.Get("content"), is.node.Get("schema")), x.affects)
	case before == nil:
		x.RecordAddition(&madeRequired, "ResponseBody", x.Name(is.node), cmp.Or(is.node.Get("content"), is.node.Get("schema")), x.affects)
	case after == nil:
		x.RecordRemoval(&contentRemoved, "ResponseBody", x.Name(was.node), cmp.Or(was.node.Get("content"), was.node.Get("schema")), x.affects)
	default:
		x.content(before, after, flow, "in the "+is.entry.Key()+" response of "+x.is.name, &contentAdded)
	}
}
