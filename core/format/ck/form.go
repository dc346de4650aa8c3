package ck

import (
	"strconv"
	"strings"

	"umwelt/core/version"
)

// form is a way of spelling a value. It is no regular expression, because
// compiling those would slow every start of the command line.
type form struct {
	accepts func(string) bool
	// expected ends the sentence "It must be …".
	expected string
}

const (
	lowerCase    = "abcdefghijklmnopqrstuvwxyz"
	upperCase    = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits       = "0123456789"
	alphanumeric = lowerCase + upperCase + digits
)

var (
	nameForm = form{
		func(text string) bool { return isWord(text, upperCase, alphanumeric) },
		"letters and digits that start with a capital, such as SerialNumber",
	}
	parameterForm = form{
		func(text string) bool { return isWord(text, lowerCase, alphanumeric) },
		"letters and digits that start in lower case, such as newPassword",
	}
	errorCodeForm = form{
		func(text string) bool { return isWord(text, upperCase, upperCase+digits+"_") },
		"capitals, digits and underscores, such as NOT_FOUND",
	}
	elementIDForm   = form{isElementID, "an id that starts with a capital, such as Pump, Pump-2 or Site.Pump"}
	interfaceIDForm = form{isVersionedID, "an id that starts with a capital and ends in its version, such as Named-1"}
	methodIDForm    = form{
		func(text string) bool { return isVersionedID(text) && !strings.Contains(text, ".") },
		"an id without dots that starts with a capital and ends in its version, such as Reset-1",
	}
	refForm  = form{isSourceRef, "a reference such as ${this}/Pump or ${System}/Entity"}
	pathForm = form{
		func(text string) bool { return text != "" && !strings.Contains("."+text+".", "..") },
		"attribute names joined by dots, such as Address.City",
	}
	channelForm = form{
		func(text string) bool {
			namespace, name, _ := strings.Cut(text, "/")
			return namespace != "" && name != "" && !strings.Contains(name, "/")
		},
		"a channel such as Garden/Scheduler",
	}
	versionForm = form{
		func(text string) bool { _, err := version.ParseRelease(text); return err == nil },
		"a version such as 2.0.0",
	}
	countForm   = form{func(text string) bool { return isBetween(text, 0, 1<<31-1) }, "from 0 to 2147483647"}
	timeoutForm = form{func(text string) bool { return isBetween(text, 1, 300) }, "from 1 to 300"}
)

func isWord(text, first, rest string) bool {
	return text != "" && strings.IndexByte(first, text[0]) >= 0 && strings.TrimLeft(text[1:], rest) == ""
}

func isBetween(text string, least, most int64) bool {
	n, err := strconv.ParseInt(text, 10, 64)
	return err == nil && least <= n && n <= most
}

func isElementID(text string) bool {
	name, number, _ := strings.Cut(versioned(text), "-")
	for segment := range strings.SplitSeq(name, ".") {
		if !isWord(segment, upperCase, alphanumeric+"_") {
			return false
		}
	}
	return isWord(number, digits[1:], digits)
}

func isVersionedID(text string) bool { return strings.Contains(text, "-") && isElementID(text) }

func isSourceRef(text string) bool {
	owner, id, _ := strings.Cut(text, "/")
	if name, isVariable := variable(owner); isVariable {
		return version.ValidName(name) && isElementID(id)
	}
	_, err := version.ParseID(owner)
	return err == nil && isElementID(id)
}

// variable returns the name in ${name}.
func variable(text string) (string, bool) {
	name, opened := strings.CutPrefix(text, "${")
	name, closed := strings.CutSuffix(name, "}")
	return name, opened && closed
}
