//go:build !linux || unguarded

package main

// isGuarded has nothing to check: only Linux has a signal guard. The tag
// "unguarded" lets a test show that Linux needs it.
func isGuarded() bool { return true }
