package follow

import (
	"encoding/json"
	"fmt"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
)

// A ConflictKind says how a log fails to extend the remembered one.
type ConflictKind string

// The kinds of conflict.
const (
	// Rollback is a checkpoint that is smaller than the remembered one. It may be of another tree as well.
	Rollback ConflictKind = "rollback"
	// Fork is a checkpoint whose tree never had the remembered head.
	Fork ConflictKind = "fork"
)

// A Conflict is the evidence of a rollback or a fork, as it is saved.
type Conflict struct {
	Kind   ConflictKind `json:"conflict"`
	Issuer string       `json:"issuer"`
	// Remembered and Served are signed notes. Served is null if the log has no checkpoint at all.
	Remembered string         `json:"remembered"`
	Served     canon.Optional `json:"served"`
	// ServedPrefix is set if the served tree is the larger. It is that tree's head at the remembered size,
	// and Proof is the consistency proof from there to the served head (RFC 6962, section 2.1.2).
	ServedPrefix *merkle.Head  `json:"served_prefix,omitzero"`
	Proof        []merkle.Hash `json:"proof,omitempty"`
	// RememberedKeys and ServedKeys are the key sets under which the two notes verified.
	RememberedKeys json.RawMessage `json:"remembered_keys"`
	ServedKeys     json.RawMessage `json:"served_keys"`
}

// A servedTree is the tree under a served checkpoint. What it returns has been checked against that.
type servedTree interface {
	rootAt(size int64) (merkle.Hash, error)
	proveGrowth(older, newer int64) ([]merkle.Hash, error)
}

// checkGrowth requires that a checkpoint, which one of some keys signed, extends the remembered one.
// If it does not, the evidence is saved beside the state file, and the state stays as it is.
func (f *follower) checkGrowth(served *merkle.Checkpoint, keys *keyring.Ring, tree servedTree) error {
	remembered := f.state.checkpoint
	conflict := &Conflict{Kind: Fork}
	switch {
	case sizeOf(served) < remembered.Size:
		conflict.Kind = Rollback
	case served.Head == remembered.Head:
		return nil
	case served.Size > remembered.Size:
		root, err := tree.rootAt(remembered.Size)
		if err != nil {
			return err
		}
		if root == remembered.Root {
			return nil
		}
		conflict.ServedPrefix = &merkle.Head{Size: remembered.Size, Root: root}
		// A host that withholds a tile of the proof must not be able to hide the fork by that.
		conflict.Proof, err = tree.proveGrowth(remembered.Size, served.Size)
		if err != nil {
			f.Warnf("the evidence lacks its consistency proof: %v", err)
		}
	}

	file, err := f.saveConflict(conflict, served, keys)
	whereabouts := "the signed checkpoints are in " + file
	if err != nil {
		whereabouts = fmt.Sprintf("the evidence could not be saved: %v", err)
	}
	if conflict.Kind == Rollback {
		return problem.Invalidf("rollback: the log had %d leaves and now has %d; %s", remembered.Size, sizeOf(served), whereabouts).
			Hintf("if the site was deployed minutes ago, a cache may be out of date, and the next run goes on as usual")
	}
	return problem.Invalidf("fork: the log of %d leaves does not extend the one of %d that was seen before; %s",
		served.Size, remembered.Size, whereabouts).
		Hintf("keep that file, and show it to the registry's operator and its other readers")
}

// saveConflict names the file after the two heads, so a later conflict never replaces an earlier one.
func (f *follower) saveConflict(conflict *Conflict, served *merkle.Checkpoint, keys *keyring.Ring) (file string, err error) {
	remembered := f.state.checkpoint
	conflict.Issuer = f.state.Issuer
	conflict.Remembered = remembered.Note
	conflict.RememberedKeys = f.state.Keys
	conflict.ServedKeys, err = keys.JWKS(remembered.Origin)
	if err != nil {
		return "", err
	}
	bodies := remembered.Body()
	if served != nil {
		conflict.Served = canon.Optional(served.Note)
		bodies = append(bodies, served.Body()...)
	}
	data, err := canon.Format(conflict)
	if err != nil {
		return "", err
	}
	file = fmt.Sprintf("%s.%s-%.12s.json", f.StateFile, conflict.Kind, canon.Hash(bodies))
	return file, disk.WriteFile(file, data)
}
