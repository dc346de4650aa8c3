package solve

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"umwelt/core/format/schema"
	"umwelt/core/format/schema/regular"
)

// longestString is the longest that a witness may be.
const longestString = 1 << 16

func (s *search) buildString(facts []term) Result {
	var exact regular.Query
	if exact.MinLength, exact.MaxLength = sizes(facts); exact.MinLength > exact.MaxLength {
		return Result{}
	}
	if len(facts) == 1 && !facts[0].negated && facts[0].clause.FormatSample() != "" {
		return found(facts[0].clause.FormatSample())
	}
	var excluded []string
	var likely regular.Query
	for _, fact := range facts {
		surely, possibly := fact.clause.FormatPatterns()
		switch c := fact.clause; {
		case c.Kind == schema.Matches && fact.negated:
			exact.NotMatching = append(exact.NotMatching, c.Pattern)
		case c.Kind == schema.Matches:
			exact.Matching = append(exact.Matching, c.Pattern)
		case c.Kind == schema.InEnum:
			for _, value := range c.Enum.Values {
				if text, isText := value.(string); isText {
					excluded = append(excluded, text)
				}
			}
		case possibly != nil && fact.negated:
			likely.NotMatching = append(likely.NotMatching, possibly)
		case surely != nil:
			likely.Matching = append(likely.Matching, surely)
		}
	}
	result := s.findString(exact, excluded, facts)
	if result.Status != Found || likely.Matching == nil && likely.NotMatching == nil {
		return result
	}
	// The formats have no say in whether there is a string, only in which one is shown.
	exact.Matching, exact.NotMatching = slices.Concat(exact.Matching, likely.Matching), slices.Concat(exact.NotMatching, likely.NotMatching)
	exact.MinLength = max(exact.MinLength, min(1, exact.MaxLength)) // some validators let "" pass for any format
	if better := s.findString(exact, excluded, facts); better.Status == Found {
		return better
	}
	return result
}

func (s *search) findString(q regular.Query, excluded []string, facts []term) Result {
	if q.Matching == nil && q.NotMatching == nil {
		if q.MinLength > longestString {
			return unknown
		}
		for attempt := range min(len(excluded)+1, 1000) {
			text := strconv.FormatInt(int64(attempt+10), 36) // a, b, c…
			text = strings.Repeat("a", max(q.MinLength-len(text), 0)) + text
			if s.fits(text, facts) {
				return found(text)
			}
		}
	}
	key := queryKey(q)
	result, known := s.strings[key]
	if !known {
		if result = s.matchString(q); result.Status != Unknown {
			s.strings[key] = result
		}
	}
	if text, _ := result.Value.(string); result.Status != Found || !slices.Contains(excluded, text) {
		return result
	}
	var literals []string
	for _, text := range excluded {
		literals = append(literals, regexp.QuoteMeta(text))
	}
	none := regular.Compile("^(?:" + strings.Join(literals, "|") + ")$")
	if none == nil || !s.Budget.Spend(len(excluded)) {
		return unknown
	}
	q.NotMatching = append(slices.Clip(q.NotMatching), none)
	return s.matchString(q)
}

func (s *search) matchString(q regular.Query) Result {
	switch text, isFound, decided := regular.Find(q, s.Budget.Spend); {
	case isFound:
		return found(text)
	case decided:
		return Result{}
	}
	return unknown
}

func queryKey(q regular.Query) string {
	return fmt.Sprintf("%q %q %d %d", q.Matching, q.NotMatching, q.MinLength, q.MaxLength)
}
