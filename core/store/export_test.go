package store

import "slices"

// OpenWith opens a store as a later release would, whose next storage version runs the statements.
func OpenWith(location string, statements ...string) (*Store, error) {
	return open(location, append(slices.Clone(released), statements))
}

// OpenAtFirstVersion opens a store as the first release does.
func OpenAtFirstVersion(location string) (*Store, error) { return open(location, released[:1]) }
