//go:build linux

package tenant

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"umwelt/core/change"
	"umwelt/core/engine"
	"umwelt/core/tenant"
	"umwelt/core/work"
	"umwelt/tests/stores"
	"umwelt/tests/testenv"
)

// service is an engine in a process of its own.
type service struct {
	*exec.Cmd
	input   io.WriteCloser
	answers *bufio.Reader
}

func start(t *testing.T, command *exec.Cmd) *service {
	s := &service{command, must(command.StdinPipe()), bufio.NewReader(must(command.StdoutPipe()))}
	check(t, command.Start())
	t.Cleanup(s.kill)
	return s
}

func serve(t *testing.T, location string, arguments ...string) *service {
	return start(t, testenv.Umwelt(t, "", append(arguments, "serve", "--store", location)...))
}

func (s *service) kill() {
	_ = s.Process.Kill()
	_ = s.Wait()
}

// call returns a [*change.Error] if the operation failed, and any other error if the process is gone.
func (s *service) call(op string, payload any) (engine.TenantImportResult, error) {
	var answer struct {
		Result engine.TenantImportResult `json:"result"`
		Error  *change.Error             `json:"error"`
	}
	_, _ = fmt.Fprintf(s.input, `{"v":1,"id":"1","op":%q,"payload":%s}`+"\n", op, must(engine.Encode(payload))) // reading fails too
	line, err := s.answers.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &answer)
	}
	if answer.Error != nil {
		err = answer.Error
	}
	return answer.Result, err
}

const processes = 16

func TestProcessesThatImportShuffledVersionsEndAtTheHighest(t *testing.T) {
	ids := []string{"System-1.0.0", "System-1.2.0", "System-1.10.0", "System-2.0.0", "System-2.0.1", "System-2.1.0", "System-9.0.0", "System-10.0.0"}
	catalog := testenv.Catalog(t, ids...)
	stores.Each(t, func(t *testing.T, location string) {
		var services []*service
		for range processes {
			services = append(services, serve(t, location, "--catalog", catalog))
		}
		for round := range stores.Rounds(100) {
			name, results := fmt.Sprint("round ", round), make([][]engine.TenantImportResult, processes)
			check(t, work.Each(processes, processes, func(p int) error {
				for _, i := range rand.New(rand.NewPCG(uint64(round), uint64(p))).Perm(len(ids)) {
					result, err := services[p].call("tenant.import", engine.TenantImportRequest{Tenant: name, Model: ids[i]})
					if err != nil {
						return err
					}
					results[p] = append(results[p], result)
				}
				return nil
			}))
			checkOnlyUp(t, results)
			h := open(t, location)
			equal(t, models(must(h.TenantStatus(t.Context(), engine.TenantStatusRequest{Tenant: name})).Models), "System-10.0.0")
			h.Close()
		}
	})
}

// checkOnlyUp checks that no process saw the version fall, and that all imports form one rising chain.
func checkOnlyUp(t *testing.T, byProcess [][]engine.TenantImportResult) {
	byVersion := func(a, b engine.TenantImportResult) int { return a.Installed.Compare(b.Installed) }
	for _, seen := range byProcess {
		if !slices.IsSortedFunc(seen, byVersion) {
			t.Fatalf("a process saw the version go down: %v", seen)
		}
	}
	imports := slices.DeleteFunc(slices.Concat(byProcess...), func(r engine.TenantImportResult) bool { return r.Decision != tenant.Imported })
	slices.SortFunc(imports, byVersion)
	for i, r := range imports {
		want := "imported System-" + r.Installed.String()
		if i > 0 {
			want = fmt.Sprintf("upgraded System from %s to %s", imports[i-1].Installed, r.Installed)
		}
		if !strings.HasSuffix(r.Events[0].Message, want) {
			t.Fatalf("got %q, want %q", r.Events[0].Message, want)
		}
	}
}

