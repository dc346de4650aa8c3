// Package compare finds the edits between two versions of some schemas, and
// judges each by the way that its values travel.
//
// It walks both versions side by side, one pair of schemas at a time and each
// pair once. Properties, items and branches lead to further pairs. Every other
// keyword that differs goes to the solver, which says whether values were lost or
// gained through it. What cannot be decided within the budget counts as a break.
package compare

import (
	"context"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/format/edit"
	"umwelt/core/format/schema"
	"umwelt/core/format/schema/solve"
)

// Flow is the way that values travel, as the contract's owner sees it.
type Flow uint8

// Input may only widen, and output only narrow.
const (
	Input Flow = iota
	Output
)

// Reversed returns the other flow.
func (f Flow) Reversed() Flow { return Output - f }

// Root is a place where a contract uses a schema.
type Root struct {
	Old, New *schema.Schema
	Flow     Flow
	// Operations holds the numbers of the operations that use it.
	Operations []int32
	// Context says where the value is sent. It is "" if the value is the whole document.
	Context string
	// Places stand in for an old or a new schema that is absent.
	Places  [2]document.Node
	Carrier Carrier
}

// The budget, in steps of a fraction of a microsecond. The total grows with the
// input, so that a large contract is not undecided merely for being large.
const (
	stepsPerQuestion = 400_000
	baseSteps        = 8_000_000
	stepsPerValue    = 40
	// mostPairs also bounds the depth of the recursion that finds the operations above a pair.
	mostPairs = 1_000_000
)

// Comparison collects roots, and then compares them all.
type Comparison struct {
	ctx       context.Context
	log       *edit.Log
	solver    *solve.Solver
	validator *schema.Validator
	budget    *schema.Budget
	// allowance bounds the steps of the whole comparison.
	allowance int

	anything, anyObject *schema.Schema
	outlines            map[*schema.Schema]*outline
	conjunctions        map[string]*schema.Schema
	pairs               map[pairKey]*pair
	// queue holds every pair, nearest to a root first.
	queue  []*pair
	unions []*union
	// shows remembers, by side, whether a pair's own values can make a difference at a root.
	shows [2]map[*pair]bool
}

// New starts a comparison that records its edits in the log.
func New(ctx context.Context, log *edit.Log) *Comparison {
	c := &Comparison{
		ctx: ctx, log: log, budget: schema.NewBudget(ctx, 0), allowance: baseSteps,
		anything: schema.Of(), anyObject: schema.Of(schema.OfType(schema.Object)),
		conjunctions: map[string]*schema.Schema{}, outlines: map[*schema.Schema]*outline{},
		pairs: map[pairKey]*pair{}, shows: [2]map[*pair]bool{{}, {}},
	}
	for _, root := range log.Old.Files() {
		c.allowance += stepsPerValue * root.Document().Size()
	}
	for _, root := range log.New.Files() {
		c.allowance += stepsPerValue * root.Document().Size()
	}
	c.solver, c.validator = solve.New(c.budget, c.identical), schema.NewValidator(c.budget)
	return c
}

// Add registers a root.
func (c *Comparison) Add(root Root) {
	top := &pair{pairKey: pairKey{flow: root.Flow, carrier: root.Carrier}, places: root.Places, root: &root}
	c.link(edge{from: top, root: &root}, root.Old, root.New)
}

// Changes compares the roots, and returns all the changes in the log.
func (c *Comparison) Changes() ([]change.Change, error) {
	for i := 0; i < len(c.queue) && c.ctx.Err() == nil; i++ {
		c.visit(c.queue[i])
	}
	c.checkOverlaps()
	c.report()
	if err := c.ctx.Err(); err != nil {
		return nil, err
	}
	return c.log.Changes()
}

// identical reports whether two schemas are the same without looking at their meaning.
func (c *Comparison) identical(a, b *schema.Schema) bool {
	twins := func() bool {
		if a.Newer() {
			a, b = b, a
		}
		return a == b || a.Written() && b.Written() && !a.Newer() && b.Newer() && c.log.Identical(a.Node, b.Node)
	}
	if twins() {
		return true
	}
	a, b = a.Resolved(), b.Resolved()
	return twins() || len(a.Clauses())+len(b.Clauses()) == 0
}

// refill gives the next question its own budget, as long as the allowance lasts.
func (c *Comparison) refill() *schema.Budget {
	c.budget.Left = min(stepsPerQuestion, c.allowance-c.budget.Spent())
	return c.budget
}

// proof is the solver's answer to whether some value tells two schemas apart.
type proof struct {
	solve.Result
	// exhausted is set if the budget ran out first.
	exhausted bool
}

// possible reports whether there may be such a value.
func (p proof) possible() bool { return p.Status != solve.Empty }

func exhibit(value schema.Value) proof {
	return proof{Result: solve.Result{Status: solve.Found, Value: value}}
}

// find looks for a value that all of accepting accept, and rejecting rejects.
func (c *Comparison) find(rejecting *schema.Schema, accepting ...*schema.Schema) proof {
	c.refill()
	result := c.solver.Find(accepting, rejecting, true)
	return proof{result, result.Status == solve.Unknown && c.budget.Left < 0}
}

// equivalent reports whether two schemas are proven to accept the same values.
func (c *Comparison) equivalent(a, b *schema.Schema) bool {
	within := func(a, b *schema.Schema) bool {
		c.refill()
		return c.solver.Find([]*schema.Schema{a}, b, false).Status == solve.Empty
	}
	return c.identical(a, b) || within(a, b) && within(b, a)
}

func (c *Comparison) accepts(s *schema.Schema, value schema.Value) schema.Truth {
	return s.Accepts(value, c.refill())
}
