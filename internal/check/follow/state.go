package follow

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/gofrs/flock"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
)

const (
	stateVersion = 1
	// maxStateSize allows for the largest key set and checkpoint, and for thousands of slugs.
	maxStateSize = 4 << 20
	// lockTimeout is how long a follower waits for another that has the same state file.
	lockTimeout = 10 * time.Minute
)

// savedState is the content of a state file. It has nothing that a subject wrote, so it may be committed.
type savedState struct {
	Version int    `json:"follow_version"`
	Issuer  string `json:"issuer"`
	// Checkpoint is the newest that was accepted, or null if nothing was sealed.
	Checkpoint canon.Optional `json:"checkpoint"`
	// Next is the index of the first leaf that is not known to have been told.
	Next int64 `json:"next"`
	// Begun is past Next if a delivery was begun and not finished. The leaves between may have been told.
	Begun int64 `json:"begun"`
	// Keys is the registry's key set. It was found to follow from the pinned keys whose digest is Pin.
	Keys json.RawMessage `json:"keys"`
	Pin  string          `json:"pin"`
	// Subjects are those that were named, and were found in the log.
	Subjects []string `json:"subjects"`
}

// A state is a state file that this process has locked.
type state struct {
	savedState
	isNew bool
	// checkpoint and keys are as the file had them. Both are nil in a new state.
	checkpoint *merkle.Checkpoint
	keys       *keyring.Ring

	file   string
	onDisk []byte
	lock   *flock.Flock
}

// openState locks and reads a state file, which need not exist. Without the lock, two followers that
// overlap would both tell the same news.
func openState(ctx context.Context, file string) (*state, error) {
	ctx, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	s := &state{file: file, lock: flock.New(file + ".lock")}
	_, err := s.lock.TryLockContext(ctx, 50*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, problem.Unknownf("another follower has been using %s for over %s", file, lockTimeout)
	}
	if err != nil {
		return nil, problem.Usagef("--state: %w", err).Hintf("name a file in a folder that you can write to")
	}
	if err := s.read(); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *state) close() {
	s.lock.Close()
}

func (s *state) read() error {
	data, err := text.ReadFile(s.file, maxStateSize)
	if errors.Is(err, fs.ErrNotExist) {
		s.isNew = true
		s.Version = stateVersion
		return nil
	}
	if err != nil {
		return problem.Usagef("--state: %w", err)
	}
	s.onDisk = data

	err = s.parse(data)
	if s.Version > stateVersion {
		return problem.Unknownf("%s: a later release wrote it (follow_version %d)", s.file, s.Version).Hintf("upgrade passport")
	}
	if err != nil {
		return problem.Usagef("%s is not the state of a follower: %w", s.file, err).
			Hintf("restore it, or name a file that does not exist to follow from now on")
	}
	return nil
}

func (s *state) parse(data []byte) error {
	if err := canon.Extract(data, &s.savedState); err != nil {
		return err
	}
	if s.Version != stateVersion {
		return fmt.Errorf("$.follow_version: want %d", stateVersion)
	}
	var err error
	s.keys, err = keyring.ParseJWKS(s.Keys)
	if err != nil {
		return fmt.Errorf("$.keys: %w", err)
	}
	if s.Checkpoint != "" {
		s.checkpoint, err = merkle.ParseCheckpoint(string(s.Checkpoint))
		if err != nil {
			return fmt.Errorf("$.checkpoint: %w", err)
		}
		// An edited checkpoint would otherwise be blamed on the registry, as a fork.
		if s.checkpoint.Origin != merkle.Origin(s.Issuer) || s.keys.Signer(s.checkpoint) == nil {
			return errors.New("$.checkpoint: it is not signed for this issuer by any of these keys")
		}
	}
	if s.Next < 0 || s.Next > sizeOf(s.checkpoint) {
		return errors.New("$.next: want a number from 0 to the size of the checkpoint")
	}
	return nil
}

// save replaces the file in one step, unless it would stay the same.
func (s *state) save() error {
	data, err := canon.Format(s.savedState)
	if err != nil {
		return err
	}
	if bytes.Equal(data, s.onDisk) {
		return nil
	}
	if err := disk.WriteFile(s.file, data); err != nil {
		return fmt.Errorf("--state: %w", err)
	}
	s.onDisk = data
	return nil
}
