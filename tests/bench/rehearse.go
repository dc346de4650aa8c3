package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"umwelt/tests/testenv"
)

var _ = suite("rehearse", func(b *bench) error {
	large, narrow, short := &generated{models: 1000, versions: 20}, &generated{models: 100, versions: 20}, &generated{models: 100, versions: 200}
	for i, g := range []*generated{large, narrow, short} {
		if err := g.write(filepath.Join(b.scratch, fmt.Sprint(i))); err != nil {
			return err
		}
	}
	audit := func(g *generated) subject { return b.withMemory(umwelt(), "audit", "--catalog", g.folder) }
	cascade := func(g *generated) subject { return process(umwelt(), "cascade", g.candidate, "--catalog", g.folder) }
	resolve := func(g *generated) subject {
		return process(umwelt(), "resolve", "M0-[1.7,2.0)", "M3-[1.7,2.0)", "--context", "blueprint", "--services", "System=1.0.0", "--catalog", g.folder)
	}
	if err := cmp.Or(
		atMost(1, "auditing 1,000 models × 20 versions, against encoding/json", 3, audit(large), decodeEach(large.all)),
		atMost(1, "a cascade over 999 dependents, against encoding/json", 9, cascade(large), decodeEach(large.newest)),
		atMost(12, "a cascade over ten times the models", 9, cascade(large), cascade(narrow)),
		atMost(2, "a resolve among ten times the models", 30, resolve(large), resolve(narrow)),
	); err != nil {
		return err
	}
	got, err := medians(3, audit(large), audit(short), audit(narrow))
	if err == nil {
		printRatio("auditing ten times the models", got[0].time.Seconds()/got[2].time.Seconds(), 12, got[0], got[2])
		printRatio("auditing ten times the versions", got[1].time.Seconds()/got[2].time.Seconds(), 12, got[1], got[2])
		printRatio("auditing ten times the versions: memory", float64(got[1].memory)/float64(got[2].memory), 1.2, got[1], got[2])
	}
	return err
})

// decodeEach times only the decoding, of files that are too many to hold at once.
func decodeEach(files []string) subject {
	return func() (total sample, _ error) {
		for _, file := range files {
			content, err := os.ReadFile(file)
			if err != nil {
				return total, err
			}
			one, err := decodeAll([][]byte{content})()
			if total.time += one.time; err != nil {
				return total, err
			}
		}
		return total, nil
	}
}

// generated is a sound catalog. Its models form a tree below M0, each pins all that is above it, and each version adds an attribute.
type generated struct {
	models, versions  int
	folder, candidate string
	// all lists every file, and newest those that a cascade reads.
	all, newest []string
}

type object = map[string]any

func (g *generated) write(folder string) error {
	g.folder, g.candidate = folder, folder+".json"
	var failure error
	put := func(file string, content object, inCascade bool) {
		text, _ := json.MarshalIndent(content, "", "  ") // only text and numbers
		failure = cmp.Or(failure, os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, text, 0o644))
		if g.all = append(g.all, file); inCascade {
			g.newest = append(g.newest, file)
		}
	}
	var names []object
	for m := range g.models {
		name := fmt.Sprint("M", m)
		var entries []object
		for v := range g.versions {
			file := testenv.ModelFile(name, fmt.Sprintf("1.%d.0", v))
			put(filepath.Join(folder, file), generatedModel(m, v), v+1 == g.versions)
			entries = append(entries, object{"version": fmt.Sprintf("1.%d.0", v), "fileName": path.Base(file), "filePath": file, "publishedAt": "2026-01-01T00:00:00Z"})
		}
		home := "ck-models/v2/m/" + name
		put(filepath.Join(folder, home, "1/catalog.json"), object{"modelId": name, "latestVersion": fmt.Sprintf("1.%d.0", g.versions-1), "versions": entries}, true)
		put(filepath.Join(folder, home, "catalog.json"), object{"modelId": name, "majorVersions": []object{{"majorVersion": 1, "catalogPath": home + "/1/catalog.json"}}}, true)
		names = append(names, object{"modelName": name, "catalogPath": home + "/catalog.json"})
	}
	put(filepath.Join(folder, "ck-models/v2/catalog.json"), object{"models": names}, true)
	put(g.candidate, generatedModel(0, g.versions), true)
	return failure
}

// generatedModel is about 16 KB, the size of a small real model.
func generatedModel(m, v int) object {
	const typeCount, attributeCount = 10, 40
	id := func(m int) string { return fmt.Sprintf("M%d-1.%d.0", m, v) }
	pins := []string{}
	for above := m; above > 0; {
		above = (above - 1) / 4
		pins = append(pins, id(above))
	}
	attributes, types := []object{}, make([]object, typeCount)
	assignments := make([][]object, typeCount)
	// Later versions add to the first type, but only a score of them, so that a long history's files stay alike in size.
	for a := range attributeCount + min(v, 20) {
		name := fmt.Sprintf("M%dValue%d", m, a)
		attributes = append(attributes, object{"id": name + "-1", "valueType": "String", "isRuntimeState": false, "description": strings.Repeat("What it is. ", 3)})
		owner := min(max(attributeCount-1-a, 0)/4, typeCount-1)
		assignments[owner] = append(assignments[owner], object{"id": id(m) + "/" + name + "-1", "name": name, "isOptional": true})
	}
	for i := range types {
		types[i] = object{"typeId": fmt.Sprintf("Type%d-1", i), "isFinal": false, "isAbstract": false, "isCollectionRoot": false, "attributes": assignments[i]}
		if m > 0 {
			types[i]["derivedFromCkTypeId"] = fmt.Sprintf("%s/Type%d-1", pins[0], i)
		}
	}
	return object{"modelId": id(m), "dependencies": pins, "types": types, "attributes": attributes}
}
