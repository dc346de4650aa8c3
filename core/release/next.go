package release

import (
	"umwelt/core/gate"
	"umwelt/core/version"
)

// Next returns the lowest version that covers all verdicts, and their highest
// level. If one of them is undecided there is no such version: it could be too low.
func Next(baseline, declared version.Version, verdicts []gate.Package) (next version.Version, level version.Level) {
	if next = baseline; baseline != declared.Release() {
		next = baseline.Minimum(version.Patch) // a release needs a new number, even if no contract has changed
	}
	undecided := false
	for _, verdict := range verdicts {
		level, undecided = max(level, verdict.Level), undecided || verdict.Undecided()
		if !verdict.MinimumVersion.IsZero() && next.Less(verdict.MinimumVersion) {
			next = verdict.MinimumVersion
		}
	}
	if undecided {
		return version.Version{}, level
	}
	return next, level
}
