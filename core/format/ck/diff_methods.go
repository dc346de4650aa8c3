package ck

import (
	"slices"
	"strconv"
	"strings"

	"umwelt/core/document"
)

// method compares the blocks of a method, whose keys count as the method's own.
func (d *diff) method(p *pair) {
	oldResult, newResult := p.old.Get("result"), p.new.Get("result")
	d.property(p, "result", d.resultText(d.old, oldResult), d.resultText(d.new, newResult))
	d.flag(p, "resultSensitive", oldResult.Get("sensitive"), newResult.Get("sensitive"))
	for _, block := range []string{"execution", "authorization"} {
		d.fields(p, p.shape.field(block).shape, p.old.Get(block), p.new.Get(block))
	}
	before, after := p.old.Get("authorization"), p.new.Get("authorization")
	if before.Kind() != document.Object || after.Kind() != document.Object {
		d.property(p, "authorization", authorizationText(before), authorizationText(after))
		return
	}
	if oldRoles, newRoles := before.Get("roles"), after.Get("roles"); !slices.Equal(roleSet(oldRoles), roleSet(newRoles)) {
		d.propertyAt(p, "roles", listText(sortedSet(oldRoles)), listText(sortedSet(newRoles)), oldRoles, newRoles)
	}
	oldScopes, newScopes := before.Get("scopes"), after.Get("scopes")
	d.propertyAt(p, "scopes", listText(sortedSet(oldScopes)), listText(sortedSet(newScopes)), oldScopes, newScopes)
	d.flag(p, "allowSelf", before.Get("allowSelf"), after.Get("allowSelf"))
}

func (d *diff) flag(p *pair, property string, before, after document.Node) {
	d.propertyAt(p, property, strconv.FormatBool(before.IsTrue()), strconv.FormatBool(after.IsTrue()), before, after)
}

func (d *diff) resultText(m *Model, result document.Node) string {
	words := []string{result.Get("valueType").Text()}
	for _, f := range []*field{&valueRecord, &valueEnum} {
		if target := m.scalar(f, result.Get(f.key), d.spellsRanges()); target != "" {
			words = append(words, target)
		}
	}
	return strings.Join(words, " ")
}

func authorizationText(block document.Node) string {
	if block.Kind() != document.Object {
		return ""
	}
	return "roles [" + strings.Join(sortedSet(block.Get("roles")), ", ") + "], scopes [" + strings.Join(sortedSet(block.Get("scopes")), ", ") +
		"], allowSelf " + strconv.FormatBool(block.Get("allowSelf").IsTrue())
}

// roleSet ignores case, as the check of a caller's roles does.
func roleSet(list document.Node) []string {
	roles := sortedSet(list)
	for i, role := range roles {
		roles[i] = strings.ToLower(role)
	}
	slices.Sort(roles)
	return slices.Compact(roles)
}

// authorizationTightened reports whether some caller who was let in no longer is.
// Any one role admits a caller, but the caller needs every scope.
func authorizationTightened(f *fact) bool {
	before, after := f.old.Get("authorization"), f.new.Get("authorization")
	switch f.property {
	case "roles":
		return !isSubset(roleSet(before.Get("roles")), roleSet(after.Get("roles")))
	case "allowSelf":
		return f.to == "false"
	}
	return after.Kind() != document.Object || !isSubset(sortedSet(after.Get("scopes")), sortedSet(before.Get("scopes")))
}

func isSubset(items, sorted []string) bool {
	return !slices.ContainsFunc(items, func(item string) bool {
		_, found := slices.BinarySearch(sorted, item)
		return !found
	})
}
