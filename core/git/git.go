// Package git reads repositories through the git program.
//
// Users' revisions and paths reach git on its standard input, never as
// arguments, so none of them can be taken for an option.
package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"umwelt/core/change"
	"umwelt/core/document"
	"umwelt/core/source"
)

// Failed is the error for a git that is missing or that refuses the repository.
var Failed = change.ErrorCode("GIT_ERROR", "The git program is missing, or it failed.")

// Repository reads any number of objects through one git process. It is safe
// for concurrent use.
type Repository struct {
	folder string
	// prefix is the path of folder inside the work tree.
	prefix string
	limits document.Limits

	mutex    sync.Mutex
	process  *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
	stderr   bytes.Buffer
	// failure is set once the process has ended.
	failure error
}

// Open starts reading the repository that holds folder. The process ends with ctx.
func Open(ctx context.Context, folder string, limits document.Limits) (*Repository, error) {
	folder = cmp.Or(folder, ".")
	absolute, err := filepath.Abs(folder)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if err != nil {
		return nil, source.FileError(folder, err)
	}
	r := &Repository{folder: folder, prefix: ".", limits: limits}
	if top, found := source.Repository(absolute); found && !isBare(absolute) {
		prefix, _ := filepath.Rel(top, absolute) // top is an ancestor
		r.prefix = filepath.ToSlash(prefix)
	}
	if err := r.start(ctx); err != nil {
		return nil, cmp.Or(ctx.Err(), change.Errorf(Failed, nil, "cannot run git: %v", err))
	}
	context.AfterFunc(ctx, func() {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.stop(ctx.Err())
	})
	return r, nil
}

func isBare(folder string) bool {
	_, headErr := os.Stat(filepath.Join(folder, "HEAD"))
	_, objectsErr := os.Stat(filepath.Join(folder, "objects"))
	return headErr == nil && objectsErr == nil
}

func (r *Repository) start(ctx context.Context) (err error) {
	r.process = exec.CommandContext(ctx, "git", "cat-file", "--batch", "--follow-symlinks")
	r.process.Dir, r.process.Stderr = r.folder, &r.stderr
	if r.requests, err = r.process.StdinPipe(); err != nil {
		return err
	}
	replies, err := r.process.StdoutPipe()
	if err != nil {
		return err
	}
	r.replies = bufio.NewReader(replies)
	return r.process.Start()
}

// stop ends the process, and makes every later read fail with cause, or else
// with what git said.
func (r *Repository) stop(cause error) {
	if r.failure != nil {
		return
	}
	_ = r.process.Process.Kill()
	_ = r.process.Wait() // its message says more than its status
	r.failure = cmp.Or(cause, change.Errorf(Failed, nil, "%s: git failed: %s", r.folder, strings.TrimSpace(r.stderr.String())))
}

type object struct {
	id, kind string
	content  []byte
}

// object fetches what spec names. The name is for messages.
func (r *Repository) object(ctx context.Context, spec, name string) (object, error) {
	if strings.ContainsAny(spec, "\r\n\x00") {
		return object{}, change.Errorf(change.InvalidRequest, nil, "%q: a revision or path cannot hold a line break", name)
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.failure != nil {
		return object{}, r.failure
	}
	found, err := r.exchange(spec, name)
	if err != nil {
		if !change.HasCode(err, change.LimitExceeded) {
			err = ctx.Err()
		}
		r.stop(err)
		return object{}, r.failure
	}
	switch found.kind {
	case "blob", "tree", "commit", "tag":
		return found, nil
	case "symlink":
		return object{}, change.Errorf(source.OutsideRoot, nil, "%s: a symbolic link leads out of the repository", name)
	}
	return object{}, change.Errorf(change.NotFound, nil, "%s: not in the repository", name)
}

func (r *Repository) exchange(spec, name string) (object, error) {
	if _, err := fmt.Fprintln(r.requests, spec); err != nil {
		return object{}, err
	}
	header, err := r.replies.ReadString('\n')
	if err != nil {
		return object{}, err
	}
	// The header is "[ID] KIND SIZE", or "SPEC missing" with no content after it.
	fields := strings.Fields(header)
	size, err := strconv.ParseInt(fields[len(fields)-1], 10, 64)
	if err != nil {
		return object{}, nil //nolint:nilerr // no size means no object
	}
	if err := r.limits.CheckSize(name, size); err != nil {
		return object{}, err
	}
	content := make([]byte, size+1)
	_, err = io.ReadFull(r.replies, content)
	return object{id: fields[0], kind: fields[len(fields)-2], content: content[:size]}, err
}
