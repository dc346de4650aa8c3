package document

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"umwelt/core/change"
)

func parse(t testing.TB, name, text string) Node {
	t.Helper()
	doc, err := Parse(context.Background(), name, []byte(text), Limits{})
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return doc.Root()
}

func TestSpellingsOfTheSameData(t *testing.T) {
	const clean = `{"name":"Grüße\n","size":100,"tags":["On","2024-01-15",true,null],"box":{"w":0.5,"h":2}}`
	yamlText := "name: \"Grüße\\n\"\nsize: 100\ntags: [On, 2024-01-15, True, ~]\nbox: {w: .5, h: 2}\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(yamlText)
	for name, text := range map[string]string{
		"order and numbers": `{"box":{"h":2.0,"w":5e-1},"tags":["On","2024-01-15",true,null],"size":1E2,"n\u0061me":"Gr\u00fc\u00dfe\u000a"}`,
		"BOM, tabs, CRLF":   "\uFEFF" + strings.ReplaceAll(clean, ",", ",\r\n\t"),
		"YAML":              yamlText,
		"YAML, CRLF":        "\uFEFF# comment\r\n---\r\n" + strings.ReplaceAll(yamlText, "\n", " # note\r\n") + "---\r\n",
		"YAML, directive":   "%YAML 1.2\n---\n" + yamlText + "...\n",
		"YAML, UTF-16":      utf16,
		"flow YAML":         `{name: "Grüße\n", size: 0x64, tags: [On, "2024-01-15", true, null], box: {w: 0.50, h: +2},}`,
		"merge keys":        "<<: [{size: 100, box: 1}, {size: 7}]\nname: |\n  Grüße\ntags: [!!str On, 2024-01-15, true, null]\nbox: {h: 2, <<: {w: 0.5, h: 9}}",
	} {
		if got := parse(t, "file", text); !got.Same(parse(t, "clean", clean)) {
			t.Errorf("%s: read as %s", name, got.AppendJSON(nil))
		}
	}
	aliased := parse(t, "a.yaml", "a: &x {k: [1]}\nb: *x\nc: {<<: *x}")
	if !aliased.Same(parse(t, "b.json", `{"a":{"k":[1]},"b":{"k":[1]},"c":{"k":[1]}}`)) {
		t.Errorf("aliases read as %s", aliased.AppendJSON(nil))
	}
}

func TestDifferentDataDiffers(t *testing.T) {
	values := parse(t, "all.json", `[1, "1", -1, 10, 0.1, 0, "", null, false, true, "true", [], {}, [[]], [1,2], [2,1], [[1],2], [1,[2]],
		{"a":1,"b":2}, {"a":2,"b":1}, {"a":{}}, {"a":[]}, {"":1}, 9007199254740992, 9007199254740993, 1e400, 1e401]`)
	for a := range values.Items() {
		for b := range values.Items() {
			if a.Same(b) != (a == b) || a.Same(Node{}) {
				t.Errorf("%s against %s", a.AppendJSON(nil), b.AppendJSON(nil))
			}
		}
	}
}

func TestNumbersKeepTheirSpellingAndValue(t *testing.T) {
	root := parse(t, "n.yaml", "a: 1.10\nb: 12345678901234567890.5\nc: 1_000\nd: 1e999999999\ne: -0.0012")
	if a := root.Get("a"); a.Text() != "1.10" || a.Rat().String() != "11/10" {
		t.Errorf("a is %s, %s", a.Text(), a.Rat())
	}
	if got, want := string(root.AppendJSON(nil)), `{"a":1.1,"b":12345678901234567890.5,"c":"1_000","d":1e999999999,"e":-0.0012}`; got != want {
		t.Errorf("got %s", got)
	}
	if root.Get("d").Rat() != nil {
		t.Error("a huge exponent was expanded")
	}
}

func TestLocations(t *testing.T) {
	long := `{"pad":"` + strings.Repeat("é", 5000) + `","x":[0,` + "\n" + strings.Repeat("\n", 3000) + ` 7]}`
	for _, c := range []struct{ name, text, pointer, want string }{
		{"a.json", "{\r\n  \"é\": 1, \"a/b~\": [true,\n   -2.5]}", "/a~1b~0", "a.json:2:11"},
		{"a.json", "\uFEFF{\"a\": [true,\n   -2.5]}", "/a/1", "a.json:2:4"},
		{"a.json", long, "/x", "a.json:1:5011"},
		{"a.json", long, "/x/1", "a.json:3002:2"},
		{"a.yaml", "# note\nlist:\n  - é: 1\n    b: 2\n", "/list/0/b", "a.yaml:4:5"},
		{"a.yaml", "a: &x\n  k: 1\nb: *x\n", "/b/k", "a.yaml:2:3"},
	} {
		if got := parse(t, c.name, c.text).At(c.pointer).Location(); got == nil || got.String() != c.want || got.Pointer != c.pointer {
			t.Errorf("%s: got %+v, want %s", c.pointer, got, c.want)
		}
	}
}

