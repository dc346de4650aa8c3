//go:build !unguarded

package main

import "testing"

// go test builds this package as a bare go build would, without the overlay.
func TestABuildWithoutTheOverlayKnowsThatItIsUnguarded(t *testing.T) {
	if isGuarded() {
		t.Error("this build would open an engine, and let its host's SIGCHLD handler run on a goroutine's stack")
	}
}
