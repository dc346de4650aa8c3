package migrations

import (
	"path"
	"slices"
	"strings"
)

var downWords = []string{"down", "undo", "rollback", "revert", "downgrade"}

// isDown reports whether a name marks a down migration. A word at its end, as in
// 0007_scale_down.sql, counts only if another file has the same number.
func (n name) isDown(sharesNumber bool) bool {
	file := strings.ToLower(n.path)
	base := path.Base(file)
	if number, rest := cutNumber(base); number != nil && base[0] == 'u' && strings.HasPrefix(rest, "__") {
		return true // Flyway's undo
	}
	stem := strings.TrimSuffix(file, path.Ext(file))
	for _, part := range strings.FieldsFunc(stem, func(c rune) bool { return c == '/' || c == '.' }) {
		if slices.Contains(downWords, strings.TrimLeft(part, digits+"_-")) {
			return true
		}
	}
	return sharesNumber && slices.Contains(downWords, stem[strings.LastIndexAny(stem, "_-")+1:])
}

// The comments with which goose, dbmate, sql-migrate, tern and Play start a direction, without their blanks.
var (
	downMarks = []string{"+goosedown", "migrate:down", "+migratedown", "createabove/dropbelow", "!downs"}
	upMarks   = []string{"+gooseup", "migrate:up", "+migrateup", "!ups"}
)

// downSection returns the line on which a down section with a statement in it starts, or 0.
func downSection(sql string) (start int) {
	number := 0
	for line := range strings.Lines(sql) {
		number++
		line = strings.TrimSpace(line)
		if !strings.HasPrefix(line, "--") && !strings.HasPrefix(line, "#") {
			if start > 0 && line != "" {
				return start
			}
			continue
		}
		comment := strings.ToLower(strings.Join(strings.Fields(strings.TrimLeft(line, "#- ")), ""))
		opens := func(mark string) bool { return strings.HasPrefix(comment, mark) }
		if slices.ContainsFunc(downMarks, opens) {
			start = number
		} else if slices.ContainsFunc(upMarks, opens) {
			start = 0
		}
	}
	return 0
}
