package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"umwelt/core/change"
	"umwelt/core/engine"
	"umwelt/core/source"
)

var _ = register(func(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "serve",
		Short: "Answer envelopes, one a line, on standard input and output",
		Long: `Answer JSON envelopes, one a line, on standard input and output, until the input
ends. Calls run side by side, so match answers to them by id.`,
		Example: `  echo '{"v":1,"id":"1","op":"hello","payload":{}}' | umwelt serve`,
		Args:    needs(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			e, err := a.open()
			if err != nil {
				return err
			}
			defer e.Close()
			// A line may carry two files as text.
			return serve(command.Context(), e, os.Stdin, 2*a.options.Limits.OrDefault().MaxFileBytes+1<<20)
		},
	}
})

// mostCallsAtOnce stops reading while this many calls run, which bounds memory.
const mostCallsAtOnce = 256

func serve(ctx context.Context, e *engine.Engine, input io.Reader, longestLine int64) error {
	var (
		calls    sync.WaitGroup
		output   sync.Mutex
		writeErr error
	)
	reply := func(answer []byte) {
		output.Lock()
		defer output.Unlock()
		writeErr = cmp.Or(writeErr, write(append(answer, '\n')))
	}
	slots := make(chan struct{}, mostCallsAtOnce)
	lines := bufio.NewReader(input)
	for {
		line, err := readLine(lines, longestLine)
		if change.HasCode(err, change.LimitExceeded) {
			reply(engine.Refuse(line, err))
			continue
		}
		// Windows shells put a byte order mark in front of what they pipe.
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))); len(line) > 0 {
			slots <- struct{}{}
			finish := e.Accept(ctx, line)
			calls.Go(func() {
				answer, _ := finish()
				reply(answer)
				<-slots
			})
		}
		if err != nil {
			calls.Wait()
			if errors.Is(err, io.EOF) {
				return writeErr
			}
			return source.FileError("standard input", err)
		}
	}
}

// readLine skips the rest of a line that is too long, and returns its start with an error.
func readLine(lines *bufio.Reader, longest int64) (line []byte, err error) {
	length := int64(0)
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		part, err = lines.ReadSlice('\n')
		if length += int64(len(part)); length <= longest {
			line = append(line, part...)
		}
	}
	if length > longest {
		return line, change.Errorf(change.LimitExceeded, nil, "the envelope is longer than the limit of %d bytes", longest)
	}
	return line, err
}
