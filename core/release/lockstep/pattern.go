package lockstep

import (
	"context"
	"regexp"

	"umwelt/core/change"
	"umwelt/core/release"
)

// readPattern finds every match of the place.
func (f File) readPattern(ctx context.Context) (found []Declaration, _ error) {
	pattern, err := regexp.Compile("(?m)" + f.Place)
	if err != nil || pattern.NumSubexp() != 1 {
		return nil, change.Errorf(change.InvalidRequest, nil, "%s#%s: after the # comes a JSON Pointer, or a regular expression with one group around the version", f.Name(), f.Place)
	}
	text, err := release.ReadText(ctx, f.Source)
	cursor := release.NewCursor(f.Name(), text)
	for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
		if start, end := match[2], match[3]; start >= 0 {
			found = append(found, declare(text[start:end], cursor.At(start)))
		}
	}
	return found, err
}
