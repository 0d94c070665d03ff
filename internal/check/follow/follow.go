// Package follow tells a reader what is new in a registry since the last look.
//
// A state file remembers the newest checkpoint that was seen, and the first leaf that has not been told.
// [Run] requires the log to extend that checkpoint, turns the later leaves into [News], and gives them
// to a [Destination]. Each leaf has one place in the log, so no host can make a follower skip or repeat one.
//
// A site is usually read from its end: the index of the log, the tiles of the new leaves, and the newest
// packs. That is enough while one key signs everything. The first look, a change of keys, and a clone
// go through package reader, which applies every rule to the whole log.
package follow

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/slug"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/check/reader"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/witness"
	"github.com/passport/passport/internal/site/fetch"
)

// Options say what to follow, and whom to trust.
type Options struct {
	// Address is a clone, a built site or a site's URL.
	Address      string
	AllowPrivate bool
	StateFile    string
	// Keys are the reader's pinned keys. Issuer may be empty.
	Keys   *keyring.Ring
	Issuer string
	// Witnesses, unless it is nil, must be met by a checkpoint before anything under it is told.
	Witnesses *witness.Policy
	// Subjects is empty to follow all of them.
	Subjects []string
	// MinClass is the lowest class that is told.
	MinClass change.Class
	// FromStart makes a first look tell the whole log. Otherwise it tells nothing.
	FromStart bool
	Warnf     func(format string, args ...any)
}

// A Result is what one look found.
type Result struct {
	Issuer string `json:"issuer"`
	// FirstLook is set if there was no state file.
	FirstLook bool `json:"first_look"`
	// From and TreeSize bound the leaves that were new.
	From     int64   `json:"from"`
	TreeSize int64   `json:"tree_size"`
	News     []*News `json:"news"`
}

// An update is what a log has beyond a follower's state. All of it has been checked.
type update struct {
	issuer string
	// checkpoint is nil if nothing is sealed.
	checkpoint *merkle.Checkpoint
	keys       *keyring.Ring
	// entries are in the log's order, and are of the subjects that are followed, or of none.
	entries []entry
	// object returns the checked bytes of an object.
	object func(hash string) ([]byte, error)
}

// An entry is a sealed receipt and its place in the log.
type entry struct {
	*receipt.Receipt
	index int64
}

// A follower is one look at a registry.
type follower struct {
	Options
	files    *fetch.Site
	registry *reader.Registry
	state    *state
}

// Run looks at a registry once, and tells the destination what is new. After any error, running it again
// tells what was left.
func Run(ctx context.Context, opts Options, destination Destination) (*Result, error) {
	for _, name := range opts.Subjects {
		if err := slug.Check(name); err != nil {
			return nil, problem.Usagef("%w", err)
		}
	}
	opts.Subjects = slices.Compact(slices.Sorted(slices.Values(opts.Subjects)))
	opts.Issuer = strings.TrimRight(opts.Issuer, "/")

	files, err := fetch.Open(opts.Address, opts.AllowPrivate)
	if err != nil {
		return nil, err
	}
	defer files.Close()
	state, err := openState(ctx, opts.StateFile)
	if err != nil {
		return nil, err
	}
	defer state.close()

	// The follower compares the keys with the pin itself, once it has looked for a conflict.
	registry := reader.New(files, reader.Trust{Issuer: opts.Issuer})
	f := &follower{Options: opts, files: files, registry: registry, state: state}
	return f.look(ctx, destination)
}

func (f *follower) look(ctx context.Context, destination Destination) (*Result, error) {
	if !f.state.isNew && f.Issuer != "" && f.Issuer != f.state.Issuer {
		return nil, f.errOtherRegistry(f.Issuer)
	}
	update, err := f.read(ctx)
	if err != nil {
		return nil, err
	}
	result := &Result{
		Issuer:    update.issuer,
		FirstLook: f.state.isNew,
		From:      f.state.Next,
		TreeSize:  sizeOf(update.checkpoint),
		News:      []*News{},
	}
	if f.state.isNew && !f.FromStart {
		result.From = result.TreeSize
	}
	if err := f.addNews(result, update); err != nil {
		return nil, err
	}
	if err := f.remember(update, result.From); err != nil {
		return nil, err
	}
	return result, f.deliver(ctx, result, destination)
}

// read reads the end of a site's log if that is enough, and otherwise the whole log.
func (f *follower) read(ctx context.Context) (*update, error) {
	if f.registry.IsClone() || f.state.checkpoint == nil {
		return f.readWhole(ctx)
	}
	update, err := f.readTail(ctx)
	if errors.Is(err, errNeedsWholeLog) {
		return f.readWhole(ctx)
	}
	return update, err
}

// checkWitnesses applies the reader's policy to a checkpoint that has its cosignatures, or is nil.
func (f *follower) checkWitnesses(cosigned *merkle.Checkpoint) error {
	if f.Witnesses == nil {
		return nil
	}
	if _, err := f.Witnesses.Check(cosigned); err != nil {
		return fmt.Errorf("--witness-policy: %w", err)
	}
	return nil
}

// remember puts an update in the state, which is not yet saved.
func (f *follower) remember(update *update, next int64) error {
	keys, err := update.keys.JWKS(merkle.Origin(update.issuer))
	if err != nil {
		return err
	}
	f.state.Issuer = update.issuer
	f.state.Keys = keys
	f.state.Next = next
	f.state.Subjects = f.Subjects
	if update.checkpoint != nil {
		f.state.Checkpoint = canon.Optional(update.checkpoint.Note)
	}
	f.state.Pin, err = f.pinDigest()
	return err
}

// pinDigest identifies the pinned keys, however their file was saved.
func (f *follower) pinDigest() (string, error) {
	jwks, err := f.Keys.JWKS(merkle.Origin(f.state.Issuer))
	if err != nil {
		return "", fmt.Errorf("--jwks: %w", err)
	}
	return canon.Hash(jwks), nil
}

// follows reports whether the follower needs the receipts of a subject. It needs those that have none.
func (f *follower) follows(subject string) bool {
	return subject == "" || len(f.Subjects) == 0 || slices.Contains(f.Subjects, subject)
}

func (f *follower) errOtherRegistry(name string) error {
	return problem.Invalidf("%s follows %s, not %s", f.StateFile, text.Quote(f.state.Issuer), text.Quote(name)).
		Hintf("check the address; each registry needs a state file of its own")
}

func sizeOf(checkpoint *merkle.Checkpoint) int64 {
	if checkpoint == nil {
		return 0
	}
	return checkpoint.Size
}
