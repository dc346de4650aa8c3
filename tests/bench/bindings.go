package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"umwelt/core/engine"
	"umwelt/tests/hosts"
	"umwelt/tests/testenv"
)

// caller is a program that times calls through one binding.
type caller struct {
	name, form string
	host       hosts.Host
}

// command returns the arguments of env that make the program time so many calls.
func (c caller) command(operation, payload string, count int, options string) []string {
	library := "UMWELT_LIBRARY=" + testenv.Root("dist", "lib", "libumwelt.so")
	return slices.Concat([]string{library}, c.host, []string{c.form, operation, payload, fmt.Sprint(count), options})
}

var _ = suite("bindings", func(b *bench) error {
	callers, err := b.callers()
	if err != nil {
		return err
	}
	e, err := engine.Open(engine.Options{})
	if err != nil {
		return err
	}
	defer e.Close()
	// This gives the direct call the heap floor that the library has.
	defer runtime.KeepAlive(make([]byte, 16<<20))

	hello, err := timeCalls(callers, "hello", engine.HelloRequest{}, 30_000, e.Hello)
	if err != nil {
		return err
	}
	for i, c := range callers[1:] {
		printRatio("hello through "+c.name+", against C", hello[i+2].time.Seconds()/hello[1].time.Seconds(), 2, hello[i+2], hello[1])
	}
	// An asynchronous hello stays on its thread, so the whole fixed cost needs another operation.
	empty := `{"modelId":"A-1.0.0"}`
	smallest := engine.ClassifyRequest{Old: engine.Source{Text: &empty}, New: engine.Source{Text: &empty}}
	fixed, err := timeCalls(callers, "classify", smallest, 5_000, e.Classify)
	if err != nil {
		return err
	}
	for i, c := range callers {
		fmt.Printf("  %-66s %6.1f µs\n", "fixed cost of a classify through "+c.name, (fixed[i+1].time-fixed[0].time).Seconds()*1e6)
	}

	largest, err := largestPair()
	if err != nil {
		return err
	}
	got, err := timeCalls(callers, "classify", largest, 300, e.Classify)
	if err != nil {
		return err
	}
	for i, c := range callers {
		printRatio("the largest CK pair through "+c.name+", against Go", got[i+1].time.Seconds()/got[0].time.Seconds(), 1.3, got[i+1], got[0])
	}
	return nil
})

// callers has C first.
func (b *bench) callers() ([]caller, error) {
	c, err := b.compileC("time")
	if err != nil {
		return nil, err
	}
	all := []caller{{"C", "sync", hosts.Host{c}}}
	for _, binding := range []struct {
		name, argument string
		prepare        func() (hosts.Host, error)
	}{{".NET", "time", hosts.Dotnet}, {"Node", testenv.Root("tests", "node", "time.mjs"), hosts.Node}} {
		host, err := binding.prepare()
		if missing, is := errors.AsType[hosts.Missing](err); is {
			fmt.Println("  skipped:", missing)
			continue
		} else if err != nil {
			return nil, err
		}
		host = append(host, binding.argument)
		all = append(all, caller{binding.name, "sync", host}, caller{binding.name + " async", "async", host})
	}
	return all, nil
}

// timeCalls returns the time of one call: made directly, and then by each caller.
func timeCalls[Request, Result any](callers []caller, operation string, request Request, count int, direct func(context.Context, Request) (Result, error)) ([]sample, error) {
	payload, err := engine.Encode(request)
	if err != nil {
		return nil, err
	}
	subjects := []subject{func() (sample, error) {
		start := time.Now()
		for range count {
			if _, err := direct(context.Background(), request); err != nil {
				return sample{}, err
			}
		}
		return sample{time: time.Since(start) / time.Duration(count)}, nil
	}}
	for _, c := range callers {
		subjects = append(subjects, selfTimed("", "env", c.command(operation, string(payload), count, "{}")...))
	}
	return medians(5, subjects...)
}

// largestPair finds the two neighbouring versions with the most bytes.
func largestPair() (largest engine.ClassifyRequest, _ error) {
	catalog, err := data("ck", "catalog")
	if err != nil {
		return largest, err
	}
	verdicts, err := testenv.Verdicts()
	most := int64(0)
	for _, v := range verdicts {
		before, after := filepath.Join(catalog, testenv.ModelFile(v.Model, v.Old)), filepath.Join(catalog, testenv.ModelFile(v.Model, v.New))
		old, oldErr := os.Stat(before)
		next, nextErr := os.Stat(after)
		if err = errors.Join(err, oldErr, nextErr); err == nil && v.Changes != nil && old.Size()+next.Size() > most {
			most, largest.Old.Path, largest.New.Path = old.Size()+next.Size(), before, after
		}
	}
	return largest, err
}
