package lockstep

import (
	"cmp"
	"strings"

	"umwelt/core/change"
	"umwelt/core/version"
)

// declarePython also reads the pre-releases of PEP 440, such as 1.4.0rc1.
func declarePython(text string, at *change.Location) Declaration {
	d := declare(text, at)
	if d.Version.IsZero() {
		d = declare(pythonSpelling(text), at)
	}
	d.python = true
	return d
}

// pythonSpelling gives one spelling to the pre-releases that PEP 440 takes for the
// same, such as 1.4.0b2 and 1.4.0-beta.2. It leaves any other text as it is.
func pythonSpelling(text string) string {
	const digits, separators = "0123456789", ".-_"
	suffix := strings.TrimLeft(text, "v."+digits)
	word := strings.TrimRight(suffix, digits)
	stage := map[string]string{"a": "alpha", "alpha": "alpha", "b": "beta", "beta": "beta", "c": "rc", "rc": "rc", "pre": "rc", "preview": "rc", "dev": "dev"}[strings.ToLower(strings.Trim(word, separators))]
	if stage == "" {
		return text
	}
	return strings.TrimSuffix(strings.TrimSuffix(text, suffix), ".") + "-" + stage + cmp.Or(strings.TrimLeft(suffix[len(word):], "0"), "0")
}

// respell gives Python's versions the spelling of the release, or else of another file, where they mean the same.
func respell(declarations []Declaration, wanted version.Version) {
	spellings := map[string]version.Version{}
	for _, d := range declarations {
		if !d.python {
			spellings[pythonSpelling(d.Version.String())] = d.Version
		}
	}
	spellings[pythonSpelling(wanted.String())] = wanted
	for i, d := range declarations {
		if same, found := spellings[pythonSpelling(d.Version.String())]; found && d.python {
			declarations[i].Version = same
		}
	}
}
