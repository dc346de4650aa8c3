package version

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func must(t testing.TB, text string) Version {
	t.Helper()
	v, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"1": "1.0.0", "1.10": "1.10.0", "v2.0.3": "2.0.3", "0.0.0": "0.0.0", "1.0.0-rc1": "1.0.0-rc1", "1.2.3+build.5": "1.2.3", "2024.01.15": "2024.1.15",
	} {
		if got := must(t, text); got.String() != want || got != must(t, want) || got.IsZero() {
			t.Errorf("Parse(%q) = %q, want %q", text, got, want)
		}
	}
	for _, text := range []string{"", "v", "1.", "1..2", "1.2.3.4", "2024-01-15", "1.2-rc1", "-1", "+1", "1.2.x", " 1.2.3", "18446744073709551615.0.0"} {
		if v, err := Parse(text); err == nil {
			t.Errorf("Parse(%q) = %s, want an error", text, v)
		}
	}
}

func TestOrder(t *testing.T) {
	ascending := strings.Fields("0.9.9 1.0.0-rc.2 1.0.0-rc.10 1.0.0-rc10 1.0.0-rc2 1.0.0 1.4.16 1.10.0 2.0.0")
	for i, a := range ascending {
		for j, b := range ascending {
			if got := must(t, a).Compare(must(t, b)); got != cmp.Compare(i, j) {
				t.Errorf("Compare(%s, %s) = %d", a, b, got)
			}
		}
	}
}

func TestMinimum(t *testing.T) {
	for baseline, want := range map[string][4]string{
		"1.2.3":     {"1.2.3", "1.2.4", "1.3.0", "2.0.0"},
		"0.1.3":     {"0.1.3", "0.1.4", "0.2.0", "0.2.0"},
		"0.0.0":     {"0.0.0", "0.0.1", "0.1.0", "0.1.0"},
		"1.0.0-rc1": {"1.0.0", "1.0.1", "1.1.0", "2.0.0"},
	} {
		for level := None; level <= Major; level++ {
			if got := must(t, baseline).Minimum(level); got.String() != want[level] {
				t.Errorf("%s after a %s change: got %s, want %s", baseline, level, got, want[level])
			}
		}
	}
}

func TestCovers(t *testing.T) {
	for _, c := range []struct {
		baseline, declared string
		want               Level
	}{
		{"1.2.3", "1.2.3", None}, {"1.2.3", "1.2.9", Patch}, {"1.2.3", "1.3.0-rc1", Minor},
		{"1.2.3", "3.0.0", Major}, {"0.2.3", "0.3.0", Major}, {"1.2.3", "1.0.0", None},
	} {
		if got := must(t, c.declared).Covers(must(t, c.baseline)); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestBadRangesNameTheirFault(t *testing.T) {
	for text, want := range map[string]string{
		"[2,3)": "two or three numbers", "2": "two or three numbers", "(1.2)": "square brackets", "(,)": "no bound", "[]": "no bound",
		"[2.0,1.0]": "above its upper", "[1.0,2.0,3.0]": "more than two", "[1.0,2.0": "bracket", "[": "bracket", "1.0,2.0": "bracket",
		"^1.2": "two or three numbers", "[1.0.0-rc1,)": "two or three numbers", "": "two or three numbers",
	} {
		if _, err := ParseRange(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("ParseRange(%q): got %v, want %q", text, err, want)
		}
	}
}

// Versions are numbered 0 to 63, so that a range is plain arithmetic.
func TestRangesAgreeWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	numbered := func(n int) Version { return New(uint64(n/16), uint64(n/4%4*5), uint64(n%4)) }
	spelt := func(n int) string {
		if n%4 == 0 && random.IntN(2) == 0 {
			return strings.TrimSuffix(numbered(n).String(), ".0")
		}
		return numbered(n).String()
	}
	for range 3000 {
		low := random.IntN(64)
		high := low + random.IntN(64-low)
		left, right := random.IntN(2), random.IntN(2)
		text, first, last := fmt.Sprintf("%c%s, %s%c", "[("[left], spelt(low), spelt(high), "])"[right]), low+left, high-right
		switch random.IntN(8) {
		case 0:
			text, first, last = spelt(low), low, 63
		case 1:
			text, first, last = "["+spelt(low)+"]", low, low
		case 2:
			text, last = fmt.Sprintf("%c%s,)", "[("[left], spelt(low)), 63
		case 3:
			text, first = fmt.Sprintf("(,%s%c", spelt(high), "])"[right]), 0
		}
		r, err := ParseRange(text)
		if err != nil || r.String() != text {
			t.Fatalf("ParseRange(%q) = %s, %v", text, r, err)
		}
		floor := random.IntN(max(last, 0) + 1)
		raised, err := ParseRange(r.From(numbered(floor)).String())
		if err != nil {
			t.Fatalf("%s from %s: %v", r, numbered(floor), err)
		}
		for n := range 64 {
			if v := numbered(n); r.Contains(v) != (first <= n && n <= last) || raised.Contains(v) != (floor <= n && n <= last) {
				t.Fatalf("%s or %s is wrong about %s", r, raised, v)
			}
		}
	}
}

func TestIDs(t *testing.T) {
	for text, want := range map[string]string{"Basic.Energy-1.3": "Basic.Energy-1.3.0", "Basic": "Basic-1.0.0", "A-2": "A-2.0.0"} {
		if got, err := ParseID(text); err != nil || got.String() != want {
			t.Errorf("ParseID(%q) = %s, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "-1.0.0", "..-1.0.0", "a/b-1.0.0", "Basic-", "Basic-1.0.0-rc1", "Basic-[1.0,2.0)", "Bäsic-1.0.0"} {
		if got, err := ParseID(text); err == nil {
			t.Errorf("ParseID(%q) = %s, want an error", text, got)
		}
	}
	if bare, err := ParseRequirement("Basic"); err != nil || !bare.Range.Contains(New(9, 0, 0)) || bare.Range.Contains(New(0, 9, 0)) {
		t.Errorf("a bare name gives %s, %v", bare, err)
	}
}

func FuzzRequirement(f *testing.F) {
	for _, seed := range []string{"Basic-[1.2,2.0)", "A-(,1.0]", "A.B-1.2", "A-[1.2]", "A"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if r, err := ParseRequirement(text); err == nil {
			if again, err := ParseRequirement(r.String()); err != nil || again != r {
				t.Errorf("%q prints as %q, which reads as %v, %v", text, r, again, err)
			}
		}
		if id, err := ParseID(text); err == nil {
			if again, err := ParseID(id.String()); err != nil || again != id {
				t.Errorf("%q prints as %q, which reads as %v, %v", text, id, again, err)
			}
		}
	})
}
