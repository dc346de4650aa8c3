package release

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"umwelt/tests/testenv"
)

func TestAReleaseOfSixImages(t *testing.T) {
	t.Parallel()
	r := startRegistry(t, false)
	p := released(t, settingsFor(r.host), "v1.0.0")
	equal(t, "stage", p.expect(0, "", "immutable", "v1.0.0").Stage, "before-push")
	p.expect(1, strings.Repeat("IMAGE_MISSING ", 6), "immutable", "v1.0.0", "--after-push")

	first := r.pushAll("v1.0.0", "v1", "latest")
	equal(t, "stage", p.expect(0, "", "immutable", "v1.0.0").Stage, "after-push")
	p.expect(0, "", "immutable", "v1.0.0", "--record")
	p.commit(nil)
	p.expect(0, "", "immutable")
	p.expect(0, "", "check", "v1.0.0")

	step := func(name string, body func(p *product)) {
		t.Run(name, func(t *testing.T) { body(&product{t, p.folder, p.env}) })
	}
	step("a second push is refused unless it is the same", func(p *product) {
		p.expect(1, strings.Repeat("VERSION_EXISTS ", 6), "immutable", "v1.0.0", "--before-push")
		one := []string{"immutable", "v1.0.0", "--before-push", "--image", r.name("api"), "--digest"}
		p.expect(0, "", append(one, r.name("api")+"="+first["api"].digest())...)
		p.expect(1, "VERSION_EXISTS", append(one, r.name("api")+"="+manifest{}.digest())...)
	})
	step("a re-pushed tag", func(p *product) {
		record := testenv.Read(t, p.folder, "umwelt-releases.json")
		r.push("web", "rebuilt", bothPlatforms, "v1.0.0", "v1", "latest")
		p.says(p.expect(1, "IMAGE_REPUSHED", "immutable"), "acme/web:v1.0.0")
		p.expect(1, "IMAGE_REPUSHED", "check", "v1.0.0")
		p.expect(1, "IMAGE_REPUSHED", "immutable", "v1.0.0", "--record")
		equal(p.T, "the record", testenv.Read(t, p.folder, "umwelt-releases.json"), record)
		r.tag("web", first["web"], "v1.0.0", "v1", "latest")
	})
	step("a release candidate on latest", func(p *product) {
		p.commit(nil, "v1.1.0-rc1")
		candidates := r.pushAll("v1.1.0-rc1")
		p.expect(0, "", "immutable", "v1.1.0-rc1", "--after-push")
		r.tag("worker", candidates["worker"], "latest")
		p.says(p.expect(1, "MOVING_TAG_ON_PRERELEASE", "immutable", "v1.1.0-rc1"), "worker:latest points at the pre-release v1.1.0-rc1")
		p.expect(1, "MOVING_TAG_ON_PRERELEASE", "immutable")
		r.tag("worker", first["worker"], "latest")
	})
	step("a missing image, a missing platform and a tag left behind", func(p *product) {
		p.commit(nil, "v1.1.0")
		all := []string{"v1.1.0", "v1", "latest"}
		for _, image := range sixImages[:5] {
			r.push(image, "v1.1.0", bothPlatforms, all...)
		}
		p.says(p.expect(1, "IMAGE_MISSING", "check", "v1.1.0"), "guacd:v1.1.0")
		p.expect(1, "IMAGE_MISSING", "immutable", "--record")
		r.push("guacd", "v1.1.0", bothPlatforms[:1], all...)
		p.says(p.expect(1, "PLATFORM_MISSING", "check", "v1.1.0"), "linux/arm64")
		p.expect(1, "PLATFORM_MISSING", "immutable", "--record")
		p.expect(0, "", "immutable", "v1.1.0", "--platform", "linux/amd64")
		r.tag("guacd", r.pushSingle("guacd", "v1.1.0", "linux/arm64"), all...)
		p.says(p.expect(1, "PLATFORM_MISSING", "immutable", "v1.1.0"), "linux/amd64")
		r.push("guacd", "v1.1.0", bothPlatforms, all...)
		r.send(http.MethodDelete, "guacd/manifests/"+r.pushSingle("guacd", "v1.1.0", "linux/arm64").digest(), "", nil)
		p.says(p.expect(1, "PLATFORM_MISSING", "immutable", "v1.1.0"), "linux/arm64")
		r.push("guacd", "v1.1.0", bothPlatforms, all...)
		r.tag("api", first["api"], "v1")
		p.says(p.expect(1, "MOVING_TAG_WRONG", "immutable", "v1.1.0"), "api:v1 points at v1.0.0; point it at v1.1.0")
		r.push("api", "v1.1.0", bothPlatforms, all...)
		equal(p.T, "recorded", strings.Join(p.expect(0, "", "immutable", "--record").Recorded, " "), "1.1.0-rc1 1.1.0")
	})
	step("a maintenance release moves only its major", func(p *product) {
		p.commit(nil, "v2.0.0")
		r.pushAll("v2.0.0", "latest")
		p.says(p.expect(1, strings.Repeat("MOVING_TAG_WRONG ", 6), "immutable", "v2.0.0"), "v2 does not exist")
		r.pushAll("v2.0.0", "v2")
		p.git("checkout", "-q", "-b", "v1.x", "HEAD~1")
		p.commit(nil, "v1.1.1")
		fixed := r.pushAll("v1.1.1", "v1")
		p.expect(0, "", "check", "v1.1.1")
		r.tag("api", fixed["api"], "latest")
		p.says(p.expect(1, "MOVING_TAG_WRONG", "check", "v1.1.1"), "point it at v2.0.0")
		r.push("api", "v2.0.0", bothPlatforms, "latest")
	})
	step("a released image that is gone, from the record alone", func(p *product) {
		p.remove("umwelt.yaml")
		r.send(http.MethodDelete, "migrate/manifests/"+first["migrate"].digest(), "", nil)
		p.says(p.expect(1, "IMAGE_MISSING", "immutable"), "migrate:v1.0.0 was released")
	})
}

