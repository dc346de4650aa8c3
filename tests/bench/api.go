package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"

	"umwelt/core/work"
	"umwelt/tests/testenv"
)

// peers builds the two tools that users have today, into dist/peers.
func peers() (oasdiff, libopenapi string, err error) {
	folder := testenv.Root("dist", "peers")
	install := exec.Command("go", "install", "github.com/oasdiff/oasdiff@v1.39.0")
	install.Env = append(os.Environ(), "GOBIN="+folder)
	build := exec.Command("go", "build", "-o", folder+string(filepath.Separator), ".")
	build.Dir = testenv.Root("tests", "bench", "testdata", "libopenapi")
	return filepath.Join(folder, "oasdiff"), filepath.Join(folder, "libopenapi"), errors.Join(prepare(install), prepare(build))
}

// race is a pair of descriptions, with the targets for time and memory as shares of the faster peer's.
type race struct {
	name, old, new string
	time, memory   float64
}

func (b *bench) runRaces(races []race) error {
	oasdiff, libopenapi, err := peers()
	if err != nil {
		return err
	}
	for _, r := range races {
		// oasdiff takes up to twenty seconds, so where it is slow, one run stands for it.
		once, err := b.withMemory(oasdiff, "breaking", r.old, r.new)()
		rivals := map[string]subject{"libopenapi": b.withMemory(libopenapi, r.old, r.new)}
		if err != nil {
			fmt.Printf("  %s: oasdiff failed\n", r.name)
		} else if fmt.Printf("  %s: oasdiff %s\n", r.name, once); once.time > time.Second {
			rivals["oasdiff"] = func() (sample, error) { return once, nil }
		} else {
			rivals["oasdiff"] = b.withMemory(oasdiff, "breaking", r.old, r.new)
		}
		got, err := medians(7, append([]subject{b.withMemory(umwelt(), "classify", r.old, r.new), tokenize(r.old, r.new)}, slices.Collect(maps.Values(rivals))...)...)
		if err != nil {
			return err
		}
		ours, floor, peer := got[0], got[1], slices.MinFunc(got[2:], func(a, b sample) int { return int(a.time - b.time) })
		printRatio(fmt.Sprintf("%s, against the faster peer (%.1f× as fast)", r.name, peer.time.Seconds()/ours.time.Seconds()), ours.time.Seconds()/peer.time.Seconds(), r.time, ours, peer)
		if r.memory > 0 {
			printRatio(r.name+", memory", float64(ours.memory)/float64(peer.memory), r.memory, ours, peer)
		}
		fmt.Printf("  %s: %.1f× the time to tokenize both files (%s)\n", r.name, ours.time.Seconds()/floor.time.Seconds(), floor)
	}
	return nil
}

// tokenize is the floor: two files read side by side by the parsers that Umwelt uses.
func tokenize(before, after string) subject {
	return timed(func() error {
		_, _, err := work.Both(before, after, func(path string) (any, error) {
			content, err := os.ReadFile(path)
			if filepath.Ext(path) != ".json" {
				return nil, errors.Join(err, yaml.Load(content, new(yaml.Node))) // the library has no tokens on offer
			}
			for decoder := jsontext.NewDecoder(bytes.NewBuffer(content), jsontext.AllowDuplicateNames(true)); err == nil; {
				_, err = decoder.ReadToken()
			}
			if errors.Is(err, io.EOF) {
				return nil, nil
			}
			return nil, err
		})
		return err
	})
}

var _ = suite("api-peers", func(b *bench) error {
	folder, err := data("api", "pairs")
	if err != nil {
		return err
	}
	pair := func(name, extension string, time, memory float64) race {
		return race{name, filepath.Join(folder, name, "old"+extension), filepath.Join(folder, name, "new"+extension), time, memory}
	}
	return b.runRaces([]race{
		pair("github", ".json", 1./15, 1./8), pair("kubernetes", ".json", 1./15, 1./8), pair("stripe", ".yaml", 1./3, 0),
		pair("openai-2024", ".yaml", 1./2, 0), pair("museum", ".yaml", 1./2, 0),
	})
})

// Nothing was tuned on these. They are fetched from npm when the suite runs.
var _ = suite("api-unseen", func(b *bench) error {
	if _, err := exec.LookPath("npm"); err != nil {
		return skipped("needs npm, which comes with Node.js")
	}
	fetch := func(version, file string) (string, error) {
		folder := filepath.Join(b.scratch, version)
		script := `mkdir -p "$1" && cd "$1" && tar -xzf "$(npm pack --silent "@octokit/openapi@$2")" "package/generated/$3"`
		return filepath.Join(folder, "package", "generated", file), prepare(exec.Command("sh", "-c", script, "sh", folder, version, file))
	}
	var races []race
	for _, c := range [][3]string{{"16.6.0", "19.1.0", "api.github.com.json"}, {"20.0.0", "21.0.0", "ghec.json"}} {
		before, oldErr := fetch(c[0], c[2])
		after, newErr := fetch(c[1], c[2])
		if err := errors.Join(oldErr, newErr); err != nil {
			return err
		}
		races = append(races, race{c[2] + " " + c[0] + " to " + c[1], before, after, 1. / 15, 1. / 8})
	}
	return b.runRaces(races)
})
