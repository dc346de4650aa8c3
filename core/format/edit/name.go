package edit

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"umwelt/core/document"
	"umwelt/core/format/bundle"
)

// name is how a place is called, and what the name of a place inside it needs to know.
type name struct {
	text     string
	position bundle.Position
	// inSchema makes the next property follow a dot instead of a blank.
	inSchema bool
}

// Name returns what authors call a place: "Pet.tags[]" or "GET /pets query limit".
// It holds no index into a list whose order has no meaning, and is "" for the top
// of the main file.
func (l *Log) Name(n document.Node) string { return l.name(n).text }

// PropertyName returns the name of a property of the schema at n, declared there or not.
func (l *Log) PropertyName(n document.Node, property string) string {
	return l.name(n).property(property).text
}

func (l *Log) name(n document.Node) name {
	if !n.Exists() {
		return name{}
	}
	known, isKnown := l.names[n]
	if isKnown {
		return known
	}
	parent := n.Parent()
	if !parent.Exists() {
		path, isOld := l.Old.Path(n)
		if !isOld {
			path, _ = l.New.Path(n)
		}
		return name{text: path}
	}
	outer := l.name(parent)
	if parent.Kind() == document.Array {
		l.nameItems(outer, parent)
		return l.names[n]
	}
	if outer.position == bundle.Names {
		known = outer.entry(parent.Key(), n.Key())
	} else {
		known = outer.keyword(n)
	}
	known.position = outer.position.Child(n)
	l.names[n] = known
	return known
}

func (outer name) word(word string) name {
	if outer.text == "" || word == "" {
		return name{text: outer.text + word}
	}
	return name{text: outer.text + " " + word}
}

func (outer name) step(suffix string) name { return name{text: outer.text + suffix, inSchema: true} }

func (outer name) property(property string) name {
	if property == "" || strings.ContainsAny(property, ". ") {
		property = strconv.Quote(property)
	}
	if outer.inSchema {
		return outer.step("." + property)
	}
	return outer.word(property).step("")
}

// entry names a member of a map whose keys the author chose.
func (outer name) entry(container, key string) name {
	switch container {
	case "properties":
		return outer.property(key)
	case "patternProperties":
		return outer.word("/" + key + "/").step("")
	case "schemas", "definitions", "$defs":
		return outer.word(key).step("")
	case "paths", "content", "operations":
		return outer.word(key)
	case "additionalOperations":
		return name{text: key + " " + outer.text}
	case "requestBodies":
		return outer.word("request " + key)
	case "webhooks", "x-webhooks":
		return outer.word("webhook " + key)
	}
	return outer.word(strings.TrimSuffix(container, "s") + " " + key)
}

// Methods lists the keys of a path item that hold an operation.
var Methods = []string{"get", "put", "post", "delete", "options", "head", "patch", "trace", "query"}

func (outer name) keyword(n document.Node) name {
	key := n.Key()
	switch {
	case outer.position == bundle.Data:
		return outer.word(key)
	case outer.position.Child(n) == bundle.Names, slices.Contains([]string{"components", "schema", "allOf", "anyOf", "oneOf", "parameters"}, key):
		return outer
	case slices.Contains(Methods, key) && strings.Contains(outer.text, "callback "):
		return outer.word(strings.ToUpper(key))
	case slices.Contains(Methods, key):
		return name{text: strings.ToUpper(key)}.word(outer.text)
	case key == "prefixItems", key == "items" && n.Kind() == document.Array:
		return outer
	case key == "items", key == "additionalItems":
		return outer.step("[]")
	case key == "additionalProperties":
		return outer.property("*")
	case key == "requestBody":
		return outer.word("request")
	}
	return outer.word(key)
}

// nameItems names all the items of a list at once, because a label may need a number to be unique.
func (l *Log) nameItems(outer name, list document.Node) {
	counts := map[string]int{}
	for item := range list.Items() {
		named := outer
		switch key := list.Key(); {
		case key == "allOf":
		case key == "anyOf" || key == "oneOf":
			label := BranchLabel(item)
			if counts[label]++; counts[label] > 1 {
				label += " " + strconv.Itoa(counts[label])
			}
			named = outer.step("(" + label + ")")
		case key == "prefixItems" || key == "items" || outer.position == bundle.Data:
			named = outer.step("[" + strconv.Itoa(item.Index()) + "]")
		default:
			named = outer.word(itemLabel(item))
		}
		named.position = outer.position.Child(item)
		l.names[item] = named
	}
}

// BranchLabel returns a short name for a branch of anyOf or oneOf.
func BranchLabel(branch document.Node) string {
	if ref := branch.Get("$ref").Text(); ref != "" {
		return ref[strings.LastIndexAny(ref, "/#")+1:]
	}
	if first := branch.Get("allOf").Item(0); first.Get("$ref").Exists() {
		return BranchLabel(first)
	}
	var tags []string
	for _, property := range branch.Get("properties").Members() {
		if values := property.Get("enum"); values.Len() == 1 || property.Get("const").Exists() {
			tags = append(tags, cmp.Or(property.Get("const"), values.Item(0)).Text())
		}
	}
	slices.Sort(tags)
	return cmp.Or(strings.Join(tags, " "), branch.Get("title").Text(), branch.Get("type").Text(), "branch")
}

// itemLabel tells a parameter, a tag or a server from the others in its list.
func itemLabel(item document.Node) string {
	if in := item.Get("in").Text(); in != "" {
		return in + " " + item.Get("name").Text()
	}
	return cmp.Or(item.Get("name").Text(), item.Get("url").Text(), item.Get("$ref").Text(), item.Text())
}

// InOtherVersion returns the value at the same path and pointer in the other bundle.
func (l *Log) InOtherVersion(n document.Node) document.Node {
	if path, isOld := l.Old.Path(n); isOld {
		return l.New.Files()[path].At(n.Pointer())
	}
	path, _ := l.New.Path(n)
	return l.Old.Files()[path].At(n.Pointer())
}
