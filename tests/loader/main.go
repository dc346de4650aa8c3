// Command loader calls libumwelt through purego, as any foreign-function
// interface would. Two Go runtimes in one process are unsupported, so tests run
// it as a child.
//
//	loader LIBRARY OPTIONS
//
// Each input line is "classify PAYLOAD", "resolve PAYLOAD" or "call ENVELOPE",
// and is answered by "STATUS ANSWER".
package main

import (
	"bufio"
	"fmt"
	"math"
	"os"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"
)

const wantedABI = 1

type buffer struct {
	data   *byte
	length uintptr
}

type operation func(engine uintptr, input string, length uintptr, out *buffer) int32

type library struct {
	open       func(options string, length uintptr, engine *uintptr, failure *buffer) int32
	close      func(engine uintptr)
	free       func(*buffer)
	operations map[string]operation
}

func load(path string) (*library, error) {
	handle, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		return nil, err
	}
	var abi func() uint32
	purego.RegisterLibFunc(&abi, handle, "umwelt_abi_version")
	if found := abi(); found != wantedABI {
		return nil, fmt.Errorf("%s has ABI version %d, but this loader needs %d", path, found, wantedABI)
	}
	l := &library{operations: map[string]operation{}}
	purego.RegisterLibFunc(&l.open, handle, "umwelt_open")
	purego.RegisterLibFunc(&l.close, handle, "umwelt_close")
	purego.RegisterLibFunc(&l.free, handle, "umwelt_buffer_free")
	for _, name := range []string{"classify", "resolve", "call"} {
		var function operation
		purego.RegisterLibFunc(&function, handle, "umwelt_"+name)
		l.operations[name] = function
	}
	return l, nil
}

func (l *library) take(b *buffer) string {
	defer l.free(b)
	return string(unsafe.Slice(b.data, b.length))
}

func run(path, options string) error {
	l, err := load(path)
	if err != nil {
		return err
	}
	var engine uintptr
	var out buffer
	if l.open(options, uintptr(len(options)), &engine, &out) != 0 {
		return fmt.Errorf("umwelt_open: %s", l.take(&out))
	}
	defer l.close(engine)
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, math.MaxInt32)
	for lines.Scan() {
		name, input, _ := strings.Cut(lines.Text(), " ")
		status := l.operations[name](engine, input, uintptr(len(input)), &out)
		fmt.Println(status, l.take(&out))
	}
	return lines.Err()
}

func main() {
	if err := run(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
