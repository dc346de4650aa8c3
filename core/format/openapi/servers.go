package openapi

import (
	"cmp"
	"slices"
	"strings"

	"umwelt/core/document"
)

// address is a base URL. An empty scheme or host is left to wherever the description is served.
type address struct {
	scheme, host, path string
	place              document.Node
}

func (a address) String() string {
	switch {
	case a.host == "":
		return cmp.Or(a.path, "/")
	case a.scheme == "":
		return "//" + a.host + a.path
	}
	return a.scheme + "://" + a.host + a.path
}

// serves reports whether a client of the other address can use this one.
func (a address) serves(other address) bool {
	return a.path == other.path && (other.host == "" || a.host == other.host) && (other.scheme == "" || a.scheme == "" || a.scheme == other.scheme)
}

// anyText stands for a server variable that has no enum. It promises no particular
// URL, so it does not make up for a default that has changed.
const anyText = "{any}"

func parseAddress(url string, place document.Node) address {
	a := address{place: place, path: url}
	if scheme, rest, absolute := strings.Cut(url, "//"); absolute && !strings.Contains(scheme, "/") {
		host, base, _ := strings.Cut(rest, "/")
		a.scheme, a.host, a.path = strings.ToLower(strings.TrimSuffix(scheme, ":")), strings.ToLower(host), "/"+base
		a.host = strings.TrimSuffix(a.host, map[string]string{"http": ":80", "https": ":443"}[a.scheme])
	}
	a.path = strings.TrimRight(a.path, "/")
	return a
}

// serverList returns the list of servers that applies to an operation, or Swagger's schemes.
func (e *edition) serverList(o operation) document.Node {
	key := "servers"
	if e.swagger {
		key = "schemes"
	}
	for _, list := range []document.Node{o.node.Get(key), o.shared(key), e.Root.Get(key)} {
		if list = e.Follow(list); list.Len() > 0 {
			return list
		}
	}
	return document.Node{}
}

func (e *edition) addresses(list document.Node) (all []address) {
	if e.swagger {
		host, base := e.Root.Get("host"), e.Root.Get("basePath")
		for scheme := range list.Items() {
			all = append(all, parseAddress(scheme.Text()+"://"+host.Text()+base.Text(), scheme))
		}
		if all == nil {
			all = append(all, parseAddress("//"+host.Text()+base.Text(), cmp.Or(base, host, e.Root)))
		}
		return all
	}
	for server := range list.Items() {
		for _, url := range expand(e.Follow(server)) {
			all = append(all, parseAddress(url, server))
		}
	}
	if all == nil {
		all = append(all, address{place: e.Root})
	}
	return all
}

// expand lists the URLs that a server's variables allow. One that takes any text
// gives its default and a placeholder.
func expand(server document.Node) []string {
	const most = 256
	urls := []string{server.Get("url").Text()}
	for name, variable := range server.Get("variables").Members() {
		values := []string{variable.Get("default").Text()}
		for value := range variable.Get("enum").Items() {
			values = append(values, value.Text())
		}
		if len(values) == 1 {
			values = append(values, anyText)
		}
		if len(urls)*len(values) > most {
			values = []string{"{" + strings.Join(slices.Compact(slices.Sorted(slices.Values(values))), "|") + "}"}
		}
		var expanded []string
		for _, url := range urls {
			for _, value := range values {
				expanded = append(expanded, strings.ReplaceAll(url, "{"+name+"}", value))
			}
		}
		slices.Sort(expanded)
		urls = slices.Compact(expanded)
	}
	return urls
}

// alignPrefixes notices a prefix that moved between the servers and the paths,
// which leaves every URL as it was.
func (d *diff) alignPrefixes() {
	basePath := func(e *edition) string {
		all := e.addresses(e.serverList(operation{}))
		if slices.ContainsFunc(all, func(a address) bool { return a.path != all[0].path }) {
			return ""
		}
		return all[0].path
	}
	before, after := basePath(d.old), basePath(d.new)
	matches := func(oldPrefix, newPrefix string) (count int) {
		known := map[string]bool{}
		for written := range d.old.Root.Get("paths").Members() {
			shape, _ := template(oldPrefix + written)
			known[shape] = true
		}
		for written := range d.new.Root.Get("paths").Members() {
			if shape, _ := template(newPrefix + written); known[shape] {
				count++
			}
		}
		return count
	}
	if before != after && matches(before, after) > matches("", "") {
		d.old.prefix, d.new.prefix = before, after
	}
	d.sameHost = d.old.prefix == d.new.prefix && d.sameAtTop("host") && d.sameAtTop("basePath")
}

// prefixOf is "" for an operation that does not use the description's own servers.
func (e *edition) prefixOf(o operation) string {
	if e.prefix == "" || o.path == "" || !e.swagger && e.serverList(o) != e.serverList(operation{}) {
		return ""
	}
	return e.prefix
}

func (x *exchange) servers() {
	lists := [2]document.Node{x.old.serverList(x.was), x.new.serverList(x.is)}
	if x.sameHost && x.Identical(lists[0], lists[1]) {
		return
	}
	difference, known := x.serverChanges[lists]
	if !known {
		var addresses [2][]address
		for i, e := range []*edition{x.old, x.new} {
			addresses[i] = e.addresses(lists[i])
			for j := range addresses[i] {
				addresses[i][j].path = strings.TrimSuffix(addresses[i][j].path, e.prefixOf([]operation{x.was, x.is}[i]))
			}
		}
		for i, own := range addresses {
			difference[i] = slices.DeleteFunc(slices.Clone(own), func(a address) bool {
				return slices.ContainsFunc(addresses[1-i], func(other address) bool { return other.serves(a) })
			})
		}
		x.serverChanges[lists] = difference
	}
	gone, added := difference[0], difference[1]
	for len(gone) > 0 && len(gone) == len(added) {
		name := x.serverName(gone[0])
		x.RecordChange(&serverRemoved, "Server", name, "url", "moved to '"+added[0].String()+"'", gone[0].place, added[0].place, x.affects)
		gone, added = gone[1:], added[1:]
	}
	for _, a := range gone {
		x.RecordRemoval(&serverRemoved, "Server", x.serverName(a), a.place, x.affects)
	}
	for _, a := range added {
		x.RecordAddition(&serverAdded, "Server", x.serverName(a), a.place, x.affects)
	}
}

// serverName tells the servers of a path or an operation from the description's own.
func (x *exchange) serverName(a address) string {
	return strings.TrimSpace(x.Name(a.place.Parent().Parent()) + " " + a.String())
}
