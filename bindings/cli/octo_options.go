package main

import (
	"fmt"
	"slices"
	"strings"
)

// octoOption is an option in octo-ckc's style, whose short names have several
// letters. No flag library reads those together with lists of values.
type octoOption struct {
	short, long string
	takes       octoValues
}

type octoValues int

const (
	noValue octoValues = iota
	oneValue
	requiredValue
	requiredValues
)

// octoArguments holds the values of the options that were given, by long name.
type octoArguments map[string][]string

func (a octoArguments) has(long string) bool { return a[long] != nil }

func (a octoArguments) value(long string) string { return strings.Join(a[long], "") }

func (command octoCommand) parse(arguments []string) (octoArguments, error) {
	given := octoArguments{}
	for len(arguments) > 0 {
		name := arguments[0]
		i := slices.IndexFunc(command.options, func(o octoOption) bool {
			return strings.EqualFold(name, "-"+o.short) || strings.EqualFold(name, "--"+o.long)
		})
		if i < 0 {
			return nil, fmt.Errorf("%s has no option %q", command.name, name)
		}
		end := 1
		for end < len(arguments) && !strings.HasPrefix(arguments[end], "-") {
			end++
		}
		option := command.options[i]
		values := append(append([]string{}, given[option.long]...), arguments[1:end]...)
		switch {
		case option.takes == noValue && end > 1:
			return nil, fmt.Errorf("%s takes no value", name)
		case option.takes != noValue && (end == 1 || slices.Contains(values, "")):
			return nil, fmt.Errorf("%s needs a value", name)
		case option.takes != requiredValues && len(values) > 1:
			return nil, fmt.Errorf("%s takes one value", name)
		}
		given[option.long], arguments = values, arguments[end:]
	}
	for _, option := range command.options {
		if option.takes >= requiredValue && !given.has(option.long) {
			return nil, fmt.Errorf("%s needs -%s", command.name, option.short)
		}
	}
	return given, nil
}

func (command octoCommand) usage() string {
	form := []string{"umwelt -c", command.name}
	for _, option := range command.options {
		pattern := [...]string{noValue: "[-%s]", oneValue: "[-%s VALUE]", requiredValue: "-%s VALUE", requiredValues: "-%s VALUE..."}[option.takes]
		form = append(form, fmt.Sprintf(pattern, option.short))
	}
	return strings.Join(form, " ")
}
