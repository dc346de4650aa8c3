package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var _ = suite("gate-ck", func(b *bench) error {
	catalog, err := data("ck", "catalog")
	if err != nil {
		return err
	}
	empty, err := b.emptyProgram()
	if err != nil {
		return err
	}
	// Basic has the most files and System.StreamData the most text.
	for _, name := range []string{"Basic", "System.StreamData"} {
		source := filepath.Join(b.scratch, name)
		if err := os.CopyFS(source, os.DirFS(filepath.Join(catalog, "..", "sources", name))); err != nil {
			return err
		}
		if err := raiseMajor(filepath.Join(source, "ckModel.yaml"), name); err != nil {
			return err
		}
		what := "gating the real " + name + ", against an empty Go program"
		if err := atMost(25, what, 100, process(umwelt(), "gate", source, "--catalog", catalog), process(empty)); err != nil {
			return err
		}
	}
	return nil
})

func raiseMajor(manifest, name string) error {
	text, err := os.ReadFile(manifest)
	if err != nil {
		return err
	}
	return os.WriteFile(manifest, []byte(strings.Replace(string(text), "modelId: "+name+"-", "modelId: "+name+"-1", 1)), 0o644)
}

var _ = suite("gate-tags", func(b *bench) error {
	for _, size := range []struct{ operations, rounds int }{{20, 100}, {500, 40}, {5000, 15}} {
		if err := gateFromTags(filepath.Join(b.scratch, fmt.Sprint(size.operations)), size.operations, size.rounds); err != nil {
			return err
		}
	}
	return nil
})

func gateFromTags(repository string, operations, rounds int) error {
	file, old := filepath.Join(repository, "openapi.yaml"), repository+".yaml"
	before := generatedAPI("1.99.0", operations)
	if err := cmp.Or(os.Mkdir(repository, 0o755), os.WriteFile(file, before, 0o644), os.WriteFile(old, before, 0o644)); err != nil {
		return err
	}
	setUp := exec.Command("sh", "-c", `git init -q && git add . && git -c user.name=bench -c user.email=bench@example.com commit -qm first &&
		seq -f 'create refs/tags/v1.%g.0 HEAD' 0 99 | git update-ref --stdin`)
	setUp.Dir = repository
	if err := cmp.Or(prepare(setUp), os.WriteFile(file, generatedAPI("1.100.0", operations+1), 0o644)); err != nil {
		return err
	}
	git := func(arguments ...string) subject {
		return process("git", append([]string{"-C", repository}, arguments...)...)
	}
	got, err := medians(rounds, process(umwelt(), "gate", file), process(umwelt(), "classify", old, file),
		git("show-ref", "--head", "--tags", "--dereference"), git("rev-parse", "--is-shallow-repository"), git("cat-file", "blob", "v1.99.0:openapi.yaml"))
	if err != nil {
		return err
	}
	ours := sample{time: got[0].time - got[2].time - got[3].time - got[4].time}
	printRatio(fmt.Sprintf("%d operations from 100 tags, less git's time, against classify", operations), ours.time.Seconds()/got[1].time.Seconds(), 1.25, ours, got[1])
	return nil
}

func generatedAPI(version string, operations int) []byte {
	text := fmt.Appendf(nil, "openapi: 3.0.3\ninfo: {title: Things, version: %s}\npaths:\n", version)
	for i := range operations {
		text = fmt.Appendf(text, `  /things%d:
    get:
      responses:
        '200':
          description: A thing
          content:
            application/json:
              schema: {type: object, properties: {name%[1]d: {type: string}}}
`, i)
	}
	return text
}
