//go:build linux

// Package stores gives tests and benchmarks a store of each kind.
package stores

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/cenkalti/backoff/v5"
	_ "github.com/jackc/pgx/v5/stdlib" // the driver of Direct
	_ "modernc.org/sqlite"             // the driver of Direct

	"umwelt/core/store"
)

// Password is that of every server, so that tests can look for it in output.
const Password = "hunter2-secret"

// nobody is the user for what root may not, or must not, be able to do.
const nobody = 65534

// ErrNoPostgres says how to get the server.
var ErrNoPostgres = errors.New("needs a PostgreSQL server: apt-get install postgresql, or put initdb on the PATH")

// Postgres is a server of its own, on loopback.
type Postgres struct {
	programs, folder string
	port             int
	process          *exec.Cmd
}

// Unprivileged makes a command run as an ordinary user, and end with this process.
func Unprivileged(command *exec.Cmd) *exec.Cmd {
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGQUIT}
	if os.Getuid() == 0 {
		command.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return command
}

// WithFileLimit returns a command that cannot write past the given size of any file.
func WithFileLimit(bytes int, program string, arguments ...string) *exec.Cmd {
	return exec.Command("sh", append([]string{"-c", fmt.Sprintf(`trap '' XFSZ; ulimit -f %d; exec "$0" "$@"`, bytes/512), program}, arguments...)...)
}

func findPrograms() (string, error) {
	if initdb, err := exec.LookPath("initdb"); err == nil {
		return filepath.Dir(initdb), nil
	}
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); found != nil {
		return filepath.Dir(found[len(found)-1]), nil
	}
	return "", ErrNoPostgres
}

// NewPostgres creates a cluster and starts its server.
func NewPostgres() (p *Postgres, err error) {
	p = &Postgres{}
	if p.programs, err = findPrograms(); err != nil {
		return nil, err
	}
	if p.folder, err = os.MkdirTemp("", "umwelt-postgres"); err != nil {
		return nil, err
	}
	if err = p.create(); err == nil {
		err = p.Start(0)
	}
	if err != nil {
		p.Remove()
		return nil, err
	}
	return p, nil
}

func (p *Postgres) create() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer listener.Close()
	p.port = listener.Addr().(*net.TCPAddr).Port
	if err = os.WriteFile(filepath.Join(p.folder, "password"), []byte(Password), 0o644); err == nil && os.Getuid() == 0 {
		err = os.Chown(p.folder, nobody, nobody)
	}
	if err != nil {
		return err
	}
	initdb := Unprivileged(exec.Command(filepath.Join(p.programs, "initdb"),
		"-D", "data", "-U", "umwelt", "--pwfile", "password", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "--no-sync"))
	initdb.Dir = p.folder
	if output, err := initdb.CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w: %s", err, output)
	}
	return nil
}

// Start starts the server, with a limit on the size of its files unless that is 0, and waits until it answers.
func (p *Postgres) Start(fileLimit int) error {
	program := filepath.Join(p.programs, "postgres")
	arguments := []string{"-D", "data", "-h", "127.0.0.1", "-p", fmt.Sprint(p.port), "-k", "", "-c", "dynamic_shared_memory_type=sysv"}
	command := exec.Command(program, arguments...)
	if fileLimit > 0 {
		command = WithFileLimit(fileLimit, program, arguments...)
	}
	command.Dir = p.folder
	if err := Unprivileged(command).Start(); err != nil {
		return err
	}
	p.process = command
	_, err := backoff.Retry(context.Background(), func() (any, error) { return nil, Execute(p.URL("public"), "SELECT 1") },
		backoff.WithBackOff(backoff.NewConstantBackOff(20*time.Millisecond)), backoff.WithMaxElapsedTime(time.Minute))
	return err
}

// The ways to stop a server. After a crash it has to replay its log.
const (
	Orderly = syscall.SIGINT
	Crash   = syscall.SIGQUIT
)

// Stop ends the server.
func (p *Postgres) Stop(how syscall.Signal) {
	if p.process != nil {
		_ = p.process.Process.Signal(how) // it may have ended by itself
		_ = p.process.Wait()
		p.process = nil
	}
}

// Remove ends the server, and deletes its files.
func (p *Postgres) Remove() {
	p.Stop(Crash)
	_ = os.RemoveAll(p.folder)
}

// URL is the location of the store in a schema.
func (p *Postgres) URL(schema string) string {
	return fmt.Sprintf("postgres://umwelt:%s@127.0.0.1:%d/postgres?sslmode=disable&search_path=%s", Password, p.port, schema)
}

// NewSchema returns the location of a new schema, which holds no store yet.
func (p *Postgres) NewSchema() (string, error) {
	schema := fmt.Sprint("s", schemas.Add(1))
	return p.URL(schema), Execute(p.URL("public"), "CREATE SCHEMA "+schema)
}

var schemas atomic.Int64

// Direct opens a store's database without Umwelt, and as durably as Umwelt does.
func Direct(location string) (*sql.DB, error) {
	if store.IsURL(location) {
		return sql.Open("pgx", location)
	}
	return sql.Open("sqlite", location+"?_pragma=busy_timeout(30000)&_pragma=synchronous(EXTRA)")
}

// Execute runs SQL on a store's database.
func Execute(location, statements string) error {
	db, err := Direct(location)
	if err == nil {
		defer db.Close()
		_, err = db.Exec(statements)
	}
	return err
}
