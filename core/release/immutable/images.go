package immutable

import (
	"cmp"
	"slices"
	"strings"

	"umwelt/core/change"
	"umwelt/core/release"
	"umwelt/core/version"
)

func (r *run) checkImage(s *survey) {
	if s.err != nil {
		r.fail(release.Undecided, nil, "could not check %s: %s", s.image.Name, change.AsError(s.err).Cause())
		return
	}
	r.checkRecorded(s)
	if !s.current {
		return
	}
	if r.stage == BeforePush {
		r.checkFree(s)
		return
	}
	for _, v := range r.pushed(s) {
		r.checkPushed(s, v)
	}
	for _, tag := range r.movingTags(s) {
		if s.isAstray(tag) {
			r.explainAstray(s, tag)
		}
	}
}

func (r *run) checkRecorded(s *survey) {
	for _, v := range r.recorded {
		tag := release.ExactTag(v)
		switch was, is := r.record.digest(v, s.image), s.digests[tag]; {
		case was == "" || was == is:
		case is == "":
			r.fail(ImageMissing, r.record[v].place.Location(), "%s:%s was released, and is no longer in the registry; push %s again", s.image.Name, tag, was)
		default:
			r.fail(Repushed, r.record[v].place.Location(), "%s:%s was released as %s and has been pushed again as %s; restore it, and release a new version", s.image.Name, tag, was, is)
		}
	}
}

// checkFree refuses a push that would, or might, change a released tag.
func (r *run) checkFree(s *survey) {
	tag, built := release.ExactTag(r.Version), r.Built[s.image.FullName()]
	released := cmp.Or(r.record.digest(r.Version, s.image), s.digests[tag])
	switch {
	case released == "" || released == built:
	case built == "":
		r.fail(Taken, nil, "%s:%s exists already, as %s; release a new version, or give the digest of the build to show that it is the same", s.image.Name, tag, released)
	default:
		r.fail(Taken, nil, "%s:%s exists already, as %s, and the build is %s; release a new version", s.image.Name, tag, released, built)
	}
}

func (r *run) checkPushed(s *survey, v version.Version) {
	tag, otherwise := release.ExactTag(v), ""
	if r.Version.IsZero() {
		otherwise = "; if that release had other images or platforms, record it alone and name them"
	}
	switch pushed, built := s.digests[tag], r.Built[s.image.FullName()]; {
	case pushed == "" && r.Version.IsZero() && s.startsAfter(v):
		r.findings = append(r.findings, change.Warnf(ImageMissing, nil, "%s has only later versions than %s, which is taken for a release without that image", s.image.Name, tag))
	case pushed == "" && r.record.digest(v, s.image) == "":
		r.fail(ImageMissing, nil, "%s:%s is not in the registry; push it%s", s.image.Name, tag, otherwise)
	case pushed != "" && built != "" && pushed != built:
		r.fail(Taken, nil, "%s:%s is %s in the registry, but the build is %s; release a new version", s.image.Name, tag, pushed, built)
	}
	if len(s.lacking[v]) > 0 {
		r.fail(PlatformMissing, nil, "%s:%s has no image for %s%s", s.image.Name, tag, strings.Join(s.lacking[v], " or "), otherwise)
	}
}

// startsAfter reports whether the image joined the product after a version.
func (s *survey) startsAfter(v version.Version) bool {
	return len(s.versions) > 0 && !slices.ContainsFunc(s.versions, func(other version.Version) bool { return other.Less(v) })
}

func (r *run) explainAstray(s *survey, tag string) {
	remedy := "remove it, because it covers no release"
	if rightful, exists := s.rightful[tag]; exists {
		remedy = "point it at " + release.ExactTag(rightful)
	}
	code, state := MovingTagWrong, "points at "+s.digests[tag]
	if s.digests[tag] == "" {
		r.fail(code, nil, "%s:%s does not exist; %s", s.image.Name, tag, remedy)
		return
	}
	for _, v := range slices.Backward(s.versions) {
		if s.digests[release.ExactTag(v)] != s.digests[tag] {
			continue
		}
		if state = "points at " + release.ExactTag(v); v.Prerelease() != "" {
			code, state = OnPrerelease, "points at the pre-release "+release.ExactTag(v)
		}
		break
	}
	r.fail(code, nil, "%s:%s %s; %s", s.image.Name, tag, state, remedy)
}
