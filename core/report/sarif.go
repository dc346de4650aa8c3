package report

import (
	"cmp"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"umwelt/core/change"
)

type object = map[string]any

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\d+\}`) })

// SARIF writes a report as a SARIF 2.1.0 log with one run.
func SARIF(r Report, setting Setting) []byte {
	levels := [...]string{Neutral: "note", Good: "note", Caution: "warning", Bad: "error"}
	rules, results := []object{}, []object{}
	ruleIndexes := map[string]int{}
	var tables []object
	for _, section := range r.Sections {
		if section.Rows != nil {
			tables = append(tables, object{"title": section.Title, "rows": section.Rows})
		}
		for _, entry := range section.Entries {
			if _, known := ruleIndexes[entry.ID]; !known {
				ruleIndexes[entry.ID] = len(rules)
				rules = append(rules, object{"id": entry.ID, "shortDescription": sarifMessage(describe(entry.ID, section))})
			}
			result := sarifResult(entry, setting)
			result["ruleIndex"], result["level"] = ruleIndexes[entry.ID], levels[entry.Tone]
			results = append(results, result)
		}
	}
	log := object{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":       object{"driver": object{"name": "Umwelt", "semanticVersion": setting.Version, "rules": rules}},
			"columnKind": "unicodeCodePoints",
			"results":    results,
			"properties": object{"verdict": r.Verdict, "summary": r.Summary, "tables": tables},
		}},
	}
	out, _ := json.Marshal(log, json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true)) // only text and numbers
	return append(out, '\n')
}

// describe returns the meaning of a code, or the reason of a rule.
func describe(id string, section Section) string {
	for _, info := range change.Codes() {
		if string(info.Code) == id {
			return info.Meaning
		}
	}
	if section.Title == id && len(section.Notes) > 0 {
		return cmp.Or(section.Notes[0], id)
	}
	return id
}

func sarifResult(entry Entry, setting Setting) object {
	result := object{"ruleId": entry.ID, "message": sarifMessage(strings.Join(entry.lines(), "\n"))}
	if at := entry.pinned(); at != nil {
		result["locations"] = []object{{"physicalLocation": sarifPlace(at, setting)}}
	}
	if entry.Key != "" {
		result["partialFingerprints"] = object{"changeKey/v1": entry.Key}
	}
	var related []object
	for _, detail := range entry.Details {
		if detail.Location != nil {
			related = append(related, object{"id": len(related), "message": sarifMessage(detail.Text), "physicalLocation": sarifPlace(detail.Location, setting)})
		}
	}
	if related != nil {
		result["relatedLocations"] = related
	}
	return result
}

// sarifMessage escapes what SARIF would read as a link, [text](target), or as a placeholder, {0}.
func sarifMessage(text string) object {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	if placeholder().MatchString(text) {
		text = strings.NewReplacer("{", "{{", "}", "}}").Replace(text)
	}
	return object{"text": text}
}

func sarifPlace(at *change.Location, setting Setting) object {
	file := setting.FromTop(at.File)
	uri := &url.URL{Path: filepath.ToSlash(file)}
	if web, err := url.Parse(file); err == nil && (web.Scheme == "http" || web.Scheme == "https") && web.Host != "" {
		uri = web
	} else if filepath.IsAbs(file) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return object{"artifactLocation": object{"uri": uri.String()}, "region": object{"startLine": max(at.Line, 1), "startColumn": max(at.Column, 1)}}
}
