package document

import (
	"math/big"
	"strconv"
	"strings"
)

// decimal is a number in its one canonical form, digits × 10^exponent, so that
// 10, 10.0 and 1e1 are the same data.
type decimal struct {
	digits   string // no leading or trailing zeros; empty for zero
	exponent int64
	negative bool
	valid    bool
}

// parseDecimal reads a JSON number or one of the YAML core schema.
func parseDecimal(text string) decimal {
	if text == "" || text[0] > '9' {
		return decimal{}
	}
	if strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "0o") {
		n, err := strconv.ParseUint(text, 0, 64)
		if err != nil || strings.Contains(text, "_") {
			return decimal{}
		}
		text = strconv.FormatUint(n, 10)
	}
	d := decimal{negative: text[0] == '-', valid: true}
	if d.negative || text[0] == '+' {
		text = text[1:]
	}
	if e := strings.IndexAny(text, "eE"); e >= 0 {
		power := text[e+1:]
		if unsigned := strings.TrimLeft(power, "+-"); unsigned == "" || len(power) > len(unsigned)+1 || !isDigits(unsigned) {
			return decimal{}
		}
		// An exponent past 2^61 saturates, far beyond any that Rat accepts.
		d.exponent, _ = strconv.ParseInt(power, 10, 62)
		text = text[:e]
	}
	whole, fraction, _ := strings.Cut(text, ".")
	if len(whole)+len(fraction) == 0 || !isDigits(whole) || !isDigits(fraction) {
		return decimal{}
	}
	significant := strings.TrimLeft(whole+fraction, "0")
	if d.digits = strings.TrimRight(significant, "0"); d.digits == "" {
		return decimal{valid: true}
	}
	d.exponent += int64(len(significant) - len(d.digits) - len(fraction))
	return d
}

func isDigits(text string) bool {
	return !strings.ContainsFunc(text, func(c rune) bool { return c < '0' || c > '9' })
}

func (d decimal) hash() uint64 {
	scale := uint64(d.exponent) << 1
	if d.negative {
		scale++
	}
	return Mix(HashText(d.digits), scale)
}

// String returns the number as JSON.
func (d decimal) String() string {
	const mostZeros = 20
	text := d.digits
	switch point := int64(len(text)) + d.exponent; {
	case text == "":
		return "0"
	case d.exponent > mostZeros || point < -mostZeros:
		text += "e" + strconv.FormatInt(d.exponent, 10)
	case d.exponent >= 0:
		text += strings.Repeat("0", int(d.exponent))
	case point > 0:
		text = text[:point] + "." + text[point:]
	default:
		text = "0." + strings.Repeat("0", int(-point)) + text
	}
	if d.negative {
		return "-" + text
	}
	return text
}

// MaxNumberDigits bounds the digits and the exponent of a number used in arithmetic.
const MaxNumberDigits = 2000

// Rat returns a number's exact value. It returns nil for any other kind of
// node, and for a number past [MaxNumberDigits].
func (n Node) Rat() *big.Rat {
	if n.Kind() != Number {
		return nil
	}
	d := parseDecimal(n.Text())
	if len(d.digits) > MaxNumberDigits || max(d.exponent, -d.exponent) > MaxNumberDigits {
		return nil
	}
	if small, err := strconv.ParseInt(n.Text(), 10, 64); err == nil {
		return new(big.Rat).SetInt64(small)
	}
	value, _ := new(big.Rat).SetString(d.String())
	return value
}
