//go:build unix

package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/go-json-experiment/json"

	"umwelt/core/change"
)

func openForEnvelopes(t testing.TB) *Engine {
	e, err := Open(Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(e.Close)
	return e
}

func TestBadEnvelopesGetAnEnvelope(t *testing.T) {
	e := openForEnvelopes(t)
	classify := func(payload string) string { return `{"v":1,"id":"7","op":"classify","payload":` + payload + `}` }
	for envelope, want := range map[string]string{
		`{"v":1,"id":`:                    `"id":null,"ok":false,"error":{"code":"INVALID_REQUEST","message":"envelope: invalid JSON at byte`,
		`[]`:                              `it must be a JSON object`,
		`{"id":"7","op":"hello"}`:         `"id":"7","ok":false,"error":{"code":"INVALID_REQUEST"`,
		`{"v":2,"id":7,"verb":"hello"}`:   `"id":7,"ok":false,"error":{"code":"UNSUPPORTED_PROTOCOL"`,
		`{"v":1,"id":"7","op":"clasify"}`: `"UNKNOWN_OPERATION","message":"there is no operation \"clasify\"; the nearest known one is \"classify\""`,
		`{"v":1,"id":"7","op":"hello","payload":{"protocol":{"min":2,"max":3}}}`: `protocols 2 to 3, but this engine speaks 1`,

		classify(`{"timeout":5}`):                             `unknown field \"timeout\"; the nearest known one is \"timeoutMs\"`,
		classify(`{"old":{"pth":"a"}}`):                       `unknown field \"old.pth\"; the nearest known one is \"path\"`,
		classify(`{"old":"a.json"}`):                          `old must be an object`,
		classify(`{"timeoutMs":-1}`):                          `cannot be negative`,
		classify(`{"format":"xml"}`):                          `format is \"xml\", but must be one of ck`,
		classify(`{"version":"soon"}`):                        `INVALID_VERSION`,
		classify(`{"old":{"path":"a","text":""}}`):            `old needs exactly one of`,
		classify(`{"old":{"text":""},"new":{"text":""}}`):     `"EMPTY_DOCUMENT","message":"old:1:1: the file is empty"`,
		classify(`{"old":{"path":"nope"},"new":{"text":""}}`): `NOT_FOUND`,
		classify(`{"old":{"release":"A-1.0.0"}}`):             `NO_CATALOG`,

		classify(`{"old":{"release":"A-1.0.0"},"catalogs":["nope"]}`):                     `CATALOG_UNREACHABLE`,
		classify(`{"old":{"text":"modelId: A-1.0.0"},"new":{"text":"modelId: B-1.0.0"}}`): `"NOT_COMPARABLE","message":"new:1:1:`,
	} {
		if answer, ok := e.Call(t.Context(), []byte(envelope)); ok || !strings.Contains(string(answer), want) {
			t.Errorf("%s:\n got %s\nwant %s", envelope, answer, want)
		}
	}
}

// stuckCall returns an envelope that waits for a pipe which nobody writes to.
func stuckCall(t *testing.T, timeoutMs int) []byte {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	writer, err := os.OpenFile(pipe, os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { writer.Close() })
	return fmt.Appendf(nil, `{"v":1,"id":"slow","op":"classify","payload":{"old":{"path":%q},"new":{"path":%[1]q},"timeoutMs":%d}}`, pipe, timeoutMs)
}

func TestTimeoutCancelAndCloseEndACall(t *testing.T) {
	e := openForEnvelopes(t)
	expect := func(answer []byte, want string) {
		t.Helper()
		if !strings.Contains(string(answer), want) {
			t.Errorf("got %s, want %s", answer, want)
		}
	}
	answer, _ := e.Call(t.Context(), stuckCall(t, 20))
	expect(answer, `"TIMEOUT"`)

	answers := make(chan []byte)
	start := func() {
		finish := e.Accept(t.Context(), stuckCall(t, 0))
		go func() { answer, _ := finish(); answers <- answer }()
	}
	start()
	answer, _ = e.Invoke(t.Context(), "cancel", []byte(`{"id":"other"}`))
	expect(answer, `{"cancelled":false}`)
	answer, _ = e.Invoke(t.Context(), "cancel", []byte(`{"id":"slow"}`))
	expect(answer, `{"cancelled":true}`)
	expect(<-answers, `"id":"slow","ok":false,"error":{"code":"CANCELLED"`)

	start()
	e.Close()
	expect(<-answers, `"CANCELLED"`)
	answer, _ = e.Invoke(t.Context(), "hello", nil)
	expect(answer, `"INVALID_HANDLE"`)
}

func FuzzEnvelope(f *testing.F) {
	f.Add(`{"v":1,"id":"7","op":"hello","payload":{"protocol":{"min":1,"max":1}}}`)
	f.Add(`{"v":1,"id":1,"op":"classify","payload":{"old":{"text":"modelId: A"},"new":{"files":{"a.json":"{}"}}}}`)
	e := openForEnvelopes(f)
	f.Fuzz(func(t *testing.T, envelope string) {
		// Other operations, and other sources, reach for files and servers.
		var asked struct {
			Op      string `json:"op"`
			Payload any    `json:"payload"`
		}
		_ = json.Unmarshal([]byte(envelope), &asked)
		if payload := fmt.Sprint(asked.Payload); operations[asked.Op] != nil && asked.Op != "hello" && asked.Op != "classify" ||
			strings.Contains(payload, "path:") || strings.Contains(payload, "catalogs:") || strings.Contains(payload, "git:") || strings.Contains(payload, "fetch") {
			return
		}
		answer, ok := e.Call(t.Context(), []byte(envelope))
		var got response
		if err := json.Unmarshal(answer, &got); err != nil || got.OK != ok || !ok && got.Error.Code == change.Internal {
			t.Fatalf("got %s, %v", answer, err)
		}
	})
}
