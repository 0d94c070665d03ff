package workspace

import (
	"errors"
	"fmt"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
)

// ErrUnreadable marks evidence that was not stored, because a reader would refuse it.
// It is the fault of one subject, and leaves the registry as it was.
var ErrUnreadable = errors.New("readers would refuse the evidence, so it is not recorded")

// readBack reads a receipt and its new objects as a reader will, within a reader's limits.
// Evidence is never removed, so one file past a limit would stop every later command.
func (w *Workspace) readBack(signed *receipt.Receipt, objects [][]byte) error {
	file, err := signed.File()
	if err != nil {
		return err
	}
	if len(file) > receipt.MaxSize {
		return fmt.Errorf("the receipt has %d bytes, and the limit is %d", len(file), receipt.MaxSize)
	}
	parsed, err := receipt.Parse(file)
	if err != nil {
		return err
	}
	if len(objects) == 0 {
		return nil
	}

	byHash := map[string][]byte{}
	for _, object := range objects {
		if size := canon.IndentedSize(object); size > ledger.MaxObjectSize {
			return fmt.Errorf("an object has %d bytes, and the limit is %d", size, ledger.MaxObjectSize)
		}
		if err := canon.CheckDepth(object, canon.MaxDepth); err != nil {
			return err
		}
		byHash[canon.Hash(object)] = object
	}
	object := func(hash string) ([]byte, error) {
		if data, isNew := byHash[hash]; isNew {
			return data, nil
		}
		return w.Ledger.Object(hash)
	}
	if observation := parsed.Observed(); observation != nil {
		if err := readBackObservation(observation, object); err != nil {
			return err
		}
	}
	return readBackPassport(parsed, object)
}

// readBackObservation does what the next run and the page of a change will.
func readBackObservation(observation *receipt.Observation, object func(hash string) ([]byte, error)) error {
	restored, err := passport.Restore(observation, object)
	if err != nil {
		return err
	}
	if _, err := known.Protocols.Rederive(restored); err != nil {
		return err
	}
	if observation.ChangesHash == "" {
		return nil
	}
	changes, err := object(string(observation.ChangesHash))
	if err != nil {
		return err
	}
	return canon.Unmarshal(changes, new(change.Comparison))
}

// readBackPassport writes the passport that rests on one receipt, and parses it as a verifier does.
func readBackPassport(signed *receipt.Receipt, object func(hash string) ([]byte, error)) error {
	composed, err := passport.Compose(passport.Inputs{
		History:    []*receipt.Receipt{signed},
		KeyRevoked: func(string) bool { return false },
		Proofs:     func(*receipt.Receipt) passport.Proofs { return passport.Proofs{} },
		Object:     object,
	})
	if err != nil {
		return err
	}
	file, err := canon.Format(composed)
	if err != nil {
		return err
	}
	if len(file) > passport.MaxSize {
		return fmt.Errorf("the passport would have %d bytes, and the limit is %d", len(file), passport.MaxSize)
	}
	if err := canon.CheckDepth(file, canon.MaxDepth); err != nil {
		return err
	}
	return canon.Unmarshal(file, new(passport.Passport))
}
