package testenv

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"strings"
	"testing"
)

// Verdict is one line of the real catalog's expected verdicts.
type Verdict struct {
	Model, Old, New, Level string
	// Changes holds a key and a level for each change. It is nil unless the versions are neighbours.
	Changes [][2]string
}

// Verdicts reads the expected verdicts.
func Verdicts() ([]Verdict, error) {
	file, err := os.Open(DataPath("ck", "expected", "verdicts.jsonl"))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var all []Verdict
	for decoder := json.NewDecoder(file); decoder.More(); {
		var verdict Verdict
		if err := decoder.Decode(&verdict); err != nil {
			return nil, err
		}
		all = append(all, verdict)
	}
	return all, nil
}

// ModelFile returns where a catalog keeps a language-1 model.
func ModelFile(name, version string) string {
	major, _, _ := strings.Cut(version, ".")
	lower := strings.ToLower(name)
	return path.Join("ck-models/v2", lower[:1], name, major, "ck-"+lower+"-"+version+".json")
}

// Catalog writes a folder catalog of empty models. Each line is an id and its
// pins: "Basic-2.0.2 System-2.2.2". A range in place of a pin makes the model range-retaining.
func Catalog(t testing.TB, models ...string) string {
	t.Helper()
	files := map[string]string{}
	for _, line := range models {
		ids := strings.Fields(line)
		var pins, ranges []string
		for _, id := range ids[1:] {
			if strings.Contains(id, ",") {
				ranges = append(ranges, fmt.Sprintf(`{"range": %q}`, id))
			} else {
				pins = append(pins, fmt.Sprintf("%q", id))
			}
		}
		name, version, _ := strings.Cut(ids[0], "-")
		files[ModelFile(name, version)] = fmt.Sprintf("{\n\"dependencies\": [%s],\n\"dependencyRanges\": [%s],\n\"modelId\": %q\n}",
			strings.Join(pins, ", "), strings.Join(ranges, ", "), ids[0])
	}
	return Folder(t, files)
}
