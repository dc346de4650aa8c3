package store

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"umwelt/core/change"
)

func backendAt(location string, known int) (backend, error) {
	switch {
	case strings.TrimSpace(location) == "":
		return nil, change.Errorf(NoStore, nil, "no store was given: name a .umw file or a postgres:// URL in store, or with --store or UMWELT_STORE on the command line")
	case IsURL(location):
		return newPostgres(strings.TrimSpace(location))
	case MayHoldPassword(location):
		return nil, change.Errorf(change.InvalidRequest, nil, "the store looks like a connection string; the only one understood is %s", urlForm)
	}
	return newFile(location, known)
}

const urlForm = "postgres://user:password@host:port/database?name=value"

// IsURL reports whether a location is a PostgreSQL URL.
func IsURL(location string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(strings.TrimSpace(location)), "://")
	return found && (scheme == "postgres" || scheme == "postgresql")
}

// MayHoldPassword reports whether text looks like a connection string of any
// kind. Such text is never taken for a path, and never repeated in a message.
func MayHoldPassword(text string) bool {
	text = strings.ReplaceAll(strings.ToLower(text[len(filepath.VolumeName(text)):]), " ", "")
	_, afterColon, _ := strings.Cut(text, ":")
	return strings.Contains(afterColon, "@") || slices.ContainsFunc([]string{"://", "postgres:", "postgresql:", "password=", "pwd=", "host="},
		func(mark string) bool { return strings.Contains(text, mark) })
}

// parseURL returns the settings in a PostgreSQL URL. It refuses any URL in which
// part of a password could be taken for something else, and its errors quote nothing.
func parseURL(location string) (map[string]string, error) {
	malformed := change.Errorf(change.InvalidRequest, nil,
		"the store's URL is malformed; its form is %s, with any of @ : / ? # & %% and space in a name or password percent-encoded", urlForm)
	address, err := url.Parse(location)
	if err != nil || strings.Contains(location, "#") || strings.Contains(address.EscapedPath()+address.RawQuery, "@") {
		return nil, malformed
	}
	settings := map[string]string{"user": address.User.Username(), "dbname": strings.TrimPrefix(address.Path, "/")}
	settings["password"], _ = address.User.Password()
	var hosts, ports []string
	for server := range strings.SplitSeq(address.Host, ",") {
		one := url.URL{Host: server}
		hosts, ports = append(hosts, one.Hostname()), append(ports, one.Port())
	}
	settings["host"], settings["port"] = strings.Join(hosts, ","), strings.Join(ports, ",")
	if strings.Contains(settings["dbname"], "=") || strings.Contains(settings["user"], ":") {
		return nil, malformed
	}
	for pair := range strings.FieldsFuncSeq(address.RawQuery, func(c rune) bool { return c == '&' }) {
		name, value, paired := strings.Cut(pair, "=")
		value, err := url.PathUnescape(value) // a plus stays a plus, as for psql
		if !paired || err != nil || strings.Contains(strings.ToLower(value), "password=") {
			return nil, malformed
		}
		if _, known := defaultSettings[name]; !known && !slices.Contains(sessionSettings, name) {
			return nil, change.Errorf(change.InvalidRequest, nil, "the store's URL has an unknown parameter; the known ones are %s", strings.Join(settingNames(), ", "))
		}
		settings[name] = value
	}
	return settings, nil
}

// WithDefaults adds to a PostgreSQL URL the settings that it lacks, such as a
// password from the environment. Any other location comes back as it is.
func WithDefaults(location string, defaults map[string]string) string {
	if !IsURL(location) {
		return location
	}
	location = strings.TrimSpace(location)
	given, err := parseURL(location)
	if err != nil {
		return location // opening it reports the fault
	}
	for _, name := range settingNames() {
		if given[name] != "" || defaults[name] == "" {
			continue
		}
		separator := "?"
		if strings.Contains(location, "?") {
			separator = "&"
		}
		location += separator + name + "=" + strings.ReplaceAll(url.QueryEscape(defaults[name]), "+", "%20")
	}
	return location
}
