//go:build !unguarded

package main

/*
#cgo LDFLAGS: -Wl,--wrap=sigaction -Wl,--wrap=pthread_create
#include <signal.h>

static int blocks_sigchld(void) {
  sigset_t mask;
  return pthread_sigmask(SIG_BLOCK, NULL, &mask) == 0 && sigismember(&mask, SIGCHLD);
}
*/
import "C"

// isGuarded looks for the effect of the overlay, which a bare `go build` lacks.
func isGuarded() bool { return C.blocks_sigchld() != 0 }
