package release

import (
	"path"
	"strings"

	"oras.land/oras-go/v2/registry"

	"umwelt/core/change"
	"umwelt/core/document"
)

const dockerHub = "docker.io"

// Image is a reference to a container image, with Docker's defaults filled in.
type Image struct {
	// Name is the registry and the repository as they were written.
	Name                 string
	Registry, Repository string
	Tag, Digest          string
}

// ParseImage reads [REGISTRY/]REPOSITORY[:TAG][@DIGEST], and reports whether the text is that.
func ParseImage(text string) (Image, bool) {
	name, digest, hasDigest := strings.Cut(text, "@")
	tag := ""
	if colon := strings.LastIndexByte(name, ':'); colon > strings.LastIndexByte(name, '/') {
		if name, tag = name[:colon], name[colon+1:]; (registry.Reference{Reference: tag}).ValidateReferenceAsTag() != nil {
			return Image{}, false
		}
	}
	image := qualify(name)
	image.Tag, image.Digest = tag, digest
	ref := registry.Reference{Registry: image.Registry, Repository: image.Repository, Reference: digest}
	return image, ref.Validate() == nil && (!hasDigest || ref.ValidateReferenceAsDigest() == nil)
}

// ParseImageNames reads the names of a product's images, each once.
func ParseImageNames(names []string) (images []Image, _ error) {
	seen := map[string]bool{}
	for _, name := range names {
		image, valid := ParseImage(name)
		if !valid || image.Name != name {
			shown := name[strings.LastIndexByte(name, '@')+1:] // without a login in front of the host
			return nil, change.Errorf(change.InvalidRequest, nil, "%q is not the name of an image, such as acme/api: in lower case, with no scheme, tag or digest", document.Excerpt(shown))
		}
		if !seen[image.FullName()] {
			seen[image.FullName()], images = true, append(images, image)
		}
	}
	return images, nil
}

func qualify(name string) Image {
	image := Image{Name: name, Registry: dockerHub, Repository: name}
	if host, rest, found := strings.Cut(name, "/"); found && (strings.ContainsAny(host, ".:") || host == "localhost") {
		image.Registry, image.Repository = strings.ToLower(host), rest
	}
	if image.Registry == "index."+dockerHub || image.Registry == "registry-1."+dockerHub {
		image.Registry = dockerHub
	}
	if image.Registry == dockerHub && !strings.Contains(image.Repository, "/") {
		image.Repository = "library/" + image.Repository
	}
	return image
}

// FullName is the same for every way to spell an image's name.
func (i Image) FullName() string { return i.Registry + "/" + i.Repository }

// Owner is the registry and the namespace or, for a name without one, its first
// word, as in shop-api. Docker's official images have none.
func (i Image) Owner() string {
	if owner := path.Dir(i.FullName()); owner != dockerHub+"/library" {
		return owner
	}
	word, _, found := strings.Cut(strings.ReplaceAll(path.Base(i.Repository), "_", "-"), "-")
	if !found || word == "eclipse" { // several unrelated official images start with it
		return ""
	}
	return word
}

// Matches reports whether the image has a name, in which * stands for any text but a slash.
func (i Image) Matches(pattern string) bool {
	full := qualify(pattern).FullName()
	matched, _ := path.Match(full, i.FullName()) // a malformed pattern matches nothing
	return matched || full == i.FullName()
}
