// Package resolve works out which versions of CK models a list of dependencies
// really yields, and whether those fit together.
//
// Each context prescribes its choice: the highest match when compiling, the pin
// when importing, the floor when applying a blueprint. No other version is tried
// to get round a conflict; the conflict is returned as a finding, with its causes.
// A catalog that cannot be read is an error, never a finding.
package resolve

import (
	"strings"

	"umwelt/core/change"
	"umwelt/core/format/ck"
	"umwelt/core/version"
)

// The findings of resolving.
var (
	NoMatch         = change.FindingCode("NO_MATCHING_VERSION", "No published version meets a range or a pin.")
	Conflict        = change.FindingCode("VERSION_CONFLICT", "Two models need different versions of a third.")
	Unmet           = change.FindingCode("UNMET_DEPENDENCY", "A model needs a version that the tenant does not hold.")
	BadFloor        = change.FindingCode("FLOOR_NOT_INSTALLABLE", "A blueprint's floor is exclusive, absent or unpublished.")
	AboveCeiling    = change.FindingCode("ABOVE_CEILING", "The tenant or its services hold a version above a blueprint's range.")
	BreaksInstalled = change.FindingCode("BREAKS_INSTALLED", "An upgrade would turn an installed model ResolveFailed.")
	AssumedServices = change.FindingCode("SERVICES_ASSUMED", "No service versions were given, so the catalog's newest were used.")
)

// Context says where ranges are resolved, which decides what they resolve to.
type Context string

// The contexts.
const (
	Compile   Context = "compile"
	Import    Context = "import"
	Blueprint Context = "blueprint"
)

// Choices lists the contexts.
func (Context) Choices() []string { return []string{"compile", "import", "blueprint"} }

// Versions holds one version of each model, by name.
type Versions map[string]version.Version

// Outcome is what a list of dependencies resolves to.
type Outcome struct {
	// Order lists the resolved models: the declared ones, then what they bring in, breadth first.
	Order    []version.ID
	Findings []change.Finding
}

// Versions returns the resolved version of each model.
func (o Outcome) Versions() Versions {
	versions := make(Versions, len(o.Order))
	for _, id := range o.Order {
		versions[id.Name] = id.Version
	}
	return versions
}

func spoken(id version.ID) string { return id.Name + " " + id.Version.String() }

// wanted words a dependency: "Basic 2.0.2" or "Basic [2.0,3.0)".
func wanted(d ck.Dependency) string {
	if pinned, exact := d.Range.Exact(); exact {
		return spoken(version.ID{Name: d.Name, Version: pinned})
	}
	return d.Name + " " + d.Range.String()
}

// unmet returns a finding if the tenant lacks what the model that a dependency installs needs.
func unmet(installs ck.Dependency, m *ck.Header, tenant Versions) []change.Finding {
	var lacks []string
	for _, need := range m.Needs() {
		if held, isHeld := tenant[need.Name]; !isHeld {
			lacks = append(lacks, wanted(need)+" (the tenant has none)")
		} else if !need.Range.Contains(held) {
			lacks = append(lacks, wanted(need)+" (the tenant has "+held.String()+")")
		}
	}
	if lacks == nil {
		return nil
	}
	return []change.Finding{change.Failf(Unmet, installs.Place.Location(), "%s needs %s", spoken(m.ID), strings.Join(lacks, " and "))}
}
