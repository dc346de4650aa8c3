package compose

import (
	"context"
	"errors"
	"strings"
	"unicode"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/release"
	"umwelt/core/source"
)

// Assignment is one statement of a .env file.
type Assignment struct {
	Name string
	// Value is a template. A literal dollar sign in it is doubled.
	Value string
	// Bare is set for a name alone, Quoted for a value in quotes, and Commented for "# NAME=value".
	Bare, Quoted, Commented bool
	// Remarks holds the comments right above the statement, and the one behind it.
	Remarks []string
	Place   *change.Location
}

const blanks = " \t\r\v\f\u0085\u00a0"

// ReadDotenv lists the statements of a .env file.
func ReadDotenv(ctx context.Context, file source.Source) (all []Assignment, _ error) {
	text, err := release.ReadText(ctx, file)
	if err != nil {
		return nil, err
	}
	cursor := release.NewCursor(file.Name(), text)
	var remarks []string
	for rest := strings.TrimLeft(text, blanks); rest != ""; rest = strings.TrimLeft(rest, blanks) {
		start := len(text) - len(rest)
		var a Assignment
		switch rest[0] {
		case '\n':
			rest, remarks = rest[1:], nil
			continue
		case '#':
			var comment string
			comment, rest, _ = strings.Cut(rest, "\n")
			comment = strings.Trim(comment, "#"+blanks)
			if a = commentedOut(comment); !a.Commented {
				remarks = append(remarks, comment)
				continue
			}
		default:
			if a, rest, err = parseAssignment(rest); err != nil {
				return nil, change.Errorf(document.SyntaxError, cursor.At(start), "%v", err)
			}
		}
		a.Place, a.Remarks = cursor.At(start), append(remarks, a.Remarks...)
		all, remarks = append(all, a), nil
	}
	return all, ctx.Err()
}

// commentedOut reads a comment such as "LOG_LEVEL=info", which documents an optional variable.
func commentedOut(comment string) Assignment {
	name, _ := cutName(comment)
	a, rest, err := parseAssignment(comment)
	isProse := rest != "" || !a.Quoted && strings.ContainsAny(a.Value, blanks)
	a.Commented = err == nil && !isProse && len(name) > 1 && name == strings.ToUpper(name) && strings.HasPrefix(comment, name+"=")
	return a
}

func parseAssignment(text string) (a Assignment, rest string, err error) {
	if after, found := strings.CutPrefix(text, "export"); found && strings.TrimLeft(after, blanks) != after {
		text = strings.TrimLeft(after, blanks)
	}
	end := strings.IndexAny(text, "=:\n")
	if end < 0 {
		end = len(text)
	}
	a.Name, a.Bare = strings.TrimRight(text[:end], blanks), end == len(text) || text[end] == '\n'
	foreign := func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsNumber(c) && !strings.ContainsRune("_.-[]", c)
	}
	if a.Name == "" || strings.ContainsFunc(a.Name, foreign) {
		return a, "", errors.New("this line is not NAME=value")
	}
	if rest = text[min(end+1, len(text)):]; a.Bare {
		return a, rest, nil
	}
	line, after, _ := strings.Cut(rest, "\n")
	if opened := strings.TrimLeft(rest, blanks); opened != "" && (opened[0] == '"' || opened[0] == '\'') {
		if a.Value, rest, err = cutQuoted(opened); err != nil {
			return a, "", err
		}
		a.Quoted = true
		if line, after, _ = strings.Cut(rest, "\n"); strings.Trim(line, blanks) != "" && strings.TrimLeft(line, blanks)[0] != '#' {
			return a, "", errors.New("text follows the closing quote")
		}
		a.Remarks = []string{strings.Trim(line, "#"+blanks)}
		return a, after, nil
	}
	// Compose takes "NAME= # remark" for a value. It is never meant as one.
	value, remark := cutRemark(line)
	a.Value, a.Remarks = strings.Trim(value, blanks), []string{strings.Trim(remark, blanks)}
	return a, after, nil
}

// cutRemark splits a line at the first # that follows a blank.
func cutRemark(line string) (value, remark string) {
	afterBlank := false
	for i, c := range line {
		if c == '#' && afterBlank {
			return line[:i], line[i+1:]
		}
		afterBlank = strings.ContainsRune(blanks, c)
	}
	return line, ""
}

// cutQuoted returns the template of a quoted value. Single quotes keep it literal.
func cutQuoted(text string) (template, rest string, _ error) {
	quote := text[0]
	escapes := map[byte]string{quote: string(quote), '\\': `\\`}
	if quote == '"' {
		escapes = map[byte]string{'"': `"`, '\\': `\`, '$': "$$", 'n': "\n", 'r': "\r", 't': "\t"}
	}
	var value strings.Builder
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == quote:
			return value.String(), text[i+1:], nil
		case c == '\\' && i+1 < len(text) && escapes[text[i+1]] != "":
			i++
			value.WriteString(escapes[text[i]])
		case c == '$' && quote == '\'':
			value.WriteString("$$")
		default:
			value.WriteByte(c)
		}
	}
	return "", "", errors.New("the quote that opens this value is never closed")
}

// withDotenv adds the variables of .env files to those that are set already, which
// win. A later file overrides an earlier one.
func withDotenv(ctx context.Context, outer Lookup, files []source.Source) (Lookup, error) {
	const mostBytes = 64 * longestValue
	values, size := map[string]Value{}, 0
	lookup := func(name string) (Value, bool) {
		if value, set := outer(name); set {
			return value, true
		}
		value, set := values[name]
		return value, set
	}
	for _, file := range files {
		assignments, err := ReadDotenv(ctx, file)
		if err != nil {
			return nil, err
		}
		for _, a := range assignments {
			if a.Bare || a.Commented {
				continue
			}
			value, err := expand(a.Value, a.Place, lookup)
			if err != nil {
				return nil, err
			}
			if values[a.Name], size = value, size+len(value.Text); size > mostBytes {
				return nil, change.Errorf(change.LimitExceeded, a.Place, "the variables expand to more than %d bytes", mostBytes)
			}
		}
	}
	return lookup, nil
}

func expand(text string, at *change.Location, lookup Lookup) (value Value, err error) {
	template, err := ParseTemplate(text)
	if err == nil {
		value, err = template.Expand(lookup)
	}
	if err != nil {
		return value, change.Errorf(change.InvalidDocument, at, "%v", err)
	}
	return value, nil
}
