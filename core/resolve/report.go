package resolve

import "umwelt/core/report"

// Section words the fix: the whole list with what changes in it, and then the seed data.
func (f *Fix) Section(title string) report.Section {
	changes := map[string]string{}
	for _, move := range f.Floors {
		if changes[move.To] = "new"; move.From != "" {
			changes[move.To] = "was " + move.From
		}
	}
	section := report.Section{Title: title}
	for _, id := range f.Dependencies {
		if changes[id] == "" {
			changes[id] = "unchanged"
		}
		section.Rows = append(section.Rows, []string{id, changes[id]})
	}
	for _, move := range f.Seeds {
		section.Rows = append(section.Rows, []string{move.To, "in the seed data, was " + move.From + " at " + move.Location.String()})
	}
	return section
}