func TestRecordingAnImageThatJoinedLater(t *testing.T) {
	t.Parallel()
	r := startRegistry(t, false)
	p := released(t, settingsFor(r.host), "v0.9.0")
	p.commit(nil, "v1.0.0")
	r.pushAll("v1.0.0", "v1", "latest")
	p.says(p.expect(0, "", "immutable", "--record"), "has only later versions than v0.9.0")
}

func TestARegistryWithALogin(t *testing.T) {
	t.Parallel()
	r := startRegistry(t, true)
	r.pushAll("v1.0.0", "v1", "latest")
	p := released(t, settingsFor(r.host), "v1.0.0")
	unchecked := strings.Repeat("COULD_NOT_CHECK ", 6)
	for _, stage := range []string{"--before-push", "--after-push", "--record"} {
		p.says(p.expect(2, unchecked, "immutable", "v1.0.0", stage), "docker login")
	}
	p.logIn(r.host, "not-the-password")
	p.says(p.expect(2, unchecked, "check", "v1.0.0"), "refused the login")
	p.hides("not-the-password", "check", "v1.0.0")
	p.logIn(freeAddress(t), password)
	p.expect(2, unchecked, "immutable", "v1.0.0")
	p.dockerConfig(`{"auths": {"` + r.host + `": {"auth": "aHVudGVyMg=="}}}`)
	p.hides("hunter2", "immutable", "v1.0.0")
	if _, err := os.Stat(filepath.Join(p.folder, "umwelt-releases.json")); err == nil {
		t.Error("a release that could not be checked was recorded")
	}

	p.logIn(r.host, password)
	p.expect(0, "", "immutable", "v1.0.0", "--record")

	helpers := testenv.Folder(t, files{"docker-credential-test": "#!/bin/sh\necho '{\"Username\": \"" + user + "\", \"Secret\": \"" + password + "\"}'\n"})
	if err := os.Chmod(filepath.Join(helpers, "docker-credential-test"), 0o755); err != nil {
		t.Fatal(err)
	}
	p.dockerConfig(`{"credHelpers": {"` + r.host + `": "test"}}`)
	p.expect(2, unchecked, "immutable")
	p.env = append(p.env, "PATH="+helpers+string(os.PathListSeparator)+os.Getenv("PATH"))
	p.expect(0, "", "immutable")
}
