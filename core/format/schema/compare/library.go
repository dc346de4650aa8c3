package compare

import (
	"cmp"

	"umwelt/core/document"
	"umwelt/core/format"
	"umwelt/core/format/edit"
	"umwelt/core/format/schema"
)

// Flows returns the flows that a direction stands for; fallback is the format's default.
func Flows(direction, fallback format.Direction) []Flow {
	switch cmp.Or(direction, fallback) {
	case format.Output:
		return []Flow{Output}
	case format.Both:
		return []Flow{Input, Output}
	}
	return []Flow{Input}
}

// AddLibrary registers the named schemas of a file that is only there to be
// referred to. Their names are then part of the contract.
func (c *Comparison) AddLibrary(oldReader, newReader *schema.Reader, flows []Flow, oldSchemas, newSchemas []document.Node) {
	gone, added := edit.PairOff(oldSchemas, newSchemas, document.Node.Key, func(was, is document.Node) {
		for _, flow := range flows {
			c.Add(Root{Old: oldReader.Schema(was), New: newReader.Schema(is), Flow: flow, Context: "as " + edit.Quote(is.Key())})
		}
	})
	for _, was := range gone {
		c.log.RecordRemoval(&definitionRemoved, "Definition", was.Key(), was, nil)
	}
	for _, is := range added {
		c.log.RecordAddition(&definitionAdded, "Definition", is.Key(), is, nil)
	}
}
