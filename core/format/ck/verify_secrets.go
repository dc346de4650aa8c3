package ck

import (
	"slices"
	"strings"

	"umwelt/core/document"
	"umwelt/core/version"
)

// definitionOf returns the attribute that an assignment uses. Its node is zero if that is unknown.
func (h *Hierarchy) definitionOf(assignment Member) Element {
	definition, _ := h.follow(assignment.Owner.Model, kindAttribute, assignment.node.Get("id"))
	return definition
}

func (e Element) valueType() string { return e.node.Get("valueType").Text() }

// checkSecretSupport keeps a Secret from reaching a tenant whose System cannot protect it.
func (c *compiler) checkSecretSupport(attribute Element) {
	if attribute.valueType() != "Secret" || c.model.ID.Name == "System" || c.source.lacksRanges {
		return
	}
	if !slices.ContainsFunc(c.source.Ranges, func(d Dependency) bool { return d.Name == "System" && !d.Floor.Less(version.New(2, 5, 0)) }) {
		c.faultf(secretNeedsSystem, attribute.node.Get("valueType"), "%s is a Secret, so %s must declare System from 2.5 up, as in System-[2.5,3.0)", attribute, ManifestName)
	}
}

func (c *compiler) checkIndexedSecrets(e Element) {
	eachIndexPath(e.node, func(path document.Node) {
		owner := e
		for name := range strings.SplitSeq(path.Text(), ".") {
			assignment, found := c.Attribute(owner, strings.TrimSuffix(name, "[*]"))
			if !found {
				return
			}
			definition := c.definitionOf(assignment)
			if definition.valueType() == "Secret" {
				c.faultf(secretIndexed, path, "'%s' is a Secret, which cannot be indexed", path.Text())
			}
			if !definition.node.Exists() {
				return
			}
			if owner, found = c.follow(definition.Model, kindRecord, definition.node.Get(valueRecord.key)); !found {
				return
			}
		}
	})
}

// checkRecordKey checks the key by which a record's secrets are matched with the stored ones.
func (c *compiler) checkRecordKey(record Element) {
	l := c.lineage(record)
	assignments := record.Attributes()
	secret := slices.IndexFunc(assignments, func(a Member) bool { return c.definitionOf(a).valueType() == "Secret" })
	keyed := slices.ContainsFunc(l.elements, func(e Element) bool { return e.node.Get("recordKey").Text() != "" })
	if secret >= 0 && !keyed && !l.broken {
		c.faultf(secretNeedsRecordKey, record.node, "%s holds the Secret '%s', so it needs a recordKey", record, assignments[secret].Name)
	}
	key := record.node.Get("recordKey")
	if key.Text() == "" {
		return
	}
	member, found := c.member(l.elements, &byName, key.Text())
	if !found {
		if !l.broken {
			c.faultf(unfitRecordKey, key, "%s has no attribute named '%s' to be its recordKey", record, document.Excerpt(key.Text()))
		}
		return
	}
	if !member.node.Get("isOptional").IsTrue() && slices.Contains([]string{"", "String", "Int", "Int64", "Enum"}, c.definitionOf(member).valueType()) {
		return
	}
	const unfit = "the recordKey '%s' must be a required attribute of type String, Int, Int64 or Enum"
	if secret >= 0 {
		c.faultf(unfitRecordKey, key, unfit, member.Name)
	} else {
		c.warnf(unfitRecordKey, c.model.locate(key), unfit, member.Name)
	}
}
