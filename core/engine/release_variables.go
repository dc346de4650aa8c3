package engine

import (
	"context"
	"path/filepath"
	"slices"

	"umwelt/core/change"
	"umwelt/core/format"
	"umwelt/core/gate"
	"umwelt/core/release"
	"umwelt/core/release/variables"
	"umwelt/core/source"
	"umwelt/core/version"
	"umwelt/core/work"
)

var _ = declare("release.variables", "Lists the changes to the configuration variables, and the version that they require.", (*Engine).ReleaseVariables)

// variableRules puts the rules beside those of the formats. No document is recognised as this.
var variableRules = format.Format{Name: "variables", Rules: func() []change.Rule { return append(variables.Rules(), release.Rules()...) }}

// ReleaseVariablesRequest names either files to compare with the last release, or an old and a new file.
type ReleaseVariablesRequest struct {
	Deadline
	Product
	// Files are Compose files and files like .env.example, in a git work tree. The default is .env.example and the Compose files of umwelt.yaml.
	Files []string `json:"files,omitzero"`
	// Version is the version to be released, which must cover the changes. The default is the commit's tag, if it has one.
	Version string `json:"version,omitzero"`
	// Old is the earlier one of two files.
	Old *Source `json:"old,omitzero"`
	// New is the later one.
	New *Source `json:"new,omitzero"`
	// Baseline is the version of old.
	Baseline string `json:"baseline,omitzero"`
}

// ReleaseVariablesResult is the verdict on the configuration variables. It holds no value that may be a secret.
type ReleaseVariablesResult struct {
	release.Outcome
	// Baseline is the version that was compared with, if it is known.
	Baseline version.Version `json:"baseline,omitzero"`
	change.Verdict
	// Waived lists the changes that count at a lower level for this release.
	Waived []gate.Accepted `json:"waived,omitempty"`
}

// ReleaseVariables classifies the changes to the configuration variables.
func (e *Engine) ReleaseVariables(ctx context.Context, r ReleaseVariablesRequest) (ReleaseVariablesResult, error) {
	return performRelease(ctx, e, r, r.Version, func(ctx context.Context, run *releaseRun) (ReleaseVariablesResult, error) {
		judge := run.variablesOfPair
		if r.Old == nil && r.New == nil {
			judge = run.variablesOfRelease
		}
		verdict, err := judge(ctx, r)
		result := ReleaseVariablesResult{release.Conclude(verdict.Findings), verdict.Baseline, verdict.Verdict, verdict.Waived}
		result.Undecided = verdict.Undecided()
		return result, err
	})
}

var errNoVariables = change.Errorf(change.NotFound, nil, "there is no .env.example; name the files that define the variables, or list them under release.variables in umwelt.yaml")

func (run *releaseRun) variablesOfRelease(ctx context.Context, r ReleaseVariablesRequest) (none gate.Package, err error) {
	subject := variables.Subject{Version: run.version, Settings: run.settings.Release.Statements}
	subject.Settings.Waivers = slices.DeleteFunc(slices.Clone(subject.Settings.Waivers), release.WaivesContract)
	home := run.home
	if len(r.Files) > 0 {
		home = r.Files[0]
	} else if subject.Config, err = run.settingsFile(); err != nil {
		return none, err
	}
	if subject.Files, err = run.files(nil, orElse(r.Files, orElse(run.settings.Release.Variables, run.defaultVariableFiles()))); err != nil {
		return none, err
	}
	if subject.History, err = run.history(ctx, home); err != nil {
		return none, err
	}
	verdict, err := gate.Check(ctx, subject, gate.Options{})
	if err == nil && len(subject.Files)+len(verdict.Changes) == 0 && !verdict.Undecided() {
		return none, errNoVariables
	}
	return withoutVersionCheck(verdict), err
}

func (run *releaseRun) defaultVariableFiles() (paths []string) {
	if run.has(release.DefaultVariables) {
		paths = append(paths, filepath.Join(run.home, release.DefaultVariables))
	}
	return append(paths, slices.Concat(run.settings.Release.Compose...)...)
}

func (run *releaseRun) variablesOfPair(ctx context.Context, r ReleaseVariablesRequest) (none gate.Package, err error) {
	if r.Old == nil || r.New == nil || r.Files != nil || r.Version != "" && r.Baseline == "" {
		return none, change.Errorf(change.InvalidRequest, nil, "old and new go together, without files, and with a baseline if there is a version")
	}
	e := gate.Evidence{Compared: true, Declared: run.version}
	if r.Baseline != "" {
		if e.Baseline.Version, err = run.parseVersion(r.Baseline); err != nil {
			return none, err
		}
	}
	sources := map[string]Source{"old": *r.Old, "new": *r.New}
	before, after, err := work.Both("old", "new", func(field string) (variables.Set, error) {
		file, err := run.open(ctx, field, sources[field], CatalogChoice{})
		if err != nil {
			return variables.Set{}, err
		}
		return variables.Load(ctx, []source.Source{file})
	})
	e.File, e.Baseline.From, e.Changes = source.Text("new", "", run.options.Limits), "old", before.ChangesTo(after, e.Baseline.Version)
	return withoutVersionCheck(gate.Judge(e)), err
}

// withoutVersionCheck leaves only the classification where there is no version to hold against it.
func withoutVersionCheck(verdict gate.Package) gate.Package {
	verdict.Findings = slices.DeleteFunc(verdict.Findings, func(f change.Finding) bool {
		return verdict.Declared.IsZero() && (f.Code == gate.Downgrade || f.Code == gate.TooLow)
	})
	return verdict
}
