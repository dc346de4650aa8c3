package ck

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"umwelt/core/document"
)

func (c *compiler) checkInterface(e Element) {
	for _, method := range e.Methods() {
		if !e.Internal() && markedInternal(method.node) {
			c.faultf(inconsistentVisibility, method.node.Get("visibility"),
				"inconsistent visibility: the public %s has the internal method '%s'; make one as visible as the other", e, method.Name)
		}
		if inherited, found := c.member(c.Lineage(e)[1:], &byMethodID, method.Name); found {
			c.checkContract(method.node, method, inherited)
		}
	}
}

// duty is an interface that a type must provide.
type duty struct {
	Element
	// entry is the item of implements that brings it. It is zero if a base does.
	entry document.Node
}

// duties lists the interfaces that a type implements, with those that they extend and those of its bases.
func (h *Hierarchy) duties(e Element) []duty {
	var all []duty
	seen := map[document.Node]bool{}
	for i, owner := range h.Lineage(e) {
		for entry := range owner.node.Get("implements").Items() {
			implemented, found := h.follow(owner.Model, kindInterface, entry)
			if !found {
				continue
			}
			if i > 0 {
				entry = document.Node{}
			}
			for _, extended := range h.Lineage(implemented) {
				if !seen[extended.node] {
					seen[extended.node] = true
					all = append(all, duty{extended, entry})
				}
			}
		}
	}
	return all
}

func (c *compiler) checkImplements(e Element) {
	for _, d := range c.duties(e) {
		// What a base provides has been checked with that base.
		providers := c.Lineage(e)[:1]
		mustProvide := d.entry.Exists() && !c.lineage(e).broken
		if d.entry.Exists() {
			providers = c.Lineage(e)
		}
		for _, member := range d.Attributes() {
			c.checkProvided(e, d, member, providers, mustProvide)
		}
		for _, declared := range d.Methods() {
			if method, found := c.member(providers, &byMethodID, declared.Name); found {
				c.checkRedeclared(d, method, declared)
			}
		}
		for association := range d.node.Get("associations").Items() {
			if mustProvide && !association.Get("isOptional").IsTrue() && !c.hasAssociation(e, d.Model, association) {
				c.faultf(associationUnmet, d.entry, "%s needs an association with the role %s to %s%s, which %s declares",
					e, d.Model.qualified(association.Get("id")), d.Model.describeTarget(association, false), multiplicityClause(association), d.Element)
			}
		}
	}
}

func multiplicityClause(association document.Node) string {
	if multiplicity := association.Get("multiplicity").Text(); multiplicity != "" {
		return ", at most " + multiplicity + " outbound"
	}
	return ""
}

// placeOf returns a member if it is in this model, and otherwise the entry that makes it matter.
func (c *compiler) placeOf(member Member, d duty) document.Node {
	if member.Owner.Model == c.model {
		return member.node
	}
	return d.entry
}

func (c *compiler) checkProvided(e Element, d duty, member Member, providers []Element, mustProvide bool) {
	definition := byDefinition.key(d.Model, member.node)
	optional := member.node.Get("isOptional").IsTrue()
	assignment, found := c.member(providers, &byDefinition, definition)
	if !found {
		if mustProvide && !optional && definition != "" {
			c.faultf(memberMissing, d.entry, "%s must assign the attribute %s as '%s', which %s declares", e, definition, member.Name, d.Element)
		}
		return
	}
	at := c.placeOf(assignment, d)
	if !optional && assignment.node.Get("isOptional").IsTrue() {
		c.faultf(memberTooOptional, at, "'%s' is optional in %s, but %s requires it", assignment.Name, e, d.Element)
	}
	if assignment.Name != member.Name {
		c.faultf(memberRenamed, at, "%s assigns %s as '%s', but %s names it '%s'", e, definition, assignment.Name, d.Element, member.Name)
	}
	if assignment.node.Get("access").Text() == "Hidden" {
		c.faultf(memberHidden, at, "'%s' is Hidden in %s, but %s exposes it", assignment.Name, e, d.Element)
	}
}

func (c *compiler) checkRedeclared(d duty, method, declared Member) {
	at := c.placeOf(method, d)
	if markedInternal(method.node) && !d.Internal() {
		c.faultf(inconsistentVisibility, at, "inconsistent visibility: the method '%s' is internal in %s, but the public %s declares it", method.Name, method.Owner, d.Element)
	}
	c.checkContract(at, method, declared)
}

func (c *compiler) checkContract(at document.Node, method, declared Member) {
	mine, theirs := invocationContract(method), invocationContract(declared)
	var differences []string
	either := maps.Clone(mine)
	maps.Copy(either, theirs)
	for _, part := range slices.Sorted(maps.Keys(either)) {
		if mine[part] != theirs[part] {
			differences = append(differences, part+" is "+cmp.Or(mine[part], "absent")+" here and "+cmp.Or(theirs[part], "absent")+" there")
		}
	}
	if differences != nil {
		c.faultf(contractDiffers, at, "%s redeclares the method '%s' of %s with another contract: %s", method.Owner, method.Name, declared.Owner, strings.Join(differences, "; "))
	}
}

// invocationContract describes each part of a method that its callers rely on.
// Descriptions, authorization and execution are not among them.
func invocationContract(method Member) map[string]string {
	typed := func(value document.Node) string {
		m := method.Owner.Model
		words := []string{value.Get("valueType").Text(), m.qualified(value.Get(valueRecord.key)), m.qualified(value.Get(valueEnum.key))}
		if value.Get("isOptional").IsTrue() {
			words = append(words, "(optional)")
		}
		if value.Get("sensitive").IsTrue() {
			words = append(words, "(sensitive)")
		}
		return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
	}
	parts := map[string]string{"the kind": cmp.Or(method.node.Get("kind").Text(), "Instance"), "the result": typed(method.node.Get("result"))}
	for parameter := range method.node.Get("parameters").Items() {
		parts["the parameter "+strconv.Quote(parameter.Get("name").Text())] = typed(parameter)
	}
	for failure := range method.node.Get("errors").Items() {
		parts["the error "+failure.Get("code").Text()] = "declared"
	}
	return parts
}

// hasAssociation reports whether a type or a base has an association that fits one which an interface in model m declares.
func (h *Hierarchy) hasAssociation(e Element, m *Model, wanted document.Node) bool {
	role, _ := h.follow(m, kindRole, wanted.Get("id"))
	if most := wanted.Get("multiplicity").Text(); most != "" &&
		slices.Index(multiplicityOrder, role.node.Get("outboundMultiplicity").Text()) > slices.Index(multiplicityOrder, most) {
		return false
	}
	targetKind, reference := associationTarget(wanted)
	target, known := h.follow(m, targetKind, reference)
	for _, owner := range h.Lineage(e) {
		for _, association := range h.index(owner, &byRole)[byRole.key(m, wanted)] {
			if !known || h.endsAt(owner.Model, association, target) {
				return true
			}
		}
	}
	return false
}

// endsAt reports whether all that a type's association can link to is of the target type or interface.
func (h *Hierarchy) endsAt(m *Model, association document.Node, target Element) bool {
	if narrowed, found := h.follow(m, kindInterface, association.Get("targetCkInterfaceId")); found && includes(h.Lineage(narrowed), target) {
		return true
	}
	end, known := h.follow(m, kindType, association.Get("targetCkTypeId"))
	if !known || h.lineage(end).broken {
		return true
	}
	return includes(h.Lineage(end), target) || slices.ContainsFunc(h.duties(end), func(d duty) bool { return d.node == target.node })
}
