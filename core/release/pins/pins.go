// Package pins checks that Compose files name images that cannot change.
package pins

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/release"
	"umwelt/core/release/compose"
	"umwelt/core/report"
)

// The findings about pins.
var (
	Floating  = change.FindingCode("IMAGE_NOT_PINNED", "A service's image has no tag, or one that can move.")
	Malformed = change.FindingCode("IMAGE_MALFORMED", "A service's image is no image reference once its variables are filled in.")
	Mixed     = change.FindingCode("IMAGE_VERSIONS_DIFFER", "The product's images are pinned to more than one version.")
	Unmatched = change.FindingCode("NO_IMAGE_CHECKED", "No service has an image, or none has one of the product's.")
	Unread    = change.FindingCode("PINS_NOTE", "A service or an override file is outside the check, or no service runs a named image.")
)

// Result is the verdict on the pins of some Compose projects.
type Result struct {
	release.Outcome
	// Images lists the images that were checked.
	Images []Image `json:"images"`
}

// Image is the image of one service.
type Image struct {
	// Service is the service's name.
	Service string `json:"service"`
	// Reference has its variables filled in, unless one of them may hold a secret.
	Reference string `json:"reference"`
	// Pinned is true for a digest or an exact version.
	Pinned bool `json:"pinned"`
	// Location is where the image is named.
	Location *change.Location `json:"location"`

	parsed release.Image
}

// Report words the result.
func (r Result) Report() report.Report {
	return r.Outcome.Report(report.Count(len(r.Images), "image") + " checked for exact pins")
}

// Check looks at every image or, if the product's are named, only at those.
func Check(ctx context.Context, projects []compose.Project, product []string) (Result, error) {
	c := checker{product: product, matched: map[string]bool{}}
	for _, project := range projects {
		services, err := project.Services(ctx)
		if err != nil {
			return Result{}, err
		}
		first, known := len(c.images), len(c.findings)
		for _, service := range services {
			c.service(service)
		}
		top := release.TopOf(project.Files[0].Name())
		if len(c.images) == first && change.Passed(c.findings[known:]) {
			c.add(change.Failf(Unmatched, top, "no service has %s, so there is nothing to check", c.wanted()))
		}
		c.oneVersion(c.images[first:])
		if name := project.UnusedOverride(ctx); name != "" {
			c.add(change.Warnf(Unread, top, "%s was not read, as with `docker compose -f`; name it too, or name the folder", name))
		}
	}
	for _, name := range product {
		if !c.matched[name] && len(c.images) > 0 {
			c.add(change.Warnf(Unread, nil, "no service runs %s, which is named as an image of the product", document.Excerpt(name)))
		}
	}
	return Result{release.Conclude(c.findings), c.images}, nil
}

type checker struct {
	product []string
	// matched holds the product's names that some service has.
	matched  map[string]bool
	images   []Image
	findings []change.Finding
}

func (c *checker) add(finding change.Finding) { c.findings = append(c.findings, finding) }

func (c *checker) wanted() string {
	if len(c.product) == 0 {
		return "an image"
	}
	return "one of the images " + release.Some(c.product)
}

func (c *checker) service(s compose.Service) {
	at := s.Image.Location()
	parsed, valid := release.ParseImage(s.Reference.Text)
	switch {
	case !s.Image.Exists():
		if len(c.product) == 0 {
			c.add(change.Warnf(Unread, s.Place.Location(), "the service %s names no image, so nothing pins it", s.Name))
		}
	case c.isForeign(s):
		if !valid || !isPinned(parsed) {
			c.add(change.Warnf(Unread, at, "the image of %s is not pinned, and is left out because it is not named as the product's", s.Name))
		}
	case s.Err != nil:
		c.add(change.Failf(release.Undecided, at, "could not check the image of %s: %s", s.Name, change.AsError(s.Err).Cause()))
	case !valid && s.Reference.Unset != "":
		c.add(change.Failf(Floating, at, "the image of %s is not pinned, because %s is not set; set it in .env or the environment", s.Name, s.Reference.Unset))
	case !valid:
		c.add(change.Failf(Malformed, at, "the image of %s is not of the form NAME:TAG or NAME@DIGEST", s.Name))
	default:
		image := Image{s.Name, s.Reference.Text, isPinned(parsed), at, parsed}
		if s.Reference.Secret {
			image.Reference = "(hidden)"
		}
		if c.images = append(c.images, image); !image.Pinned {
			c.add(change.Failf(Floating, at, "%s runs %s, %s; pin an exact version such as v1.4.2, or a digest", s.Name, image.Reference, whyLoose(parsed)))
		}
	}
}

