package ck

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"umwelt/core/document"
	"umwelt/core/version"
)

// UsedSurface lists what a range-retaining model uses of a declared dependency.
func (m *Model) UsedSurface(dependency string) []string { return m.usedSurface[dependency] }

func surfaceHash(entries []string) string {
	sum := sha256.Sum256([]byte(strings.Join(entries, "\n")))
	return "sha256:" + hex.EncodeToString(sum[:])
}

// highestMajor returns the major of the highest version that a range admits, if it has a ceiling.
func highestMajor(r version.Range) (major uint64, bounded bool) {
	ceiling := r.Upper.Version
	if r.Upper.Exclusive && ceiling.Major() > 0 && ceiling == version.New(ceiling.Major(), 0, 0) {
		return ceiling.Major() - 1, true
	}
	return ceiling.Major(), !r.Upper.Open()
}

// retainRanges checks that the model works with every version in its ranges, and records what it uses of them.
func (c *compiler) retainRanges() error {
	m := c.model
	for _, declared := range m.Ranges {
		if major, bounded := highestMajor(declared.Range); !bounded || major != declared.Floor.Major() {
			c.failf(notRetainable, declared.Place, "a range that is retained must stay inside one major, and %s does not; write %s-[%s,%d.0)",
				declared.Requirement, declared.Name, declared.Floor, declared.Floor.Major()+1)
		}
	}
	used := map[string][]string{}
	for reference := range m.References() {
		if reference.Model == m.ID.Name {
			continue
		}
		used[reference.Model] = append(used[reference.Model], reference.node.Text())
		if err := c.checkAtFloor(reference); err != nil {
			return err
		}
	}
	for owner := range m.Elements() {
		eachAttributePath(owner.node, func(path document.Node) {
			first, _, _ := strings.Cut(path.Text(), ".")
			if member, found := c.Attribute(owner, first); found && member.Owner.Model != m {
				base := member.Owner.Model.ID.Name
				used[base] = append(used[base], c.prefixes[base]+"/"+member.Owner.ID+"."+member.Name)
			}
		})
	}
	m.usedSurface = map[string][]string{}
	for _, declared := range m.Ranges {
		m.usedSurface[declared.Name] = slices.Compact(slices.Sorted(slices.Values(used[declared.Name])))
	}
	return nil
}

func (c *compiler) checkAtFloor(reference Reference) error {
	target, found := c.Find(reference)
	if !found || markedInternal(target.node) {
		return nil // that has been reported
	}
	floor, err := c.resolved.Floor(reference.Model)
	if err != nil {
		return err
	}
	if atFloor, exists := floor.Element(reference.To); !exists || markedInternal(atFloor.node) {
		c.failf(notRetainable, c.model.origin(reference.node), "%s is not public in %s, the lowest version that a tenant may hold; declare a range of %s with a higher floor",
			target, floor.ID, reference.Model)
	}
	return nil
}

// eachAttributePath visits a type's owner path and the paths of its indexes.
func eachAttributePath(owner document.Node, visit func(path document.Node)) {
	if path := owner.Get("ownerAttributePath"); path.Exists() {
		visit(path)
	}
	eachIndexPath(owner, visit)
}

func eachIndexPath(owner document.Node, visit func(path document.Node)) {
	for index := range owner.Get("indexes").Items() {
		for entry := range index.Get("fields").Items() {
			for path := range entry.Get("attributePaths").Items() {
				visit(path)
			}
		}
	}
}
