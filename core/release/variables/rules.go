package variables

import (
	"umwelt/core/change"
	"umwelt/core/version"
)

var (
	removed = change.Rule{ID: "variables.removed", Level: version.Major,
		What: "A configuration variable is removed or renamed.",
		Why:  "A deployment that sets it is silently no longer obeyed.",
		Fix:  "Keep reading the old name, as in ${NEW:-${OLD}}."}
	requiredAdded = change.Rule{ID: "variables.required-added", Level: version.Major,
		What: "A new variable has no default.",
		Why:  "Every deployment must set it before it upgrades.",
		Fix:  "Give it a default."}
	nowRequired = change.Rule{ID: "variables.now-required", Level: version.Major,
		What: "A variable loses its default, or must now have a value.",
		Why:  "A deployment that leaves it unset stops working.",
		Fix:  "Keep the default."}
	defaultChanged = change.Rule{ID: "variables.default-changed", Level: version.Major,
		What: "A variable's default changes.",
		Why:  "A deployment that leaves it unset behaves differently after the upgrade.",
		Fix:  "Keep the default, and recommend the new value."}
	optionalAdded = change.Rule{ID: "variables.optional-added", Level: version.Minor,
		What: "A new variable is optional.",
		Why:  "Deployments work as before without it."}
	nowOptional = change.Rule{ID: "variables.now-optional", Level: version.Minor,
		What: "A variable no longer has to be set.",
		Why:  "Deployments that set it work as before."}
)

// Rules lists the rules for configuration variables.
func Rules() []change.Rule {
	return []change.Rule{removed, requiredAdded, nowRequired, defaultChanged, optionalAdded, nowOptional}
}
