package change

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest returns a clause that names the known word nearest to a mistyped one,
// ready to append to a message, or "" if no word is known.
func Suggest(typed string, known []string) string {
	const longestWord = 100 // the distance is quadratic
	typed = strings.ToLower(typed[:min(len(typed), longestWord)])
	nearest, least := "", 0
	for _, word := range known {
		distance := levenshtein.ComputeDistance(typed, strings.ToLower(word))
		if nearest == "" || distance < least {
			nearest, least = word, distance
		}
	}
	if nearest == "" {
		return ""
	}
	return fmt.Sprintf("; the nearest known one is %q", nearest)
}

// Misspelt reports whether a word is a slip of the keys away from another, and not that word itself.
func Misspelt(typed, word string) bool {
	const mostSlips = 2
	return typed != word && len(typed) <= len(word)+mostSlips &&
		levenshtein.ComputeDistance(strings.ToLower(typed), strings.ToLower(word)) <= mostSlips
}
