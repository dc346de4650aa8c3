package solve

import (
	"math/big"

	"umwelt/core/format/schema"
)

// interval holds the numbers between two bounds; a nil bound is open.
type interval struct{ low, high *big.Rat }

func (s *search) buildNumber(facts []term) Result {
	var within interval
	var step *big.Rat
	if s.valueType == schema.Integer {
		step = big.NewRat(1, 1)
	}
	// Whether a bound is exclusive is left to the test of each candidate.
	for _, fact := range facts {
		switch c := fact.clause; {
		case c.Kind == schema.MultipleOf && !fact.negated:
			step = leastCommonMultiple(step, c.Number)
		case c.Kind != schema.Minimum && c.Kind != schema.Maximum:
		case (c.Kind == schema.Minimum) != fact.negated:
			if within.low == nil || schema.Compare(c.Number, within.low) > 0 {
				within.low = c.Number
			}
		case within.high == nil || schema.Compare(c.Number, within.high) < 0:
			within.high = c.Number
		}
	}
	if within.low != nil && within.high != nil && schema.Compare(within.low, within.high) >= 0 {
		return s.firstOf([]schema.Value{within.low}, facts)
	}
	if step != nil {
		return s.multipleOf(step, within, facts)
	}
	// Between two different bounds there is always a fraction, on a fine enough grid.
	step = big.NewRat(1, 2)
	for grid := big.NewInt(10); s.Budget.Spend(grid.BitLen()); grid.Mul(grid, big.NewInt(10)) {
		if result := s.multipleOf(step, within, facts); result.Status == Found {
			return result
		}
		step = new(big.Rat).SetFrac(big.NewInt(1), grid)
	}
	return unknown
}

func leastCommonMultiple(a, b *big.Rat) *big.Rat {
	if a == nil {
		return b
	}
	ratio := new(big.Rat).Quo(a, b)
	return ratio.Mul(a, new(big.Rat).SetInt(ratio.Denom()))
}

// multipleOf tries the multiples of step in the interval, from zero outwards.
func (s *search) multipleOf(step *big.Rat, within interval, facts []term) Result {
	if s.valueType == schema.Fraction && step.IsInt() {
		return Result{}
	}
	for _, fact := range facts {
		if c := fact.clause; c.Kind == schema.MultipleOf && fact.negated && new(big.Rat).Quo(step, c.Number).IsInt() {
			return Result{}
		}
	}
	start := within.nearestToZero()
	if round := roundBeyond(start); round != nil && s.firstOf([]schema.Value{round}, facts).Status == Found {
		return found(round)
	}
	up := new(big.Rat).Quo(start, step)
	up.Mul(step, up.SetInt(new(big.Int).Div(up.Num(), up.Denom())))
	for down := up; s.Budget.Spend(4); {
		isAbove, isBelow := within.high != nil && schema.Compare(up, within.high) > 0, within.low != nil && schema.Compare(down, within.low) < 0
		if isAbove && isBelow {
			return Result{}
		}
		if result := s.firstOf([]schema.Value{up, down}, facts); result.Status == Found {
			return result
		}
		if !isAbove {
			up = new(big.Rat).Add(up, step)
		}
		if !isBelow {
			down = new(big.Rat).Sub(down, step)
		}
	}
	return unknown
}

func (i interval) nearestToZero() *big.Rat {
	switch {
	case i.low != nil && i.low.Sign() > 0:
		return i.low
	case i.high != nil && i.high.Sign() < 0:
		return i.high
	}
	return new(big.Rat)
}

// roundBeyond returns the next power of ten past a number that is too large for
// validators to tell from its neighbours, and else nil.
func roundBeyond(number *big.Rat) *big.Rat {
	const exactBits = 53
	if !number.IsInt() || number.Num().BitLen() < exactBits {
		return nil
	}
	digits := len(new(big.Int).Abs(number.Num()).String())
	power := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(digits)), nil)
	return new(big.Rat).SetInt(power.Mul(power, big.NewInt(int64(number.Sign()))))
}
