package document_test

import (
	"testing"

	"umwelt/core/change"
	"umwelt/core/document"
)

func TestRewriteChangesOnlyTheValues(t *testing.T) {
	for _, c := range []struct {
		name, before string
		edits        map[string]string
		after        string
	}{
		{"f.yaml", "a: 1.0 # 1.0\nb: 1.0\n", map[string]string{"/b": "1.1.0"}, "a: 1.0 # 1.0\nb: 1.1.0\n"},
		{"f.yaml", "\uFEFFé: ['é1', \"é1\", é1]\r\n", map[string]string{"/é/1": "x", "/é/2": "longer"}, "\uFEFFé: ['é1', \"x\", longer]\r\n"},
		{"f.yaml", "a: 1\rb: 1\r", map[string]string{"/b": "2"}, "a: 1\rb: 2\r"},
		{"f.yaml", "x: >-\n  x\n", map[string]string{"/x": "y"}, "x: >-\n  y\n"},
		{"f.yaml", "- A-[1.0,2.0)\n- [B]\n", map[string]string{"/0": "A-[1.3,2.0)", "/1/0": "B-[1.0,)"}, "- A-[1.3,2.0)\n- [\"B-[1.0,)\"]\n"},
		{"f.yaml", "\xFE\xFF\x00a\x00:\x00 \x001", map[string]string{"/a": "22"}, "\xFE\xFF\x00a\x00:\x00 \x002\x002"},
		{"f.json", `{"1.0":1.0}`, map[string]string{"/1.0": "1.1.0"}, `{"1.0":"1.1.0"}`},
		{"f.yaml", "a: &v 1.0\nb: *v\n", map[string]string{"/a": "2"}, ""},
		{"f.yaml", "a: &v 1.0\nb: *v # 1.0\n", map[string]string{"/b": "2"}, ""},
		{"f.json", `{"a":"\u0031", "b":"1"}`, map[string]string{"/a": "2"}, `{"a":"\u0032", "b":"1"}`},
	} {
		doc, err := document.Parse(t.Context(), c.name, []byte(c.before), document.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		var edits []document.Edit
		for pointer, text := range c.edits {
			edits = append(edits, document.Edit{Value: doc.Root().At(pointer), Text: text})
		}
		got, err := document.Rewrite(t.Context(), []byte(c.before), document.Limits{}, edits...)
		if string(got) != c.after || change.HasCode(err, document.NotEditable) != (c.after == "") {
			t.Errorf("%q became %q, %v", c.before, got, err)
		}
	}
}
