package ck

import (
	"cmp"
	"slices"
	"strings"

	"umwelt/core/document"
	"umwelt/core/version"
)

type action string

const (
	added    action = "Added"
	removed  action = "Removed"
	modified action = "Modified"
)

// fact is one difference, before any rule has judged it.
type fact struct {
	*pair
	models   *diff
	action   action
	property string
	from, to string
	// detail tells apart facts that share a key otherwise, as a type's indexes do.
	detail string
	// The places of a modified property; an absent one falls back on its element.
	oldPlace, newPlace document.Node
}

// state judges a fact and records the change.
func (d *diff) state(f fact) {
	f.models = d
	r := &undecided
	for i := range rules {
		if rules[i].covers(&f) {
			r = &rules[i]
			break
		}
	}
	behavioural, acknowledged := r.behavioural, r.acknowledged
	if r.Level == version.Major && !r.uncapped && f.internal() {
		r, acknowledged = &internalOnly, false
	}
	c := r.Change(f.key(), f.sentence())
	c.Old, c.New = d.old.locate(cmp.Or(f.oldPlace, f.old)), d.new.locate(cmp.Or(f.newPlace, f.new))
	c.Behavioural, c.NeedsAcknowledgement = behavioural, acknowledged
	d.changes = append(d.changes, c)
}

func (f *fact) key() string {
	key := string(f.shape.kind) + ":" + f.id() + "#" + string(f.action)
	if f.property != "" {
		key += ":" + f.property
	}
	if f.detail != "" {
		key += ":" + f.detail
	}
	return key
}

// subject names the element as its author would: "attribute 'Serial' of type 'Pump-1'".
func (p *pair) subject() string {
	if p.owner == nil || p.owner.owner == nil {
		return p.shape.label + " '" + p.name + "'"
	}
	noun := p.shape.label[strings.LastIndexByte(p.shape.label, ' ')+1:]
	if p.shape.kind == kindTypeInterface || p.shape.kind == kindInterfaceExtends {
		noun = p.shape.label
	}
	return noun + " '" + p.name + "' of " + p.owner.subject()
}

func (f *fact) sentence() string {
	subject := f.subject()
	switch {
	case f.shape == indexShape:
		definition, _, _ := strings.Cut(f.detail, " -> ")
		subject = "index '" + definition + "' of " + f.owner.subject()
	case f.action == added && slices.Contains(optionalKinds, f.shape.kind):
		if f.new.Get("isOptional").IsTrue() {
			subject = "optional " + subject
		} else {
			subject = "required " + subject
		}
	}
	return strings.ToUpper(subject[:1]) + subject[1:] + " " + f.predicate() + "."
}

var optionalKinds = []kind{
	kindTypeAttribute, kindRecordAttribute, kindRoleAttribute, kindInterfaceAttribute, kindInterfaceAssociation, kindParameter,
}

// flagPredicates words a flag that is cleared, and one that is set.
var flagPredicates = map[string][2]string{
	"isOptional":       {"is now required", "is now optional"},
	"isAbstract":       {"is no longer abstract", "is now abstract"},
	"isFinal":          {"is no longer final", "is now final"},
	"isExtensible":     {"is no longer extensible", "is now extensible"},
	"isCollectionRoot": {"is no longer a collection root", "is now a collection root"},
	"isRuntimeState":   {"is no longer runtime state", "is now runtime state"},
	"deprecated":       {"is no longer deprecated", "is now deprecated"},
	"idempotent":       {"is no longer idempotent", "is now idempotent"},
	"rangeRetention":   {"now pins exact versions instead of ranges", "now keeps ranges instead of exact pins"},
}

func (f *fact) predicate() string {
	from, to := "'"+document.Excerpt(f.from)+"'", "'"+document.Excerpt(f.to)+"'"
	wording, isFlag := flagPredicates[f.property]
	switch {
	case f.action != modified:
		return "was " + strings.ToLower(string(f.action))
	case isFlag && f.to == "true":
		return wording[1]
	case isFlag:
		return wording[0]
	case f.from == "":
		return "now has " + f.property + " " + to
	case f.to == "":
		return "no longer has " + f.property + " " + from
	case f.property == "description":
		return "has a new description"
	case f.property == "version":
		return "moved from " + f.from + " to " + f.to
	case strings.HasPrefix(f.property, "derivedFrom"):
		return "now derives from " + to + " instead of " + from
	case f.property == "id":
		return "now uses the definition " + to + " instead of " + from
	}
	return "changed its " + f.property + " from " + from + " to " + to
}
