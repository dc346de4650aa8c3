package schema

import "testing"

func TestEachFormatsSampleFitsItsPatterns(t *testing.T) {
	for name := range knownFormats {
		c := &Clause{Kind: Opaque, Name: formatPrefix + name}
		if surely, possibly := c.FormatPatterns(); !surely.Match(c.FormatSample()) || !possibly.Match(c.FormatSample()) {
			t.Errorf("%s: %q does not fit", name, c.FormatSample())
		}
	}
}
