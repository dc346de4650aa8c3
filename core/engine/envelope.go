package engine

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"umwelt/core/change"
	"umwelt/core/work"
)

// The errors of the envelope.
var (
	UnknownOperation    = change.ErrorCode("UNKNOWN_OPERATION", "The envelope names an operation that this engine does not have.")
	UnsupportedProtocol = change.ErrorCode("UNSUPPORTED_PROTOCOL", "The client and the engine share no protocol version.")
)

type request struct {
	V       int            `json:"v"`
	ID      jsontext.Value `json:"id"`
	Op      string         `json:"op"`
	Payload jsontext.Value `json:"payload"`
}

type response struct {
	V      int            `json:"v"`
	ID     jsontext.Value `json:"id"`
	OK     bool           `json:"ok"`
	Result any            `json:"result,omitzero"`
	Error  *change.Error  `json:"error,omitzero"`
}

// Call answers an envelope with an envelope, whose "ok" it also returns.
func (e *Engine) Call(ctx context.Context, envelope []byte) (answer []byte, ok bool) {
	return e.Accept(ctx, envelope)()
}

// Accept is [Engine.Call] in two steps: from its return on, cancel can find the
// call. The caller must run finish, once, on any goroutine.
func (e *Engine) Accept(ctx context.Context, envelope []byte) (finish func() (answer []byte, ok bool)) {
	var r request
	var end func()
	err := work.Safely(func() (err error) {
		if r, err = readEnvelope(envelope); err == nil {
			ctx, end, err = e.begin(ctx, callID(r.ID))
		}
		return err
	})
	return func() (answer []byte, ok bool) {
		if err == nil {
			defer end()
			err = work.Safely(func() error {
				result, err := e.dispatch(ctx, r.Op, r.Payload)
				if err == nil {
					answer, err = Encode(response{V: Protocol, ID: r.ID, OK: true, Result: result})
				}
				return err
			})
		}
		if err != nil {
			return Refuse(envelope, err), false
		}
		return answer, true
	}
}

func readEnvelope(envelope []byte) (request, error) {
	var r request
	err := decode("envelope", envelope, &r)
	switch {
	case r.V != Protocol && r.V != 0:
		// Another protocol may have other fields, so this comes first.
		return r, change.Errorf(UnsupportedProtocol, nil, "the envelope has protocol %d, but this engine speaks %d", r.V, Protocol)
	case err != nil:
		return r, err
	case r.V == 0:
		return r, change.Errorf(change.InvalidRequest, nil, `envelope: it needs "v": %d`, Protocol)
	case r.Op == "":
		return r, change.Errorf(change.InvalidRequest, nil, `envelope: it needs an "op"`)
	}
	return r, nil
}

// Refuse answers an envelope with an error, under its id if that can be read.
func Refuse(envelope []byte, cause error) []byte {
	var r request
	_ = json.Unmarshal(envelope, &r) // as far as it gets
	answer, _ := Encode(response{V: Protocol, ID: r.ID, Error: change.AsError(cause)})
	return answer
}

// callID returns an id as cancel names it: a string's text, or a number's digits.
func callID(id jsontext.Value) string {
	if text, err := jsontext.AppendUnquote(nil, id); err == nil {
		return string(text)
	}
	return string(id)
}

var (
	_ = declare("hello", "Agrees on a protocol, and reports the engine's versions.", (*Engine).Hello)
	_ = declare("cancel", "Ends a running call, which then fails with CANCELLED.", (*Engine).Cancel)
)

// HelloRequest opens a conversation.
type HelloRequest struct {
	Deadline
	// Protocol is the range of protocol versions that the client speaks. Without it, any will do.
	Protocol *ProtocolRange `json:"protocol,omitzero"`
}

// ProtocolRange is an inclusive range of protocol versions.
type ProtocolRange struct {
	// Min is the lowest version.
	Min int `json:"min"`
	// Max is the highest version.
	Max int `json:"max"`
}

// HelloResult holds the engine's versions.
type HelloResult struct {
	// Engine is the product's version.
	Engine string `json:"engine"`
	// Contract is the version of the payloads and results.
	Contract string `json:"contract"`
	// Protocol is the version of the envelope that both sides now use.
	Protocol int `json:"protocol"`
	// Storage is the version of the store's layout.
	Storage int `json:"storage"`
	// ABI is the version of the C functions.
	ABI int `json:"abi"`
}

// Hello agrees on a protocol, and reports the engine's versions.
func (e *Engine) Hello(ctx context.Context, r HelloRequest) (HelloResult, error) {
	return perform(ctx, e, r, func(context.Context) (HelloResult, error) {
		if p := r.Protocol; p != nil && (p.Min > Protocol || p.Max < Protocol) {
			return HelloResult{}, change.Errorf(UnsupportedProtocol, nil, "the client speaks protocols %d to %d, but this engine speaks %d", p.Min, p.Max, Protocol)
		}
		return HelloResult{Engine: Version, Contract: Version, Protocol: Protocol, Storage: Storage, ABI: ABI}, nil
	})
}

// CancelRequest names the call to end.
type CancelRequest struct {
	Deadline
	// ID is the id in the running call's envelope.
	ID string `json:"id"`
}

// CancelResult says whether there was such a call.
type CancelResult struct {
	// Cancelled is false if no call with that id is running.
	Cancelled bool `json:"cancelled"`
}

// Cancel ends the running calls that have the id.
func (e *Engine) Cancel(ctx context.Context, r CancelRequest) (CancelResult, error) {
	return perform(ctx, e, r, func(context.Context) (result CancelResult, _ error) {
		if r.ID == "" {
			return result, change.Errorf(change.InvalidRequest, nil, "cancel needs the id of a call")
		}
		e.mutex.Lock()
		defer e.mutex.Unlock()
		for c := range e.running {
			if c.id == r.ID {
				c.cancel()
				result.Cancelled = true
			}
		}
		return result, nil
	})
}
