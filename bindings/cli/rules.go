package main

import (
	"github.com/spf13/cobra"

	"umwelt/core/change"
	"umwelt/core/engine"
	"umwelt/core/report"
)

var _ = register(func(a *app) *cobra.Command {
	var request engine.RulesRequest
	command := &cobra.Command{
		Use:   "rules [ID]",
		Short: "Print the rules that give changes their levels, or explain one",
		Example: `  umwelt rules --format ck
  umwelt rules ck.default-removed`,
		Args: needs(0, 1),
		ValidArgsFunction: func(command *cobra.Command, _ []string, _ string) (ids []string, _ cobra.ShellCompDirective) {
			if e, err := a.open(); err == nil {
				defer e.Close()
				result, _ := e.Rules(command.Context(), request)
				for _, rule := range result.Rules {
					ids = append(ids, cobra.CompletionWithDesc(rule.ID, rule.What))
				}
			}
			return ids, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, arguments []string) error {
			if len(arguments) == 1 {
				request.ID = arguments[0]
			}
			return run(a, (*engine.Engine).Rules, request, func(result engine.RulesResult) (report.Report, bool) {
				if request.ID != "" {
					return report.Report{Sections: []report.Section{explainRule(result.Rules[0])}}, true
				}
				var table report.Section
				for _, rule := range result.Rules {
					table.Rows = append(table.Rows, []string{rule.ID, rule.Level.String(), rule.What})
				}
				return report.Report{Sections: []report.Section{table}}, true
			})
		},
	}
	addChoice(command, command.Flags(), &request.Format, "format", request.Format.Choices(), "only the rules of this format")
	return command
})

func explainRule(rule change.Rule) report.Section {
	rows := [][]string{{"Level", rule.Level.String()}, {"What", rule.What}, {"Why", rule.Why}}
	if rule.Fix != "" {
		rows = append(rows, []string{"Instead", rule.Fix})
	}
	return report.Section{Title: rule.ID, Rows: rows}
}
