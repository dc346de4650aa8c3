package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// choiceFlag takes one of a few words.
type choiceFlag[T ~string] struct {
	value   *T
	choices []string
}

func (f choiceFlag[T]) String() string { return string(*f.value) }

func (f choiceFlag[T]) Type() string { return "word" }

func (f choiceFlag[T]) Set(word string) error {
	if !slices.Contains(f.choices, word) {
		return fmt.Errorf("use one of %s", strings.Join(f.choices, ", "))
	}
	*f.value = T(word)
	return nil
}

// addChoice adds a flag whose choices appear in the help and in shell
// completion. The names are "long" or "long,s".
func addChoice[T ~string](command *cobra.Command, flags *pflag.FlagSet, value *T, names string, choices []string, usage string) {
	name, short, _ := strings.Cut(names, ",")
	flags.VarP(choiceFlag[T]{value, choices}, name, short, usage+": "+strings.Join(choices, ", "))
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // the flag was just added
}

// needs checks the number of arguments, and shows the command's form if it is wrong.
func needs(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, arguments []string) error {
		if len(arguments) < least || len(arguments) > most {
			return fmt.Errorf("wrong number of arguments; the form is: %s", command.UseLine())
		}
		return nil
	}
}