// isForeign reports whether an image is surely not the product's, whatever its tag is. It notes the names that fit.
func (c *checker) isForeign(s compose.Service) bool {
	text := strings.TrimSuffix(s.Reference.Text, ":")
	if s.Err != nil {
		text, _, _ = strings.Cut(s.Image.Text(), ":$")
	}
	image, valid := release.ParseImage(text)
	foreign := len(c.product) > 0 && valid
	for _, name := range c.product {
		if valid && image.Matches(name) {
			c.matched[name], foreign = true, false
		}
	}
	return foreign
}

func isPinned(image release.Image) bool { return image.Digest != "" || isExact(image) }

func whyLoose(image release.Image) string {
	if image.Tag == "" {
		return "which has no tag and so follows latest"
	}
	return "whose tag can move"
}

// isExact reports whether a tag starts with a whole version, as 7.2.4-alpine does.
func isExact(image release.Image) bool {
	numbers, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimPrefix(image.Tag, "v"), "_", "-"), "-")
	parts := strings.Split(numbers, ".")
	for _, part := range parts {
		if _, err := strconv.ParseUint(part, 10, 64); err != nil {
			return false
		}
	}
	// Since release 10, PostgreSQL's versions have only two numbers.
	return len(parts) >= 3 || len(parts) == 2 && len(parts[0]) > 1 && strings.HasSuffix(image.Repository, "library/postgres")
}

// oneVersion checks that the product's images agree. If they are not named,
// they are those of the owner with the most services.
func (c *checker) oneVersion(images []Image) {
	var owners []string
	groups, most := map[string][]Image{}, 0
	for _, image := range images {
		owner := image.parsed.Owner()
		if len(c.product) > 0 {
			owner = "the product"
		}
		if owner == "" {
			continue
		}
		if groups[owner] == nil {
			owners = append(owners, owner)
		}
		groups[owner] = append(groups[owner], image)
		most = max(most, len(groups[owner]))
	}
	for _, owner := range owners {
		if len(groups[owner]) == most {
			c.compare(slices.DeleteFunc(groups[owner], func(i Image) bool { return !isExact(i.parsed) }))
		}
	}
}

// compare blames the images that differ from the most common version.
func (c *checker) compare(images []Image) {
	if len(images) == 0 {
		return
	}
	versionOf := func(i Image) string { return strings.TrimPrefix(i.parsed.Tag, "v") }
	votes := map[string]int{}
	for _, image := range images {
		votes[versionOf(image)]++
	}
	usual := slices.MaxFunc(images, func(a, b Image) int { return cmp.Compare(votes[versionOf(a)], votes[versionOf(b)]) })
	for _, image := range images {
		if versionOf(image) == versionOf(usual) {
			continue
		}
		finding := change.Failf(Mixed, image.Location, "%s runs %s, but the product's images must all have one version", image.Service, image.Reference)
		if len(c.product) == 0 {
			finding.Message += "; if these are not the product's, name its images"
		}
		finding.Causes = []change.Cause{{Message: fmt.Sprintf("%s runs %s", usual.Service, usual.Reference), Location: usual.Location}}
		c.add(finding)
	}
}
