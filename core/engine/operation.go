package engine

import (
	"cmp"
	"context"
	"maps"
	"math"
	"reflect"
	"slices"
	"time"

	"umwelt/core/change"
	"umwelt/core/work"
)

// Operation is the one declaration of an operation. Dispatch, the published
// schemas and the bindings' types all come from it.
type Operation struct {
	Name            string
	Summary         string
	Payload, Result reflect.Type
	run             func(ctx context.Context, e *Engine, payload []byte) (any, error)
}

// operations is filled by each operation's own file.
var operations = map[string]*Operation{}

// Operations lists every operation, by name.
func Operations() []*Operation {
	var all []*Operation
	for _, name := range operationNames() {
		all = append(all, operations[name])
	}
	return all
}

func operationNames() []string { return slices.Sorted(maps.Keys(operations)) }

// declare makes a method an operation.
func declare[P payload, R any](name, summary string, method func(*Engine, context.Context, P) (R, error)) *Operation {
	operations[name] = &Operation{
		Name: name, Summary: summary, Payload: reflect.TypeFor[P](), Result: reflect.TypeFor[R](),
		run: func(ctx context.Context, e *Engine, text []byte) (any, error) {
			var request P
			if err := decode(name+" payload", text, &request); err != nil {
				return nil, err
			}
			return method(e, ctx, request)
		},
	}
	return operations[name]
}

type payload interface{ timeLimit() Deadline }

// Deadline is part of every payload.
type Deadline struct {
	// TimeoutMs ends the call with a TIMEOUT error after this many milliseconds. Zero means no limit.
	TimeoutMs int64 `json:"timeoutMs,omitzero"`
}

func (d Deadline) timeLimit() Deadline { return d }

// perform runs the body of an operation: under its time limit, with a panic
// turned into an error, and with whatever it started ending when it returns.
func perform[R any](ctx context.Context, e *Engine, request payload, body func(context.Context) (R, error)) (result R, err error) {
	running, end, err := e.begin(ctx, "")
	if err != nil {
		// A call that was accepted before Close has been cancelled by it.
		return result, change.AsError(cmp.Or(ctx.Err(), err))
	}
	ctx = running
	defer end()
	switch limit := request.timeLimit().TimeoutMs; {
	case limit < 0:
		return result, change.Errorf(change.InvalidRequest, nil, "timeoutMs cannot be negative")
	case limit > 0:
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(min(limit, math.MaxInt32))*time.Millisecond)
		defer cancel()
	}
	err = work.Safely(func() (err error) {
		if err = ctx.Err(); err == nil {
			result, err = body(ctx)
		}
		return err
	})
	if err != nil {
		var none R
		return none, change.AsError(err)
	}
	return result, nil
}

func (e *Engine) dispatch(ctx context.Context, name string, payload []byte) (result any, err error) {
	operation, known := operations[name]
	if !known {
		return nil, change.Errorf(UnknownOperation, nil, "there is no operation %q%s", name, change.Suggest(name, operationNames()))
	}
	if len(payload) == 0 {
		payload = []byte("{}")
	}
	return operation.run(ctx, e, payload)
}

// Invoke runs an operation on a JSON payload. It returns the result as JSON or,
// if ok is false, the error.
func (e *Engine) Invoke(ctx context.Context, name string, payload []byte) (answer []byte, ok bool) {
	err := work.Safely(func() error {
		result, err := e.dispatch(ctx, name, payload)
		if err == nil {
			answer, err = Encode(result)
		}
		return err
	})
	if err != nil {
		return EncodeError(err), false
	}
	return answer, true
}
