package config

import (
	"path/filepath"
	"strings"
	"testing"

	"umwelt/core/document"
	"umwelt/tests/testenv"
)

func TestFaultsAreNamedAtTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"contract: []":               `:1:1: unknown key "contract"; the nearest known one is "contracts"`,
		"- a":                        ":1:1: this must be an object",
		"catalogs: here":             ":1:1: catalogs must be a list",
		"contracts:\n- a\n- ./a":     ":3:3: ",
		"contracts:\n- ../a":         `:2:3: "../a" must be a relative path`,
		"contracts:\n- tagPrefix: a": ":2:3: this entry needs a path",
		"contracts:\n- {path: a, direction: both2}":                                              "direction is \"both2\", but must be one of input, output, both",
		"contracts:\n- path: a\n  waivers:\n  - {since: 1.0, change: k, reason: ' '}":            ":4:5: this entry needs a reason",
		"contracts:\n- path: a\n  waivers:\n  - {change: k, reason: r}":                          ":4:5: this entry needs since",
		"contracts:\n- path: a\n  waivers:\n  - {since: 1.0, change: k, reason: r, level: none}": "must be one of patch, minor",
		"contracts:\n- path: a\n  changes:\n  - {since: soon, level: major, reason: r}":          `:4:6: "soon" is not a version`,
		"contracts:\n- path: a\n  changes:\n  - {since: 1.0, reason: r}":                         ":4:5: this entry needs a level",
	} {
		_, err := Load(t.Context(), testenv.Folder(t, map[string]string{"umwelt.yaml": text}), document.Limits{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestTheNearestFileInTheRepositoryCounts(t *testing.T) {
	folder := testenv.Folder(t, map[string]string{
		"umwelt.yaml": "tagPrefix: outside", "bare/.git": "", "repo/.git": "", "repo/api/v1/a.yaml": "",
		"repo/umwelt.yml": "\uFEFFtagPrefix: top/\r\ncatalogs: [../ck]\r\ncontracts:\r\n- path: api\\v1\\a.yaml\r\n  changes: [{since: 1.10, level: minor, reason: r}]\r\n",
	})
	if found := Find(filepath.Join(folder, "bare")); found != "" {
		t.Errorf("found %s above the repository", found)
	}
	f, err := Load(t.Context(), filepath.Join(folder, "repo/api/v1"), document.Limits{})
	own := f.For(filepath.Join(folder, "repo/api/v1/a.yaml"))
	if err != nil || f.Catalogs[0] != filepath.Join(folder, "ck") || own.TagPrefix != "top/" || own.Changes[0].Since.String() != "1.10.0" {
		t.Errorf("got %+v, %v", f, err)
	}
}
