// Package gate decides whether a declared version may be released.
//
// A [Subject] gathers the evidence: its baseline and the changes since. The gate
// judges that evidence in one way for every format, and then writes the version
// or the changelog if it is asked to. It never writes to a catalog.
//
// A baseline that could not be looked up is a failure, never a first publication.
package gate

import (
	"context"
	"slices"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format"
	"umwelt/core/source"
	"umwelt/core/version"
)

// The findings of the gate.
var (
	TooLow          = change.FindingCode("VERSION_TOO_LOW", "The declared version does not cover the changes since the baseline.")
	Downgrade       = change.FindingCode("VERSION_DOWNGRADE", "The declared version is below a release that it must follow.")
	Unreachable     = change.FindingCode("BASELINE_UNREACHABLE", "A catalog or the release tags could not be read, so the baseline may be unknown.")
	NotChecked      = change.FindingCode("NOT_CHECKED", "A contract or its baseline could not be read, so there is no verdict on it.")
	Withdrawn       = change.FindingCode("VERSION_WITHDRAWN", "The declared version was withdrawn, and can never be published again.")
	Unacknowledged  = change.FindingCode("ACKNOWLEDGEMENT_MISSING", "A change needs an acknowledgement, and has none.")
	StaleAck        = change.FindingCode("ACKNOWLEDGEMENT_STALE", "An acknowledgement matches no change of this release that needs one.")
	StaleWaiver     = change.FindingCode("WAIVER_STALE", "A waiver is for another release, or matches no change.")
	StaleDeclared   = change.FindingCode("DECLARED_CHANGE_STALE", "A declared change is for another release.")
	NeedlessMajor   = change.FindingCode("MAJOR_WITHOUT_NEED", "The major version was raised, though the changes need less.")
	FirstRelease    = change.FindingCode("FIRST_PUBLICATION", "The contract has no earlier release.")
	BaselineChoice  = change.FindingCode("BASELINE_NOTE", "Something about the choice of the baseline is worth knowing.")
	PrereleaseOrder = change.FindingCode("PRERELEASE_ORDER", "A pre-release sorts before an earlier one, as rc10 does before rc2.")
	NotApplied      = change.FindingCode("NOT_APPLIED", "The minimum version could not be written.")
)

// Subject is a contract under test.
type Subject interface {
	// Examine reads the contract as it is now, and compares it with its baseline.
	// With an error it still returns what it has learnt.
	Examine(ctx context.Context) (Evidence, error)
	// Conclude adds the format's own findings and labels to a verdict. It is
	// called once, for the last evidence.
	Conclude(verdict *Package)
}

// Evidence is what a verdict rests on.
type Evidence struct {
	Name   string
	Format format.Name
	// File is the main file, and Place the value in it that ends in the declared
	// version. Place is zero if the version comes from elsewhere.
	File     source.Source
	Place    document.Node
	Declared version.Version
	// Generated is set for a file that a tool writes, whose version is not to be edited.
	Generated bool
	Baseline  Baseline
	// Compared is set once Changes is complete.
	Compared bool
	Changes  []change.Change
	// Findings holds what the subject itself found.
	Findings []change.Finding

	// Acknowledging is set if the contract can and must acknowledge changes.
	Acknowledging    bool
	Acknowledgements []Acknowledgement
	// Waivers and DeclaredChanges come from umwelt.yaml.
	Waivers, DeclaredChanges []Statement
	// SharesChangelog is set if others may write to the changelog beside the file.
	SharesChangelog bool
}

// Acknowledgement is an author's confirmation of one change.
type Acknowledgement struct {
	Key, Reason string
	Place       document.Node
}

// Package is the verdict on one contract.
type Package struct {
	// Name is the model's name, or the contract's path.
	Name string `json:"name"`
	// Path is the main file.
	Path string `json:"path"`
	// Format is absent if the contract could not be read.
	Format format.Name `json:"format,omitzero"`
	// Passed is true if no finding is an error.
	Passed bool `json:"passed"`
	// Declared is the version under test.
	Declared version.Version `json:"declared,omitzero"`
	// Location is where the version is declared.
	Location *change.Location `json:"location,omitzero"`
	// Baseline is the release that the contract was compared with. A first publication has none.
	Baseline version.Version `json:"baseline,omitzero"`
	// BaselineFrom is the catalog or the tag that holds the baseline.
	BaselineFrom string `json:"baselineFrom,omitzero"`
	// Verdict has the level and the minimum version that remain after waivers. Each change keeps its own level.
	change.Verdict
	// Acknowledged lists the changes that the author has confirmed.
	Acknowledged []Accepted `json:"acknowledged,omitempty"`
	// Waived lists the changes that count at a lower level for this release.
	Waived []Accepted `json:"waived,omitempty"`
	// Findings says what is wrong, and what else is worth knowing.
	Findings []change.Finding `json:"findings"`
	// RaisedFrom is the version that apply replaced with the declared one.
	RaisedFrom version.Version `json:"raisedFrom,omitzero"`
	// Changelog is the file that holds this release's section.
	Changelog string `json:"changelog,omitzero"`
}

// Accepted is a change that its author has spoken for.
type Accepted struct {
	// Key is the key of the change.
	Key string `json:"key"`
	// Level is the level at which the change counts.
	Level version.Level `json:"level"`
	// Reason is the author's.
	Reason string `json:"reason"`
}

// Add records findings.
func (p *Package) Add(findings ...change.Finding) {
	p.Findings = append(p.Findings, findings...)
	p.Passed = change.Passed(p.Findings)
}

// Fails reports whether an error has one of the codes.
func (p *Package) Fails(codes ...change.Code) bool {
	return slices.ContainsFunc(p.Findings, func(f change.Finding) bool {
		return f.Severity == change.SeverityError && slices.Contains(codes, f.Code)
	})
}

// Undecided reports whether the gate failed for lack of evidence, not because of it.
func (p *Package) Undecided() bool { return p.Fails(Unreachable, NotChecked) }

// Rebuilt reports whether this is a released version again, with no change.
func (p *Package) Rebuilt() bool {
	return !p.Baseline.IsZero() && p.Baseline == p.Declared.Release() && len(p.Changes) == 0
}
