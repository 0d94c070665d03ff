package workspace

import (
	"fmt"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
)

// readBack reads a receipt and its new objects as a reader will, within a reader's limits. Evidence
// is never removed, so a single file past a limit would stop every later command.
func (w *Workspace) readBack(signed *receipt.Receipt, objects [][]byte) error {
	parsed, err := readBackReceipt(signed)
	if err != nil {
		return err
	}
	if len(objects) == 0 {
		return nil
	}

	newObjects := map[string][]byte{}
	for _, object := range objects {
		if err := checkObjectLimits(object); err != nil {
			return err
		}
		newObjects[canon.Hash(object)] = object
	}
	readObject := func(hash string) ([]byte, error) {
		if object, ok := newObjects[hash]; ok {
			return object, nil
		}
		return w.Ledger.Object(hash)
	}

	if parsed.Round() != nil || parsed.StatusOfRelease() != nil {
		return nil // No passport rests on such a receipt alone.
	}
	observation := parsed.Observed()
	if observation != nil {
		if err := readBackObservation(observation, readObject); err != nil {
			return err
		}
		if !observation.IsCurrent() {
			return nil
		}
	}
	return readBackPassport(parsed, readObject)
}

// readBackReceipt parses the file that a receipt will be stored as.
func readBackReceipt(signed *receipt.Receipt) (*receipt.Receipt, error) {
	file, err := signed.File()
	if err != nil {
		return nil, err
	}
	if len(file) > receipt.MaxSize {
		return nil, fmt.Errorf("the receipt has %d bytes, and the limit is %d", len(file), receipt.MaxSize)
	}
	return receipt.Parse(file)
}

func checkObjectLimits(object []byte) error {
	size := canon.IndentedSize(object)
	if size > ledger.MaxObjectSize {
		return fmt.Errorf("an object has %d bytes, and the limit is %d", size, ledger.MaxObjectSize)
	}
	return canon.CheckDepth(object, canon.MaxDepth)
}

// readBackObservation restores an observation as the next run will, and reads its changes as the
// page that shows them will.
func readBackObservation(observation *receipt.Observation, readObject receipt.ObjectReader) error {
	// Nothing is ever compared with a bounded observation, since it has no inventory.
	if observation.Bounded == nil {
		restored, err := passport.Restore(observation, inventoryReader(readObject))
		if err != nil {
			return err
		}
		if _, err := known.Protocols.Rederive(restored); err != nil {
			return err
		}
	}

	if observation.ChangesHash == "" {
		return nil
	}
	changes, err := readObject(string(observation.ChangesHash))
	if err != nil {
		return err
	}
	return canon.Unmarshal(changes, new(change.Comparison))
}

// readBackPassport composes the passport that rests on one receipt, and parses it as a verifier does.
func readBackPassport(signed *receipt.Receipt, readObject receipt.ObjectReader) error {
	composed, err := passport.Compose(passport.Inputs{
		History:    []*receipt.Receipt{signed},
		KeyRevoked: func(string) bool { return false },
		Proofs:     func(*receipt.Receipt) passport.Proofs { return passport.Proofs{} },
		Manifest:   readObject,
		Inventory:  inventoryReader(readObject),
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

func inventoryReader(readObject receipt.ObjectReader) func(*receipt.Observation) ([]byte, error) {
	return func(observation *receipt.Observation) ([]byte, error) { return observation.ReadInventory(readObject) }
}
