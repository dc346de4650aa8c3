package main

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/term"

	"umwelt/core/work"
)

// progress keeps a count on one line of standard error, if that is a terminal,
// and clears it at the end. It is nil anywhere else.
func progress(activity string) work.Progress {
	if !term.IsTerminal(int(os.Stderr.Fd())) || os.Getenv("TERM") == "dumb" {
		return nil
	}
	const clearLine, interval = "\r\x1b[K", 100 * time.Millisecond
	var shown time.Time
	return func(done, total int) {
		if time.Since(shown) >= interval {
			shown = time.Now()
			fmt.Fprintf(os.Stderr, "%s%s: %d of %d\r", clearLine, activity, done, total)
		}
		if done == total {
			fmt.Fprint(os.Stderr, clearLine)
		}
	}
}
