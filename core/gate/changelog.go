package gate

import (
	"bytes"
	"context"
	"net/url"
	"path"
	"time"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/report"
	"umwelt/core/version"
)

// writeChangelog puts the release into the CHANGELOG.md beside the contract, and returns that file's name.
func writeChangelog(ctx context.Context, e Evidence, p *Package, today time.Time) (string, error) {
	file, err := e.File.Join("CHANGELOG.md")
	if err != nil {
		return "", err
	}
	old, err := file.Files.Read(ctx, file.Path)
	if err != nil && !change.HasCode(err, change.NotFound) {
		return "", err
	}
	release := p.changelogEntry()
	release.Date = today
	if e.SharesChangelog {
		release.Owner = url.PathEscape(path.Base(e.File.Path))
	}
	updated, err := document.EditText(file.Name(), old, func(text string) (string, error) { return release.Into(text), nil })
	if err == nil && !bytes.Equal(updated, old) {
		err = file.Write(updated)
	}
	return file.Name(), err
}

func (p *Package) changelogEntry() report.Release {
	release := report.Release{Version: p.Declared}
	switch {
	case p.Baseline.IsZero():
		release.Note = "First publication."
	case len(p.Changes) == 0:
		release.Note = "No change since " + p.Baseline.String() + "."
	default:
		release.Note = "Required bump level: " + p.Level.String() + "."
	}
	const breaking, added, changed, behavioural = 0, 1, 2, 3
	release.Groups = []report.Group{{Title: "Breaking"}, {Title: "Added"}, {Title: "Changed"}, {Title: "Behavioural changes"}}
	for _, c := range p.Changes {
		group := changed
		switch {
		case c.Level == version.Major:
			group = breaking
		case c.Behavioural || c.NeedsAcknowledgement:
			group = behavioural
		case c.Old == nil:
			group = added
		}
		item := report.Item{Text: c.Message, Aside: c.Level.String() + " — " + c.Reason}
		if c.NeedsAcknowledgement {
			item.Aside += " — requires acknowledge"
		}
		release.Groups[group].Items = append(release.Groups[group].Items, item)
	}
	release.Groups = append(release.Groups,
		p.acceptedGroup("Acknowledged changes", "acknowledged", p.Acknowledged), p.acceptedGroup("Waived changes", "waived", p.Waived))
	return release
}

func (p *Package) acceptedGroup(title, verb string, accepted []Accepted) report.Group {
	byKey := map[string]Accepted{}
	for _, a := range accepted {
		byKey[a.Key] = a
	}
	group := report.Group{Title: title}
	for _, c := range p.Changes {
		if a, isAccepted := byKey[c.Key]; isAccepted {
			group.Items = append(group.Items, report.Item{Text: c.Message, Aside: a.Level.String() + " — " + verb + ": " + a.Reason})
		}
	}
	return group
}
