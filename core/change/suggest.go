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