func TestProcessesCreateAStoreTogether(t *testing.T) {
	var ids []string
	for p := range processes {
		ids = append(ids, fmt.Sprintf("M%02d-1.0.0", p))
	}
	catalog := testenv.Catalog(t, ids...)
	together := func(t *testing.T, location string, arguments func(p int) []string) (output string) {
		outputs := make([]string, processes)
		check(t, work.Each(processes, processes, func(p int) error {
			text, err := testenv.Umwelt(t, "", append(arguments(p), "--store", location, "--catalog", catalog)...).CombinedOutput()
			if outputs[p] = string(text); err != nil {
				return fmt.Errorf("%w: %s", err, text)
			}
			return nil
		}))
		return strings.Join(outputs, "")
	}
	importOne := func(p int) []string { return []string{"tenant", "import", ids[p], "--tenant", "acme"} }
	t.Run("file", func(t *testing.T) {
		for range stores.Rounds(50) {
			location := stores.File(t)
			together(t, location, importOne)
			open(t, location).holds(strings.Join(ids, " "))
		}
	})
	t.Run("postgres", func(t *testing.T) {
		for range stores.Rounds(10) {
			location := stores.Schema(t)
			if output := together(t, location, func(int) []string { return []string{"tenant", "migrate"} }); strings.Count(output, "CREATED") != 1 {
				t.Errorf("not exactly one process created the store:\n%s", output)
			}
			together(t, location, importOne)
			open(t, location).holds(strings.Join(ids, " "))
		}
	})
}

// rollout is an endless series of calls: a new System with a migration, which
// fails Bot; the rebuilt Bot; the confirmation. It returns a step, and what the tenant holds after it.
func rollout(step int) (op string, payload any, after string) {
	n := step/3 + 1
	system, bot := fmt.Sprintf("System-1.%d.0", n), fmt.Sprintf("Bot-1.%d.0", n)
	migration, request := fmt.Sprintf("System/%d", n), engine.TenantImportRequest{Tenant: "acme"}
	switch step % 3 {
	case 0:
		request.Source = compiled(system, nil, fmt.Sprintf("1.%d.0>1.%d.0", n-1, n))
		return "tenant.import", request, fmt.Sprintf("Bot-1.%d.0! %s +%s", n-1, system, migration)
	case 1:
		request.Source = compiled(bot, []string{system})
		return "tenant.import", request, bot + " " + system + " +" + migration
	}
	return "tenant.confirm", engine.TenantConfirmRequest{Tenant: "acme", Migrations: []string{migration}}, bot + " " + system
}

// rolling keeps track of the steps that were answered.
type rolling struct {
	t        *testing.T
	location string
	next     int
}

func startRollout(t *testing.T, location string) *rolling {
	h := open(t, location)
	defer h.Close()
	h.put(compiled("System-1.0.0", nil), "")
	h.put(compiled("Bot-1.0.0", []string{"System-1.0.0"}), "")
	return &rolling{t: t, location: location}
}

func (r *rolling) step(s *service) error {
	op, payload, _ := rollout(r.next)
	_, err := s.call(op, payload)
	if err == nil {
		r.next++
	}
	return err
}

// verify checks that every answered step is there, and the unanswered one wholly or not at all.
func (r *rolling) verify() {
	r.t.Helper()
	h := open(r.t, r.location)
	defer h.Close()
	_, _, answered := rollout(r.next - 1)
	_, _, unanswered := rollout(r.next)
	status := must(h.status())
	if got := models(status.Models); got != answered && got != unanswered {
		r.t.Fatalf("the tenant holds %s, want %s or %s", got, answered, unanswered)
	}
	must(h.TenantMigrate(r.t.Context(), engine.TenantMigrateRequest{})) // it checks the whole file
	h.embed("System-" + status.Models[1].Version.String())              // it checks the pending script
}

func TestAKillLosesNothingAndLeavesNothingHalfDone(t *testing.T) {
	stores.Each(t, func(t *testing.T, location string) {
		r, random := startRollout(t, location), rand.New(rand.NewPCG(7, 7))
		for range stores.Rounds(200) {
			s := serve(t, location)
			check(t, r.step(s))
			time.AfterFunc(time.Duration(random.IntN(20_000))*time.Microsecond, func() { _ = s.Process.Kill() })
			err := r.step(s)
			for err == nil {
				err = r.step(s)
			}
			if s.kill(); !errors.Is(err, io.EOF) {
				t.Fatal(err)
			}
			r.verify()
		}
		t.Logf("%d steps were answered", r.next)
	})
}
