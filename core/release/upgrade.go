package release

import (
	"cmp"
	"fmt"

	"umwelt/core/config"
	"umwelt/core/report"
	"umwelt/core/version"
)

// Step is one step of an upgrade.
type Step struct {
	// Name is backup, migrate, check, roll or restore.
	Name string `json:"name"`
	// Description says what to do.
	Description string `json:"description"`
	// Command does it. Umwelt never runs it.
	Command string `json:"command,omitzero"`
	// Migrations lists what the step applies, in order.
	Migrations []string `json:"migrations,omitempty"`
}

// Upgrade returns the steps from one release to the next, and the way back. The first release has none.
func Upgrade(from, to version.Version, pending []string, commands config.Upgrade) []Step {
	if from.IsZero() || !from.Less(to.Release()) {
		return nil
	}
	migrate := Step{Name: "migrate", Description: "No migration is pending."}
	if len(pending) > 0 {
		migrate.Description = fmt.Sprintf("Apply %s with the images of %s, before any service is rolled.", report.Count(len(pending), "pending migration"), ExactTag(to))
		migrate.Command, migrate.Migrations = cmp.Or(commands.Migrate, "docker compose run --rm migrate"), pending
	}
	return []Step{
		{Name: "backup", Command: commands.Backup, Description: "Back up the database and the configuration."},
		migrate,
		{Name: "check", Command: commands.Check, Description: "Check that the schema is up to date, and stop here if it is not."},
		{Name: "roll", Command: cmp.Or(commands.Roll, "docker compose up -d"), Description: fmt.Sprintf("Roll the services to %s.", ExactTag(to))},
		{Name: "restore", Command: commands.Restore, Description: fmt.Sprintf("To go back, restore the backup and pin %s again. There is no down migration.", ExactTag(from))},
	}
}

// UpgradeSection words the steps.
func UpgradeSection(title string, steps []Step) report.Section {
	section := report.Section{Title: title}
	for i, step := range steps {
		section.Rows = append(section.Rows, []string{fmt.Sprintf("%d. %s", i+1, step.Name), step.Description})
		for _, migration := range step.Migrations {
			section.Rows = append(section.Rows, []string{"", "- " + migration})
		}
		if step.Command != "" {
			section.Rows = append(section.Rows, []string{"", "run: " + step.Command})
		}
	}
	return section
}
