package document_test

import (
	"testing"

	"umwelt/core/change"
	"umwelt/core/document"
)

func TestRewriteList(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"comments move with their items": {
			"# top\nlist:\n  # of A\n  - A-[1.0,2.0) # a\n\n  - 'B-1.0'  # b\n# end\nz: ü\n",
			"# top\nlist:\n  - N-[1.0,2.0)\n\n  - 'B-[1.1,)'  # b\n  # of A\n  - A-[1.0,2.0) # a\n# end\nz: ü\n",
		},
		"BOM, CRLF and no last line end": {"\uFEFFlist:\r\n- A-[1.0,2.0)\r\n- B-1.0", "\uFEFFlist:\r\n- N-[1.0,2.0)\r\n- B-[1.1,)\r\n- A-[1.0,2.0)"},
		"flow":                           {`ü: {x: 1}` + "\nlist: [ \"A-[1.0,2.0)\",B-1.0 ] # c\n", `ü: {x: 1}` + "\nlist: [ \"N-[1.0,2.0)\",\"B-[1.1,)\", \"A-[1.0,2.0)\" ] # c\n"},
		"JSON on one line":               {`{"ü":"ö","list":["A-[1.0,2.0)","B-1.0"]}`, `{"ü":"ö","list":["N-[1.0,2.0)","B-[1.1,)", "A-[1.0,2.0)"]}`},
		"JSON on lines": {
			"{\n \"list\": [\n  \"A-[1.0,2.0)\",\n  \"B-1.0\"\n ]\n}",
			"{\n \"list\": [\n  \"N-[1.0,2.0)\",\n  \"B-[1.1,)\",\n  \"A-[1.0,2.0)\"\n ]\n}",
		},
		"empty":          {"list: [] # none\nz: 1\n", "list: [\"N-[1.0,2.0)\"] # none\nz: 1\n"},
		"null":           {"list:\nz: 1\n", "list: [\"N-[1.0,2.0)\"]\nz: 1\n"},
		"absent":         {"z: 1", "z: 1\nlist: [\"N-[1.0,2.0)\"]\n"},
		"an alias":       {"a: &a A-[1.0,2.0)\nlist:\n- *a\n- B-1.0\n", ""},
		"a shared list":  {"list: &l\n- A-[1.0,2.0)\n- B-1.0\nother: *l\n", ""},
		"a folded entry": {"list:\n- >-\n  A-[1.0,2.0)\n- B-1.0\n", ""},
	} {
		doc, err := document.Parse(t.Context(), "b.yaml", []byte(c.before), document.Limits{})
		if err != nil {
			t.Fatal(name, err)
		}
		items := []document.ListItem{{Text: "N-[1.0,2.0)"}}
		if list := doc.Root().Get("list"); list.Len() > 0 {
			items = append(items, document.ListItem{Was: list.Item(1), Text: "B-[1.1,)"}, document.ListItem{Was: list.Item(0), Text: "A-[1.0,2.0)"})
		}
		got, err := document.RewriteList(t.Context(), []byte(c.before), document.Limits{}, doc.Root(), "list", items)
		if string(got) != c.after || (c.after == "") != change.HasCode(err, document.NotEditable) {
			t.Errorf("%s: got %q and %v, want %q", name, got, err, c.after)
		}
	}
}