func TestLargeContainersAreIndexed(t *testing.T) {
	var text strings.Builder
	for i := range 100 {
		fmt.Fprintf(&text, "k%d: [%s%d]\n", i, strings.Repeat("[], ", i), i)
	}
	root := parse(t, "a.yaml", text.String())
	for i := range 100 {
		if got := root.At(fmt.Sprintf("/k%d/%d", i, i)).Text(); got != fmt.Sprint(i) {
			t.Errorf("item %d is %q", i, got)
		}
	}
	if root.Get("k100").Exists() || root.At("/k99/100").Exists() {
		t.Error("found something that is not there")
	}
}

func bomb(level string) string {
	text := []byte("a0: &a0 {k: x}\n")
	for i := 1; i < 30; i++ {
		text = fmt.Appendf(text, "a%d: &a%[1]d "+level+"\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	return string(text)
}

func TestBadInput(t *testing.T) {
	var manyKeys strings.Builder
	for i := range 40 {
		fmt.Fprintf(&manyKeys, "k%d: 1\n", i%39)
	}
	for _, c := range []struct {
		name, text string
		code       change.Code
		want       string
	}{
		{"a.json", "", Empty, "a.json:1:1: the file is empty"},
		{"a.yaml", "\uFEFF# only a comment\n---\n", Empty, "a.yaml:1:1"},
		{"a.json", "{\n  \"a\": 1,\n}", SyntaxError, "a.json:2:9: invalid JSON"},
		{"a.json", "{\"a\": [1,\n", SyntaxError, "ends in the middle"},
		{"a.json", "{}\n {}", SyntaxError, "a.json:2:2"},
		{"a.json", "{\"a\": \"\xff\"}", SyntaxError, "a.json:1:8: invalid JSON: invalid UTF-8"},
		{"a.yaml", "a: 1\nb: \xff\n", SyntaxError, "a.yaml:2:4"},
		{"a.yaml", "a: 1\n b: 2", SyntaxError, "a.yaml:2:3: invalid YAML"},
		{"a.yaml", "a: 1\n---\nb: 2", SyntaxError, "a.yaml:3:1: a second YAML document"},
		{"a.yaml", "a: *nowhere", SyntaxError, "a.yaml:1:4"},
		{"a.yaml", "a: &x [*x]", SyntaxError, "inside its own anchor"},
		{"a.yaml", "a: 1\n{id}: 2", SyntaxError, "a.yaml:2:1"},
		{"a.json", "{\"a\": 1,\n \"\\u0061\": 2}", DuplicateKey, `a.json:2:2: duplicate key "a": it is already on line 1`},
		{"a.yaml", "200: a\n\"200\": b", DuplicateKey, "a.yaml:2:1"},
		{"a.yaml", manyKeys.String(), DuplicateKey, "a.yaml:40:1"},
		{"a.json", strings.Repeat("[", 100_000), change.LimitExceeded, "a.json:1:1001: the nesting"},
		{"a.yaml", "a: " + strings.Repeat("[", 100_000), change.LimitExceeded, "the nesting"},
		{"a.yaml", strings.Repeat("- ", 100_000), change.LimitExceeded, "the nesting"},
		{"a.yaml", bomb("[%s]"), change.LimitExceeded, "aliases expand"},
		{"a.yaml", bomb("{<<: [%s]}"), change.LimitExceeded, "aliases expand"},
		{"a.yaml", "a: &x " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*x,", 1000) + "]", change.LimitExceeded, "aliases expand"},
	} {
		_, err := Parse(context.Background(), c.name, []byte(c.text), Limits{})
		if !change.HasCode(err, c.code) || !strings.Contains(err.Error(), c.want) || change.AsError(err).Location == nil {
			t.Errorf("%.40q: got %v, want %s and %q", c.text, err, c.code, c.want)
		}
	}
}

func TestLimitsAndCancellation(t *testing.T) {
	large := []byte("[" + strings.Repeat("1,", 50_000) + "1]")
	for _, limits := range []Limits{{MaxFileBytes: 100}, {MaxValues: 100}} {
		if _, err := Parse(context.Background(), "a.json", large, limits); !change.HasCode(err, change.LimitExceeded) {
			t.Errorf("%+v: got %v", limits, err)
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	for _, data := range [][]byte{large, append([]byte("a: "), large...)} {
		if _, err := Parse(ctx, "a", data, Limits{}); !change.HasCode(err, change.Cancelled) {
			t.Errorf("got %v", err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-2.5e3,"\u00e9",null]}`, "a: &x {b: 0x1F}\nc: {<<: *x}\n", "- |\n  text\n- !!int 3\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := Parse(context.Background(), "a", []byte(text), Limits{MaxAliasValues: 1000})
		if err != nil {
			if failure := change.AsError(err); failure.Code == change.Internal || failure.Location == nil {
				t.Fatalf("an error without a code or a place: %v", err)
			}
			return
		}
		for n := range doc.Root().Descendants() {
			if doc.Root().At(n.Location().Pointer) != n {
				t.Fatalf("%s does not lead to its value", n.Pointer())
			}
		}
		if again := parse(t, "a.json", "["+string(doc.Root().AppendJSON(nil))+"]"); !again.Item(0).Same(doc.Root()) {
			t.Fatalf("as JSON it is other data: %s", again.AppendJSON(nil))
		}
	})
}
