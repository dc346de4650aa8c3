package variables

import (
	"context"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/release/compose"
	"umwelt/core/source"
)

// readExample reads a file like .env.example.
func (s Set) readExample(ctx context.Context, file source.Source) error {
	assignments, err := compose.ReadDotenv(ctx, file)
	for i, a := range assignments {
		stray := isStrayValue(a, i > 0 && mayRunOn(assignments[i-1], a))
		switch {
		case a.Commented && (stray || s.listed[a.Name] != nil):
		case stray:
			return change.Errorf(document.SyntaxError, a.Place, "this line looks like a part of a value; put quotes around a value of several lines")
		default:
			s.noteAssignment(a)
		}
	}
	return err
}

func (s Set) noteAssignment(a compose.Assignment) {
	u := &use{commented: a.Commented, insisted: remarks(a, "required"), place: func() *change.Location { return a.Place }}
	template, _ := compose.ParseTemplate(a.Value) // a malformed one is plain text to most readers of such files
	if len(template) == 1 && template[0].Name == a.Name && !strings.Contains(template[0].Operator, "+") {
		// A=${A:-x} has the default x, and A=${A} has none.
		a.Value, a.Quoted = "", strings.Contains(template[0].Operator, "-")
		if a.Quoted {
			a.Value = template[0].Text
		}
	}
	if a.Value != "" || a.Quoted || a.Commented || remarks(a, "optional") {
		u.defaults = map[fallback]bool{{text: a.Value}: true}
	}
	if u.defaults == nil || u.insisted {
		u.need = expected
	}
	s.listed[a.Name] = u
	for _, part := range template {
		demand := map[string]need{"?": mustExist, ":?": mustFill}[part.Operator]
		if demand != optional && !a.Commented && (part.Name == a.Name || s.listed[part.Name] == nil) {
			s.listed[part.Name] = &use{need: demand, insisted: true, place: u.place}
		}
	}
}

const (
	digits   = "0123456789"
	capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	small    = "abcdefghijklmnopqrstuvwxyz"
)

// mayRunOn reports whether a statement stands right below an unquoted line of base64.
func mayRunOn(above, a compose.Assignment) bool {
	return above.Place.Line+1 == a.Place.Line && !above.Quoted && len(above.Value) >= 32 && strings.Trim(above.Value, digits+capitals+small+"+/-_") == ""
}

// isStrayValue keeps a line of base64, base32 or hex, such as a key's, from being
// reported as a name. Such a line has no value but its padding.
func isStrayValue(a compose.Assignment, runsOn bool) bool {
	const longestWord = 12
	hasDigit := strings.ContainsAny(a.Name, digits)
	mixed := strings.ContainsAny(a.Name, capitals) && strings.ContainsAny(a.Name, small)
	switch {
	case a.Quoted || strings.Trim(a.Value, "=") != "" || strings.Contains(a.Name, "."):
		return false
	case a.Value != "":
		return true
	case strings.Contains(a.Name, "_"):
		return mixed && (a.Bare || runsOn)
	case a.Bare:
		return hasDigit || strings.ContainsAny(a.Name, small) || len(a.Name) > longestWord
	}
	return mixed && (runsOn || len(a.Name) > 32) || hasDigit && (runsOn || len(a.Name) > longestWord)
}

// remarks reports whether a comment on the statement starts with a word, as in "# Optional: …".
func remarks(a compose.Assignment, word string) bool {
	return slices.ContainsFunc(a.Remarks, func(remark string) bool {
		rest, starts := strings.CutPrefix(strings.ToLower(strings.TrimLeft(remark, "([")), word)
		return starts && (rest == "" || strings.ContainsAny(rest[:1], ":.,;)]"))
	})
}
