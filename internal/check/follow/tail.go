package follow

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/site/sitedata"
)

// errNeedsWholeLog means that the end of the log cannot be judged without the rest.
var errNeedsWholeLog = errors.New("the whole log must be read")

// readTail reads only what a site has added since the state was saved. If that is nothing, it makes
// one request, and another for cosignatures. Everything else is named by the first file or by a hash, so
// a cache cannot mix two deployments unnoticed.
func (f *follower) readTail(ctx context.Context) (*update, error) {
	read := func(name string, limit int) ([]byte, error) { return f.files.Read(ctx, name, limit) }
	index, served, err := readIndex(read)
	if err != nil {
		return nil, err
	}
	keys := f.state.keys
	if served == nil || served.Origin != f.state.checkpoint.Origin || keys.Signer(served) == nil {
		return nil, errNeedsWholeLog
	}
	if served.Size < f.state.checkpoint.Size {
		if err := f.checkNewerCopy(read); err != nil {
			return nil, err
		}
	}
	tiles := newTiles(read, served.Head)
	if err := f.checkGrowth(served, keys, tiles); err != nil {
		return nil, err
	}
	if !f.isAsBefore() {
		return nil, errNeedsWholeLog
	}
	if err := f.checkCosignatures(read, served); err != nil {
		return nil, err
	}

	update := &update{issuer: f.state.Issuer, checkpoint: served, keys: keys}
	update.object = func(hash string) ([]byte, error) { return readObject(read, hash) }
	if served.Size == f.state.Next {
		return update, nil
	}
	if keys.Signer(served) != keys.Active() {
		return nil, errNeedsWholeLog
	}
	leaves, err := f.wantedLeaves(tiles)
	if err != nil {
		return nil, err
	}
	update.entries, err = findReceipts(index, read, leaves, f.Subjects)
	if err != nil {
		return nil, err
	}
	return update, f.checkEntries(update.entries)
}

func readIndex(read sitedata.ReadFunc) (*sitedata.PackIndex, *merkle.Checkpoint, error) {
	data, err := read(sitedata.PackIndexFile, sitedata.MaxPackIndexSize)
	if err != nil {
		return nil, nil, unreadable(err)
	}
	index, err := sitedata.ParsePackIndex(data)
	if err != nil {
		return nil, nil, unreadable(err)
	}
	if index.Checkpoint == "" {
		return index, nil, nil
	}
	checkpoint, err := merkle.ParseCheckpoint(string(index.Checkpoint))
	if err != nil {
		return nil, nil, unreadable(fmt.Errorf("%s: %w", sitedata.PackIndexFile, err))
	}
	return index, checkpoint, nil
}

// readCheckpoint returns the site's other copy of its checkpoint, which has the cosignatures.
func readCheckpoint(read sitedata.ReadFunc) (*merkle.Checkpoint, error) {
	note, err := read(sitedata.CheckpointFile, merkle.MaxCheckpointSize)
	if err != nil {
		return nil, unreadable(err)
	}
	checkpoint, err := merkle.ParseCheckpoint(string(note))
	if err != nil {
		return nil, unreadable(fmt.Errorf("%s: %w", sitedata.CheckpointFile, err))
	}
	return checkpoint, nil
}

// checkNewerCopy returns an error if the site still serves a checkpoint as large as the remembered one. A
// smaller one in its index is then the work of a cache, and no rollback.
func (f *follower) checkNewerCopy(read sitedata.ReadFunc) error {
	other, err := readCheckpoint(read)
	if err != nil || other.Size < f.state.checkpoint.Size || f.state.keys.Signer(other) == nil {
		return nil
	}
	if err := f.checkNoFork(read, other); err != nil {
		return err
	}
	return unreadable(fmt.Errorf("%s is older than %s", sitedata.PackIndexFile, sitedata.CheckpointFile))
}

