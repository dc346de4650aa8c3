// Package resolve works out which versions of CK models a list of dependencies
// really yields, and whether those fit together.
//
// Each context prescribes its choice: the highest match when compiling, the pin
// when importing, the floor when applying a blueprint. No other version is tried
// to get round a conflict; the conflict is returned as a finding, with its causes.
// Only the fix that is proposed for a blueprint comes from a search.
// A catalog that cannot be read is an error, never a finding.
package resolve

import (
	"cmp"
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
	Cycle           = change.FindingCode("DEPENDENCY_CYCLE", "Models or blueprints depend on each other in a cycle.")
	NotReadable     = change.FindingCode("RELEASE_UNREADABLE", "A published release cannot be read. The others are still checked.")
	BadSeed         = change.FindingCode("SEED_UNREADABLE", "A blueprint's seed data is missing or malformed, or was not given.")
	SeedUnmet       = change.FindingCode("SEED_UNMET", "Nothing that is installed meets a range in a blueprint's seed data.")
	SeedLags        = change.FindingCode("SEED_LAGS", "A range in a blueprint's seed data starts below the manifest's floor.")
	NoFix           = change.FindingCode("NO_FIX", "No floors within a blueprint's ranges work. The message says what must be published.")
	OutOfBudget     = change.FindingCode("FIX_BUDGET_EXHAUSTED", "The search for a fix ended at its budget, so there may still be one.")
	PastServices    = change.FindingCode("FIX_PAST_SERVICES", "The only fix raises a model above the version that the services ship.")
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

// shortfall words a dependency beside what the tenant has instead.
func shortfall(need ck.Dependency, tenant Versions) string {
	return wanted(need) + " (the tenant has " + cmp.Or(tenant[need.Name].String(), "none") + ")"
}

// unmet returns a finding if the tenant lacks what the model that a dependency installs needs.
func unmet(installs ck.Dependency, m *ck.Header, tenant Versions) []change.Finding {
	var lacks []string
	for _, need := range m.Needs() {
		if !tenant.Meets(need.Requirement) {
			lacks = append(lacks, shortfall(need, tenant))
		}
	}
	if lacks == nil {
		return nil
	}
	return []change.Finding{change.Failf(Unmet, installs.Place.Location(), "%s needs %s", spoken(m.ID), strings.Join(lacks, " and "))}
}
