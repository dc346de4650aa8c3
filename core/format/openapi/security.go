package openapi

import (
	"cmp"
	"slices"
	"strings"

	"umwelt/core/document"
	"umwelt/core/format/edit"
	"umwelt/core/format/schema/compare"
)

// credential is one scheme that a security requirement asks for.
type credential struct {
	name   string
	scheme document.Node
	// ways lists how a client can come by it and present it; any one will do.
	ways   []string
	scopes []string
}

// requirement lists credentials that are needed together. An empty one lets anybody in.
type requirement []credential

// swaggerFlows gives OAuth flows their OpenAPI 3 names.
var swaggerFlows = map[string]string{"application": "clientCredentials", "accessCode": "authorizationCode"}

func waysOf(name string, scheme document.Node) []string {
	flow := func(kind string, urls document.Node) string {
		return "OAuth " + cmp.Or(swaggerFlows[kind], kind) + " at " +
			strings.Join(strings.Fields(urls.Get("authorizationUrl").Text()+" "+urls.Get("deviceAuthorizationUrl").Text()+" "+urls.Get("tokenUrl").Text()), " and ")
	}
	switch kind := scheme.Get("type").Text(); kind {
	case "basic":
		return []string{"HTTP basic"}
	case "http":
		return []string{"HTTP " + strings.ToLower(scheme.Get("scheme").Text())}
	case "apiKey":
		in, key := scheme.Get("in").Text(), scheme.Get("name").Text()
		if in == "header" {
			key = strings.ToLower(key)
		}
		return []string{"the " + in + " " + key}
	case "oauth2":
		var ways []string
		for kind, urls := range scheme.Get("flows").Members() {
			if !strings.HasPrefix(kind, "x-") {
				ways = append(ways, flow(kind, urls))
			}
			if refresh := urls.Get("refreshUrl").Text(); refresh != "" && refresh != urls.Get("tokenUrl").Text() {
				ways = append(ways, "a refresh at "+refresh)
			}
		}
		if slices.Sort(ways); ways == nil {
			ways = append(ways, flow(scheme.Get("flow").Text(), scheme))
		}
		return ways
	default:
		return []string{strings.TrimSpace(cmp.Or(kind, name) + " " + scheme.Get("openIdConnectUrl").Text())}
	}
}

// securityList returns the requirements that apply to an operation. Those of the whole description are for its paths.
func (e *edition) securityList(o operation) document.Node {
	if own := o.node.Get("security"); own.Kind() > document.Null || o.path == "" {
		return own
	}
	return e.Root.Get("security")
}

func (e *edition) securitySchemes() document.Node {
	return e.Follow(cmp.Or(e.Follow(e.Root.Get("components")).Get("securitySchemes"), e.Root.Get("securityDefinitions")))
}

func (e *edition) requirements(list document.Node) (all []requirement) {
	schemes := e.securitySchemes()
	if list.Kind() > document.Null && list.Kind() != document.Array {
		e.Reject(list, "a list")
	}
	for entry := range list.Items() {
		var needed requirement
		for name, scopes := range entry.Members() {
			c := credential{name: name, scheme: e.Follow(schemes.Get(name))}
			c.ways = waysOf(name, c.scheme)
			for scope := range scopes.Items() {
				c.scopes = append(c.scopes, scope.Text())
			}
			needed = append(needed, c)
		}
		all = append(all, needed)
	}
	if all == nil {
		return []requirement{nil}
	}
	return all
}

func containsAll(all, some []string) bool {
	return !slices.ContainsFunc(some, func(item string) bool { return !slices.Contains(all, item) })
}

// byWay splits a lone credential by its ways, since a client uses only one of them.
func byWay(requirements []requirement) (all []requirement) {
	for _, r := range requirements {
		if len(r) != 1 {
			all = append(all, r)
			continue
		}
		for way := range slices.Chunk(r[0].ways, 1) {
			all = append(all, requirement{{ways: way, scopes: r[0].scopes}})
		}
	}
	return all
}

// admits reports whether every client that meets one of the held requirements meets one of the asked.
func admits(asked, held []requirement) bool {
	return !slices.ContainsFunc(byWay(held), func(has requirement) bool {
		return !slices.ContainsFunc(asked, func(needs requirement) bool {
			return !slices.ContainsFunc(needs, func(need credential) bool {
				return !slices.ContainsFunc(has, func(c credential) bool { return containsAll(need.ways, c.ways) && containsAll(c.scopes, need.scopes) })
			})
		})
	})
}

func describeRequirements(all []requirement) string {
	var choices []string
	for _, needed := range all {
		var parts []string
		for _, c := range needed {
			if parts = append(parts, c.name); c.scopes != nil {
				parts[len(parts)-1] += " with the scopes " + strings.Join(c.scopes, ", ")
			}
		}
		choices = append(choices, cmp.Or(strings.Join(parts, " and "), "none"))
	}
	return strings.Join(choices, " or ")
}

func (x *exchange) security() {
	lists := [2]document.Node{x.old.securityList(x.was), x.new.securityList(x.is)}
	if lists[0].Same(lists[1]) && x.sameSchemes {
		return
	}
	before, after := x.old.requirements(lists[0]), x.new.requirements(lists[1])
	keeps, within := admits(after, before), admits(before, after)
	if x.request == compare.Output {
		keeps, within = within, keeps // the provider presents the credentials
	}
	rule := &securityLoosened
	if !keeps {
		rule = &securityTightened
	} else if within {
		return
	}
	if describeRequirements(before) != describeRequirements(after) {
		// The edit is in the operation's own list if either side has one.
		owner := x.is.name
		if lists[0].Parent() != x.was.node && lists[1].Parent() != x.is.node {
			owner = ""
		}
		x.Record(edit.Edit{
			Rule: rule, Kind: "Security", ID: owner, Action: edit.Modified("requirements"), Affects: x.affects,
			Message: "The security of " + edit.QuoteObject(owner) + " is now " + describeRequirements(after) + " instead of " + describeRequirements(before) + ".",
			Old:     cmp.Or(lists[0], x.was.node), New: cmp.Or(lists[1], x.is.node),
		})
		return
	}
	oldCredentials, newCredentials := slices.Concat(before...), slices.Concat(after...)
	for i, is := range newCredentials {
		if was := oldCredentials[i]; !slices.Equal(was.ways, is.ways) {
			x.RecordChange(rule, "SecurityScheme", is.name, "credentials",
				"is now "+strings.Join(is.ways, " or ")+" instead of "+strings.Join(was.ways, " or "), was.scheme, is.scheme, x.affects)
		}
	}
}