// checkNoFork judges the site's second checkpoint, so that a fork cannot pass for a stale cache.
func (f *follower) checkNoFork(read sitedata.ReadFunc, other *merkle.Checkpoint) error {
	remembered := f.state.checkpoint
	if other.Origin != remembered.Origin || other.Size < remembered.Size || f.state.keys.Signer(other) == nil {
		return nil
	}
	return f.checkGrowth(other, f.state.keys, newTiles(read, other.Head))
}

func (f *follower) checkCosignatures(read sitedata.ReadFunc, served *merkle.Checkpoint) error {
	if f.Witnesses == nil {
		return nil
	}
	cosigned, err := readCheckpoint(read)
	if err != nil {
		return err
	}
	if !bytes.Equal(cosigned.Body(), served.Body()) {
		if err := f.checkNoFork(read, cosigned); err != nil {
			return err
		}
		return unreadable(fmt.Errorf("%s and %s are of different deployments", sitedata.PackIndexFile, sitedata.CheckpointFile))
	}
	return f.checkWitnesses(cosigned)
}

// isAsBefore reports whether the state was made with the same pin, and has checked every slug.
func (f *follower) isAsBefore() bool {
	pin, err := f.pinDigest()
	if err != nil || pin != f.state.Pin {
		return false
	}
	isNewSubject := func(subject string) bool { return !slices.Contains(f.state.Subjects, subject) }
	return !slices.ContainsFunc(f.Subjects, isNewSubject)
}

// wantedLeaves returns the new leaves of the subjects that are followed, and those of no subject, since
// any of the latter may be a key event.
func (f *follower) wantedLeaves(tiles *tiles) ([]placedLeaf, error) {
	leaves, err := tiles.leaves(f.state.Next, tiles.head.Size)
	if err != nil {
		return nil, err
	}
	// The last leaf must be a head, which is never news. If it is a subject's, the whole log shows the fault.
	if f.state.keys.RequiresHead(tiles.head.Size) {
		last := len(leaves) - 1
		if last < 0 || leaves[last].Subject != noSubject {
			return nil, errNeedsWholeLog
		}
		leaves = leaves[:last]
	}
	if len(f.Subjects) == 0 {
		return leaves, nil
	}
	isFollowed := map[subjectHash]bool{noSubject: true}
	for _, subject := range f.Subjects {
		isFollowed[merkle.SubjectHash(subject)] = true
	}
	return slices.DeleteFunc(leaves, func(leaf placedLeaf) bool { return !isFollowed[leaf.Subject] }), nil
}

// checkEntries requires that the active key signed each receipt, and that none changes the keys.
func (f *follower) checkEntries(entries []entry) error {
	active := f.state.keys.Active()
	for _, entry := range entries {
		_, isKeyEvent := entry.Body.(receipt.KeyEvent)
		if isKeyEvent || entry.KeyID != active.ID || entry.Issuer != f.state.Issuer {
			return errNeedsWholeLog
		}
		if err := entry.Verify(active.Public); err != nil {
			return problem.Invalidf("receipt %s: %w", receipt.Short(entry.ID), err)
		}
		if err := entry.CheckKnown(); err != nil {
			return problem.Unknownf("receipt %s: %w", receipt.Short(entry.ID), err).Hintf("upgrade passport")
		}
	}
	return nil
}

func readObject(read sitedata.ReadFunc, hash string) ([]byte, error) {
	name := sitedata.ObjectPath(hash)
	stored, err := read(name, ledger.MaxObjectSize)
	if err != nil {
		return nil, err
	}
	canonical, err := canon.Exact(stored)
	if err != nil || canon.Hash(canonical) != hash {
		return nil, fmt.Errorf("%s: its content does not have that hash", name)
	}
	return canonical, nil
}

// unreadable explains a file that is missing or is not the one that was signed for. Nothing signs what
// a host does, so that is no verdict on the registry.
func unreadable(err error) error {
	_, isExplained := errors.AsType[*problem.Error](err)
	if isExplained {
		return err
	}
	return problem.Unknownf("%w", err).
		Hintf(`nothing was told or lost; a cache may be out of date, so try again later, or run "passport audit"`)
}
