package immutable

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"umwelt/core/release"
	"umwelt/core/release/registry"
	"umwelt/core/version"
	"umwelt/core/work"
)

// survey is what the registry says about one image.
type survey struct {
	image release.Image
	// current is unset for an image that only earlier releases had.
	current    bool
	repository *registry.Repository
	// versions are those that have an exact tag, and rightful the ones that the moving tags belong on.
	versions []version.Version
	rightful map[string]version.Version
	// lacking lists the platforms that each pushed version lacks.
	lacking map[version.Version][]string

	mutex sync.Mutex
	// digests has "" for a tag that is not there.
	digests map[string]string
	// err is the first failure, after which the image is left alone.
	err error
}

// readRegistry asks in rounds, each of which needs the answers of the one before.
func (r *run) readRegistry(ctx context.Context) error {
	if err := r.startSurveys(); err != nil {
		return err
	}
	client := registry.NewClient(r.Access)
	defer client.Close()
	if err := r.eachSurvey(func(s *survey) { s.open(ctx, client) }); err != nil {
		return err
	}
	if err := r.resolve(ctx, r.tagsToCompare); err != nil {
		return err
	}
	r.stage = r.findStage()
	if r.stage == BeforePush {
		return ctx.Err()
	}
	err := r.eachSurvey(func(s *survey) {
		s.lacking = map[version.Version][]string{}
		for _, v := range r.pushed(s) {
			if digest := s.digests[release.ExactTag(v)]; digest != "" && s.err == nil {
				s.lacking[v], s.err = s.repository.Lacks(ctx, digest, r.Platforms)
			}
		}
	})
	return cmp.Or(err, r.resolve(ctx, r.movingTagsToCompare), r.resolve(ctx, r.suspects), ctx.Err())
}

// pushed lists the versions of an image that must be whole: the one under way, or those that are about to be recorded.
func (r *run) pushed(s *survey) []version.Version {
	switch {
	case !s.current:
		return nil
	case r.stage == AfterPush:
		return []version.Version{r.Version}
	}
	return slices.DeleteFunc(r.toRecord(), func(v version.Version) bool {
		return r.record[v] != nil && (r.record.digest(v, s.image) != "" || s.digests[release.ExactTag(v)] == "")
	})
}

func (r *run) startSurveys() error {
	recorded, err := release.ParseImageNames(r.record.imageNames())
	for i, image := range slices.Concat(r.Images, recorded) {
		if slices.ContainsFunc(r.surveys, func(s *survey) bool { return s.image.FullName() == image.FullName() }) {
			continue
		}
		r.surveys = append(r.surveys, &survey{image: image, current: i < len(r.Images) || len(r.Images) == 0 && r.inLastRecord(image), digests: map[string]string{}})
	}
	return err
}

// inLastRecord tells the product's images where none are named.
func (r *run) inLastRecord(image release.Image) bool {
	return r.record.digest(r.recorded[len(r.recorded)-1], image) != ""
}

func (r *run) eachSurvey(ask func(*survey)) error {
	return work.Each(len(r.surveys), registry.Parallel, func(i int) error {
		if r.surveys[i].err == nil {
			ask(r.surveys[i])
		}
		return nil
	})
}

func (s *survey) open(ctx context.Context, client *registry.Client) {
	if s.repository, s.err = client.Open(ctx, s.image); s.err != nil {
		return
	}
	for _, tag := range s.repository.Tags {
		if v, err := release.ParseExact(tag); err == nil && tag == release.ExactTag(v) {
			s.versions = append(s.versions, v)
		}
	}
}

// resolve looks up the digests of each image's tags, all in one bounded pool.
func (r *run) resolve(ctx context.Context, tagsOf func(*survey) []string) error {
	type question struct {
		*survey
		tag string
	}
	var questions []question
	for _, s := range r.surveys {
		if s.err != nil {
			continue
		}
		for _, tag := range tagsOf(s) {
			if _, asked := s.digests[tag]; !asked {
				questions, s.digests[tag] = append(questions, question{s, tag}), ""
			}
		}
	}
	return work.Each(len(questions), registry.Parallel, func(i int) error {
		questions[i].ask(ctx, questions[i].tag)
		return nil
	})
}

func (s *survey) ask(ctx context.Context, tag string) {
	s.mutex.Lock()
	failed := s.err != nil
	s.mutex.Unlock()
	if failed {
		return
	}
	digest, err := s.repository.Digest(ctx, tag)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.digests[tag], s.err = digest, cmp.Or(s.err, err)
}

// tagsToCompare lists the exact tags that are recorded, under way, or about to be recorded.
func (r *run) tagsToCompare(s *survey) (tags []string) {
	for _, v := range r.recorded {
		if r.record.digest(v, s.image) != "" {
			tags = append(tags, release.ExactTag(v))
		}
	}
	if !s.current {
		return tags
	}
	for _, v := range r.toRecord() {
		if _, listed := slices.BinarySearch(s.repository.Tags, release.ExactTag(v)); listed {
			tags = append(tags, release.ExactTag(v))
		}
	}
	if !r.Version.IsZero() {
		tags = append(tags, release.ExactTag(r.Version))
	}
	return tags
}

// movingTagsToCompare lists the moving tags, and the releases that they belong on.
func (r *run) movingTagsToCompare(s *survey) (tags []string) {
	if !r.Version.IsZero() && s.digests[release.ExactTag(r.Version)] != "" {
		s.versions = append(s.versions, r.Version) // a registry's list may lag behind a push
	}
	s.rightful = release.MovingTags(s.versions)
	for _, tag := range r.movingTags(s) {
		if tags = append(tags, tag); !s.rightful[tag].IsZero() {
			tags = append(tags, release.ExactTag(s.rightful[tag]))
		}
	}
	return tags
}

// movingTags lists those that exist, and those that the version under way must have left in place.
func (r *run) movingTags(s *survey) (tags []string) {
	if !s.current {
		return nil
	}
	for _, tag := range s.repository.Tags {
		if v, err := version.Parse(tag); tag == release.Latest || err == nil && tag == release.MajorTag(v) {
			tags = append(tags, tag)
		}
	}
	if r.stage == AfterPush {
		tags = append(tags, release.MajorTag(r.Version), release.Latest)
	}
	slices.Sort(tags)
	return slices.Compact(tags)
}

// suspects lists the newest exact tags, if a moving tag is astray, to tell where it points.
func (r *run) suspects(s *survey) (tags []string) {
	const mostSuspects = 200
	if !slices.ContainsFunc(r.movingTags(s), func(tag string) bool { return s.digests[tag] != "" && s.isAstray(tag) }) {
		return nil
	}
	slices.SortFunc(s.versions, version.Version.Compare)
	for _, v := range s.versions[max(len(s.versions)-mostSuspects, 0):] {
		tags = append(tags, release.ExactTag(v))
	}
	return tags
}

func (s *survey) isAstray(tag string) bool {
	rightful, exists := s.rightful[tag]
	if !exists {
		return s.digests[tag] != ""
	}
	return s.digests[tag] != s.digests[release.ExactTag(rightful)]
}
