package main

import (
	"fmt"
	"os"
	"path"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"umwelt/core/engine"
	"umwelt/core/report"
)

func releaseTags(a *app) *cobra.Command {
	var request engine.ReleaseTagsRequest
	var buildx bool
	command := &cobra.Command{
		Use:   "tags VERSION",
		Short: "Print the image tags that a version gets",
		Long: `Print the image tags that a version gets, one a line: vX.Y.Z, and vX and latest
if it is the highest release that they cover. A pre-release gets only its own.

With --output github the lines are step outputs: version, prerelease, tags, and
tags-NAME for each image.`,
		Example: `  umwelt release tags v1.4.3 --existing 1.4.2,2.0.0
  umwelt release tags "$GITHUB_REF_NAME" --output github >> "$GITHUB_OUTPUT"
  docker buildx build --push $(umwelt release tags v1.4.3 --image acme/api --buildx) .`,
		Args: needs(1, 1),
		RunE: func(_ *cobra.Command, arguments []string) error {
			request.Version = arguments[0]
			if a.output != "text" && a.output != "github" {
				return run(a, (*engine.Engine).ReleaseTags, request, func(result engine.ReleaseTagsResult) (report.Report, bool) {
					return report.Report{Sections: []report.Section{tagsSection(result), report.Findings("", result.Findings)}}, true
				})
			}
			return a.printTags(request, buildx)
		},
	}
	command.Flags().Func("existing", "the released `versions`, separated by commas or blanks (default: the git tags)", func(list string) error {
		versions := strings.FieldsFunc(list, func(c rune) bool { return c == ',' || unicode.IsSpace(c) })
		request.Existing = append(append([]string{}, request.Existing...), versions...)
		return nil
	})
	command.Flags().BoolVar(&buildx, "buildx", false, "print the tags of one image as options for docker buildx")
	addImages(command, &request.Images)
	addTagPrefix(command, &request.Product)
	return command
}

// printTags keeps standard output for what other programs read, failures included.
func (a *app) printTags(request engine.ReleaseTagsRequest, buildx bool) error {
	asOutputs := a.output == "github"
	a.output = "text"
	result, err := call(a, (*engine.Engine).ReleaseTags, request)
	if err != nil {
		return err
	}
	for _, finding := range result.Findings {
		fmt.Fprintln(os.Stderr, "umwelt: warning:", finding.Message)
	}
	lines := references(result)
	switch {
	case buildx && len(result.Images) != 1:
		return fmt.Errorf("--buildx is for one image, not %d; name it with --image", len(result.Images))
	case buildx:
		lines = []string{"--tag " + strings.Join(lines, " --tag ")}
	case asOutputs:
		lines = stepOutputs(result)
	case result.Prerelease:
		fmt.Fprintln(os.Stderr, "umwelt: this is a pre-release: mark its GitHub Release as one")
	}
	return write([]byte(strings.Join(lines, "\n") + "\n"))
}

// references lists the tags of every image, or the bare tags if no image is named.
func references(result engine.ReleaseTagsResult) (all []string) {
	for _, image := range result.Images {
		all = append(all, image.Tags...)
	}
	if all == nil {
		return result.Tags
	}
	return all
}

// stepOutputs names an image by its last part or, where two share that, by all its parts.
func stepOutputs(result engine.ReleaseTagsResult) []string {
	lines := []string{"version=" + result.Version.String(), fmt.Sprint("prerelease=", result.Prerelease), "tags=" + strings.Join(references(result), ",")}
	sharers := map[string]int{}
	for _, image := range result.Images {
		sharers[path.Base(image.Name)]++
	}
	for _, image := range result.Images {
		name := path.Base(image.Name)
		if sharers[name] > 1 {
			name = image.Name
		}
		lines = append(lines, "tags-"+strings.NewReplacer("/", "-", ":", "-", ".", "-").Replace(name)+"="+strings.Join(image.Tags, ","))
	}
	return lines
}

func tagsSection(result engine.ReleaseTagsResult) report.Section {
	kind := "a release"
	if result.Prerelease {
		kind = "a pre-release"
	}
	return report.Section{Title: "Tags", Rows: [][]string{{"Image tags", strings.Join(result.Tags, ", ")}, {"GitHub Release", kind}}}
}
