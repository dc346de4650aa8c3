package contract

import (
	"umwelt/core/change"
	"umwelt/core/version"
)

var (
	operationRemoved = change.Rule{
		ID: "contract.operation-removed", Level: version.Major,
		What: "An operation was removed or renamed.",
		Why:  "Clients call it, even if it was deprecated.",
		Fix:  "Keep it beside its successor until the next major.",
	}
	operationAdded = change.Rule{
		ID: "contract.operation-added", Level: version.Minor,
		What: "An operation was added.",
		Why:  "No client depends on it yet.",
	}
	errorRemoved = change.Rule{
		ID: "contract.error-removed", Level: version.Major,
		What: "An error code was removed or renamed.",
		Why:  "Clients branch on it.",
		Fix:  "Keep it until the next major.",
	}
	errorAdded = change.Rule{
		ID: "contract.error-added", Level: version.Minor,
		What: "An error code was added.",
		Why:  "Clients must cope with codes that they do not know.",
	}
	invariantRemoved = change.Rule{
		ID: "contract.invariant-changed", Level: version.Major,
		What: "An invariant was removed or reworded.",
		Why:  "Clients rely on the guarantee as it was written.",
		Fix:  "Leave its words as they are, and add a new invariant beside it.",
	}
	invariantAdded = change.Rule{
		ID: "contract.invariant-added", Level: version.Minor,
		What: "An invariant was added.",
		Why:  "It only promises more.",
	}
)

func rules() []change.Rule {
	return []change.Rule{
		operationRemoved, operationAdded, errorRemoved, errorAdded, invariantRemoved, invariantAdded,
	}
}
