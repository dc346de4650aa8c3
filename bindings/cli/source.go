package main

import (
	"os"
	"path/filepath"
	"strings"

	"umwelt/core/engine"
	"umwelt/core/source"
	"umwelt/core/version"
)

// sourceOf reads an argument as a path, as REV:PATH in git, or as a release
// such as Basic-2.0.2. A path that exists always wins.
func sourceOf(argument string) engine.Source {
	if exists(argument) || filepath.IsAbs(argument) {
		return engine.Source{Path: argument}
	}
	if revision, path, found := strings.Cut(argument, ":"); found && revision != "" {
		return engine.Source{Git: &engine.GitSource{Repo: gitBase(path), Rev: revision, Path: path}}
	}
	if _, err := version.ParseID(argument); err == nil && strings.Contains(argument, "-") {
		return engine.Source{Release: argument}
	}
	return engine.Source{Path: argument}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// gitBase follows git: the path in REV:PATH starts at the top of the
// repository, unless it begins with ./ or ../.
func gitBase(path string) string {
	if first, _, _ := strings.Cut(path, "/"); first == "." || first == ".." {
		return "."
	}
	here, _ := os.Getwd() // on failure git reports the cause
	top, _ := source.Repository(here)
	return top
}
