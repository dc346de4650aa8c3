package main

import (
	"cmp"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"umwelt/core/catalog"
)

// readEnvironment completes the options, because the engine reads no variable itself.
func (a *app) readEnvironment() (err error) {
	if a.options.Access.Refresh && a.options.Access.Offline {
		return errors.New("--refresh and --offline exclude each other")
	}
	if a.options.Catalogs == nil {
		a.options.Catalogs = commaSeparated(os.Getenv("UMWELT_CATALOGS"))
	}
	if folder, err := os.UserCacheDir(); err == nil {
		a.options.Access.Cache = filepath.Join(folder, "umwelt")
	}
	a.options.Access.Cache = cmp.Or(os.Getenv("UMWELT_CACHE"), a.options.Access.Cache)
	if a.options.Access.Tokens == nil {
		a.options.Access.Tokens, err = readTokens(os.Getenv("UMWELT_CATALOG_TOKEN"), a.options.Catalogs)
	}
	return err
}

func commaSeparated(list string) (items []string) {
	for item := range strings.SplitSeq(list, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// readTokens reads "URL=TOKEN,URL=TOKEN", or a bare token for the one server among
// the named catalogs. A bare token never goes to a catalog from umwelt.yaml,
// which any pull request can edit.
func readTokens(text string, named []string) (map[string]string, error) {
	tokens := map[string]string{}
	for _, entry := range commaSeparated(text) {
		if location, token, paired := strings.Cut(entry, "="); paired && catalog.IsURL(location) {
			tokens[location] = token
			continue
		}
		origins := map[string]bool{}
		for _, location := range named {
			if address, err := url.Parse(location); err == nil && catalog.IsURL(location) {
				origins[catalog.Origin(address)] = true
				tokens[catalog.Origin(address)] = entry
			}
		}
		if len(origins) > 1 {
			return nil, errors.New("the catalogs are on several servers, so UMWELT_CATALOG_TOKEN must say which one it is for: URL=TOKEN")
		}
	}
	return tokens, nil
}
