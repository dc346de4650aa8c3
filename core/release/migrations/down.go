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
		beforeNumber := part[:max(strings.IndexAny(part, digits), 0)]
		if isDownWord(strings.TrimLeft(part, digits+"_-")) || isDownWord(strings.TrimRight(beforeNumber, "_-v")) {
			return true
		}
	}
	return sharesNumber && isDownWord(stem[strings.LastIndexAny(stem, "_-")+1:])
}

func isDownWord(word string) bool { return slices.Contains(downWords, strings.TrimSuffix(word, "s")) }

// The comments that start a direction, without their blanks. The marks of goose, dbmate,
// sql-migrate, tern, Play and MyBatis may have options behind them. A heading, as
// of node-pg-migrate, stands alone: with more words it is prose.
var (
	downMarks    = []string{"+goosedown", "migrate:down", "+migratedown", "createabove/dropbelow", "!downs", "//@undo"}
	upMarks      = []string{"+gooseup", "migrate:up", "+migrateup", "!ups"}
	downHeadings = []string{"down", "downmigration"}
	upHeadings   = []string{"up", "upmigration"}
)

// downSection returns the line on which a down section with a statement in it starts, or 0.
func downSection(sql string) (start int) {
	number, inBlock, isLiquibase := 0, false, false
	for line := range strings.Lines(strings.TrimLeft(sql, "\uFEFF")) {
		number++
		if line = strings.TrimSpace(line); start > 0 {
			line, inBlock = skipBlockComments(line, inBlock)
		}
		if isLiquibase && isRollback(line) {
			return number
		}
		if !strings.HasPrefix(line, "--") && !strings.HasPrefix(line, "#") {
			if start > 0 && line != "" {
				return start
			}
			continue
		}
		comment := strings.ToLower(strings.Join(strings.Fields(strings.Trim(line, "#-=: ")), ""))
		opens := func(mark string) bool { return strings.HasPrefix(comment, mark) }
		switch {
		case slices.ContainsFunc(downMarks, opens) || slices.Contains(downHeadings, comment):
			start = number
		case slices.ContainsFunc(upMarks, opens) || slices.Contains(upHeadings, comment):
			start = 0
		case opens("liquibaseformatted") || opens("changeset"):
			isLiquibase = true
		}
	}
	return 0
}

// skipBlockComments returns a line from its first text outside /* */, and whether one is still open. MySQL runs /*! */.
func skipBlockComments(line string, open bool) (_ string, stillOpen bool) {
	for open || strings.HasPrefix(line, "/*") && !strings.HasPrefix(line, "/*!") {
		_, after, closed := strings.Cut(line, "*/")
		if !closed {
			return "", true
		}
		line, open = strings.TrimLeft(after, "; \t"), false
	}
	return line, false
}

// isRollback knows Liquibase's comments that hold the statements of a rollback.
func isRollback(line string) bool {
	words := strings.Join(strings.Fields(strings.ToLower(strings.TrimLeft(line, "-/* "))), " ")
	if strings.HasPrefix(line, "/*") {
		return words == "liquibase rollback"
	}
	statement, found := strings.CutPrefix(words, "rollback ")
	statement = strings.Trim(statement, "; ")
	return strings.HasPrefix(line, "--") && (found && !slices.Contains([]string{"", "empty", "not required"}, statement) || strings.HasPrefix(words, "rollbacksqlfile "))
}
