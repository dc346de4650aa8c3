package regular

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func randomExpression(random *rand.Rand, depth int) string {
	if depth == 0 {
		return []string{"a", "b", ".", "[^a]", `\d`, "^", "$", `\b`, "(?i:A)"}[random.IntN(9)]
	}
	left, right := randomExpression(random, depth-1), randomExpression(random, random.IntN(depth))
	return []string{left + right, left + right, "(" + left + "|" + right + ")", "(" + left + ")*", "(" + left + "){1,2}"}[random.IntN(5)]
}

func TestFindAgreesWithBruteForce(t *testing.T) {
	texts := []string{""}
	for i := 0; len(texts[i]) < 3; i++ {
		for _, letter := range "abAc1 \n" {
			texts = append(texts, texts[i]+string(letter))
		}
	}
	random := rand.New(rand.NewPCG(7, 8))
	for range 2000 {
		wanted, unwanted, least := Compile(randomExpression(random, 3)), Compile(randomExpression(random, 2)), random.IntN(3)
		fits := func(text string) bool {
			return len([]rune(text)) >= least && wanted.Match(text) && !unwanted.Match(text)
		}
		text, found, decided := Find(Query{[]*Pattern{wanted}, []*Pattern{unwanted}, least, 3}, func(int) bool { return true })
		if !decided || found != slices.ContainsFunc(texts, fits) || found && !fits(text) {
			t.Fatalf("%s but not %s, from length %d: got %q, %t", wanted, unwanted, least, text, found)
		}
	}
}

func TestECMASpellings(t *testing.T) {
	for expression, want := range map[string][2]string{ // one string that matches, and one that does not
		`^\u00e9\u{1F600}$`: {"é😀", "e"},
		`^\s[\S]$`:          {"\u00a0a", "a\u00a0"},
		`^.$`:               {"é", "\r"},
		`^[^]$`:             {"\n", ""},
		`^\cJ[.]\/$`:        {"\n./", "\na/"},
	} {
		if p := Compile(expression); p == nil || !p.Match(want[0]) || p.Match(want[1]) {
			t.Errorf("%s is read as %v", expression, p)
		}
	}
	for _, expression := range []string{`(a)\1`, `(?<=a)b`, `a(?!b)`, `\ud83d\ude00`, `(`} {
		if Compile(expression) != nil {
			t.Errorf("%s was taken for regular", expression)
		}
	}
}
