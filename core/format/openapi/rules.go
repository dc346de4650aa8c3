package openapi

import (
	"umwelt/core/change"
	"umwelt/core/version"
)

var (
	operationRemoved = change.Rule{
		ID: "openapi.operation-removed", Level: version.Major,
		What: "An operation, a webhook or a callback was removed, or has another path or method.",
		Why:  "Clients use it, even if it was deprecated.",
		Fix:  "Keep it beside its successor until the next major.",
	}
	operationAdded = change.Rule{
		ID: "openapi.operation-added", Level: version.Minor,
		What: "An operation, a webhook or a callback was added.",
		Why:  "No client depends on it yet.",
	}
	parameterRemoved = change.Rule{
		ID: "openapi.parameter-removed", Level: version.Major,
		What: "A parameter or a header was removed, renamed or moved.",
		Why:  "Clients send it or read it.",
		Fix:  "Keep it beside its successor until the next major.",
	}
	parameterAdded = change.Rule{
		ID: "openapi.parameter-added", Level: version.Minor,
		What: "An optional parameter was added to input, or any header to output.",
		Why:  "Clients need not send it or read it.",
	}
	madeRequired = change.Rule{
		ID: "openapi.input-required", Level: version.Major,
		What: "Clients must send a parameter, a header or a body that they could leave out.",
		Why:  "Calls without it are now rejected.",
		Fix:  "Make it optional, with a default.",
	}
	madeOptional = change.Rule{
		ID: "openapi.output-optional", Level: version.Major,
		What: "A header or a body that clients always received may now be missing.",
		Why:  "Clients count on it.",
		Fix:  "Keep sending it until the next major.",
	}
	requirementEased = change.Rule{
		ID: "openapi.requirement-eased", Level: version.Minor,
		What: "Something became optional in input, or required in output.",
		Why:  "Existing clients keep working.",
	}
	layoutChanged = change.Rule{
		ID: "openapi.serialization-changed", Level: version.Major,
		What: "A parameter or a form field is written in another style.",
		Why:  "The same value is other text on the wire.",
		Fix:  "Add a new parameter with the new style.",
	}
	contentRemoved = change.Rule{
		ID: "openapi.content-removed", Level: version.Major,
		What: "A body or one of its media types was removed.",
		Why:  "Clients send it, or ask for it.",
		Fix:  "Keep it until the next major.",
	}
	contentAdded = change.Rule{
		ID: "openapi.content-added", Level: version.Minor,
		What: "An optional request body, a response body or a media type was added.",
		Why:  "Clients can go on using what they used.",
	}
	statusRemoved = change.Rule{
		ID: "openapi.status-removed", Level: version.Major,
		What: "A response status was removed.",
		Why:  "Clients branch on it.",
		Fix:  "Keep it until the next major.",
	}
	successAdded = change.Rule{
		ID: "openapi.success-status-added", Level: version.Major,
		What: "An operation may now succeed with another 2xx status.",
		Why:  "Clients know only the successes that were declared.",
		Fix:  "Return it from a new operation, or only when a new parameter asks for it.",
	}
	statusAdded = change.Rule{
		ID: "openapi.status-added", Level: version.Minor,
		What: "A response status was added that is no further success.",
		Why:  "Clients must cope with errors that they do not know.",
	}
	statusRegrouped = change.Rule{
		ID: "openapi.status-regrouped", Level: version.Minor,
		What: "A status was folded into a range such as 4XX, or a range was spelt out.",
		Why:  "The status is still declared.",
	}
	securityTightened = change.Rule{
		ID: "openapi.security-tightened", Level: version.Major,
		What: "Credentials that were enough no longer are, or a callback no longer presents those that it did.",
		Why:  "Calls that were let in are now refused.",
		Fix:  "Offer the new requirement beside the old one.",
	}
	securityLoosened = change.Rule{
		ID: "openapi.security-loosened", Level: version.Minor,
		What: "More credentials are enough.",
		Why:  "Calls that were let in still are.",
	}
	serverRemoved = change.Rule{
		ID: "openapi.server-removed", Level: version.Major,
		What: "A server was removed, or has another scheme, host or base path.",
		Why:  "Clients call that URL.",
		Fix:  "List the new server beside the old one.",
	}
	serverAdded = change.Rule{
		ID: "openapi.server-added", Level: version.Minor,
		What: "A server was added.",
		Why:  "The others still answer.",
	}
)

func rules() []change.Rule {
	return []change.Rule{
		operationRemoved, operationAdded, parameterRemoved, parameterAdded, madeRequired, madeOptional,
		requirementEased, layoutChanged, contentRemoved, contentAdded, statusRemoved, successAdded,
		statusAdded, statusRegrouped, securityTightened, securityLoosened, serverRemoved, serverAdded,
	}
}
