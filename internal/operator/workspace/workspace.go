// Package workspace opens a registry for its operator. A [Workspace] is the registry's folder,
// locked against other commands, with its configuration read and its whole log verified. It signs
// receipts and commits them. The other packages under operator are jobs that are done in one.
//
// Every job follows the same order: check the inputs, write files that are each valid by
// themselves, verify the whole log again, and commit. A job that only adds evidence to a clean work
// tree skips the second verification.
//
// No job keeps notes on its progress. Whatever a crash leaves behind is found in the files, and the
// next command finishes it. Only package git keeps notes, and those are about git's own steps.
package workspace

import (
	"context"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/privatekey"
)

// Options is how the operator runs the program.
type Options struct {
	// Env has the variables that locate the signing key, and those that subjects name.
	Env env.Env
	// Now dates what is signed.
	Now func() time.Time

	// KeyFile is the value of the --key-file flag.
	KeyFile string

	// Notef reports progress and Warnf reports a doubt, one line at a time. They may be called
	// from several goroutines.
	Notef, Warnf func(format string, args ...any)
}

// Timestamp returns the present time in the form that receipts have.
func (o Options) Timestamp() string {
	return canon.FormatTime(o.Now())
}

// An Access is what a caller means to do with a registry.
type Access int

// Each kind of access allows what those before it do.
const (
	// Read takes no lock.
	Read Access = iota
	// Build holds the registry's lock.
	Build
	// Write also needs a git repository, whose evidence is as it was committed.
	Write
	// Extend is Write for a job that only adds evidence, and neither pushes nor builds. It reads the log
	// with the shortcuts of [ledger.LoadToExtend].
	Extend
)

// A Workspace is an open registry: a verified log and the files around it.
type Workspace struct {
	Options

	Dir  string
	Root *os.Root
	Repo *git.Repo // nil in a copy that has no git repository

	// Config, Ledger and Writer are replaced by each call of Reload or Commit.
	Config *content.Config
	Ledger *ledger.Ledger
	Writer *store.Writer

	// Key is the operator's key. It is nil until LoadKey or RequireKey has read it.
	Key *privatekey.Key

	access    Access
	unlock    func() // nil unless the registry's lock is held
	leaveRepo func() // nil unless the repository is marked as in use

	// clean is set while git has all the evidence except what Writer has written.
	clean bool
	// newestWritten has, by subject, the id of the last receipt written since Ledger was read.
	newestWritten map[string]string
}

// Open verifies the registry that dir is in. The caller must close it.
func Open(ctx context.Context, dir string, access Access, opts Options) (*Workspace, error) {
	dir, err := content.FindRoot(dir)
	if err != nil {
		return nil, err
	}
	w, err := acquire(ctx, dir, access, opts)
	if err != nil {
		return nil, err
	}

	if access >= Write {
		err = w.loadForWriting(ctx)
	} else {
		err = w.Reload()
	}
	if err != nil {
		err = w.explainFailedLoad(ctx, err)
		w.Close()
		return nil, err
	}
	return w, nil
}

// OpenNew locks the git repository in dir, in which a registry is about to be created. It reads
// nothing, so the ledger is empty until the first commit.
func OpenNew(ctx context.Context, dir string, config *content.Config, opts Options) (*Workspace, error) {
	w, err := acquire(ctx, dir, Write, opts)
	if err != nil {
		return nil, err
	}
	w.reset(config, new(ledger.Ledger))
	return w, nil
}

// acquire opens the folder and takes the locks that the access needs.
func acquire(ctx context.Context, dir string, access Access, opts Options) (*Workspace, error) {
	repo := git.Open(dir)
	if access >= Write && repo == nil {
		return nil, problem.Usagef("%s is not the top of a git repository, so nothing can be committed", dir).
			Hintf("work in a clone")
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}

	w := &Workspace{Options: opts, Dir: dir, Root: root, Repo: repo, access: access}
	if err := w.lock(ctx); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// lock waits for other commands to finish. For a writer, it also repairs what git was left with if
// the last command was killed.
func (w *Workspace) lock(ctx context.Context) error {
	if w.access == Read {
		return nil
	}
	unlock, err := disk.Lock(ctx, w.Dir, func() {
		w.Notef("waiting for another command to finish with this registry")
	})
	if err != nil {
		return err
	}
	w.unlock = unlock
	if w.access < Write {
		return nil
	}

	leave, err := w.Repo.MarkBusy(ctx)
	if err != nil {
		return err
	}
	w.leaveRepo = leave

	repaired, err := w.Repo.CheckInterruptedCommit(ctx)
	if err != nil {
		return err
	}
	w.warnRepaired(repaired)
	return nil
}

// Close gives up the locks and the folder.
func (w *Workspace) Close() {
	if w.leaveRepo != nil {
		w.leaveRepo()
	}
	if w.unlock != nil {
		w.unlock()
	}
	w.Root.Close()
}

// loadForWriting verifies the log, and that its files are as they were committed. Both take long in
// a large registry, so git lists the changes while the log is being read.
func (w *Workspace) loadForWriting(ctx context.Context) error {
	var listing errgroup.Group
	var changes []git.Change
	listing.Go(func() error {
		var err error
		changes, err = w.Repo.Uncommitted(ctx, store.Dir, store.JWKSFile)
		return err
	})
	loadErr := w.Reload()
	listErr := listing.Wait()

	if loadErr != nil {
		return loadErr
	}
	if listErr != nil {
		return listErr
	}
	if err := w.checkUnedited(ctx, changes); err != nil {
		return err
	}
	w.clean = len(changes) == 0 && len(w.Ledger.Leftovers) == 0
	return nil
}

// Reload reads the configuration and verifies the log again, so that Ledger has what was written.
func (w *Workspace) Reload() error {
	config, err := content.ReadConfig(w.FS())
	if err != nil {
		return err
	}
	load := store.Load
	if w.access == Extend {
		load = store.LoadToExtend
	}
	log, err := load(disk.FS(w.Root))
	if err != nil {
		return err
	}
	w.reset(config, log)
	return config.CheckIssuer(log.Issuer)
}

// reset takes up a ledger, and forgets all that was noted about the one before.
func (w *Workspace) reset(config *content.Config, log *ledger.Ledger) {
	w.Config = config
	w.Ledger = log
	w.Writer = store.NewWriter(w.Root)
	w.clean = false
	w.newestWritten = map[string]string{}
}

// FS returns the registry's files.
func (w *Workspace) FS() fs.FS {
	return w.Root.FS()
}

// Exists reports whether the registry has a file or a folder.
func (w *Workspace) Exists(name string) bool {
	_, err := w.Root.Lstat(name)
	return err == nil
}

// WriteFile replaces one of the registry's files in a single step. Evidence, which is never
// replaced, goes through Writer.
func (w *Workspace) WriteFile(name string, data []byte) error {
	return disk.Write(w.Root, name, data, 0o644)
}

// Upstream returns where the registry is pushed, or nil if it has no remote.
func (w *Workspace) Upstream(ctx context.Context) (*git.Upstream, error) {
	if w.Repo == nil {
		return nil, nil
	}
	return w.Repo.Upstream(ctx)
}
