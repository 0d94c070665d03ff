package receipt

import "errors"

// TakesBack reports whether a type of receipt only ever withdraws something. Once it is
// sealed, such a receipt stays in force even if its key is revoked (keyring rule 3).
func (t Type) TakesBack() bool {
	return t == TypeRevocation || t == TypeTombstone || t == TypeAgentKeyRevocation
}

// A Revocation takes back every earlier result of its subject.
type Revocation struct {
	Header
	Reason string `json:"reason"`
}

func (r *Revocation) check() error {
	if r.Reason == "" {
		return errors.New("$.reason: missing")
	}
	return nil
}

// A Tombstone records that a subject was withdrawn. It excuses the absence of
// that subject's earlier receipts, and ends the use of its slug.
type Tombstone struct {
	Header
	Reason string `json:"reason,omitempty"`
	// Removed lists the objects that only this subject relied on, so that an
	// interrupted withdrawal can be finished without the deleted receipts.
	Removed []string `json:"removed_objects"`
}

func (t *Tombstone) check() error {
	return checkHashes(t.Removed)
}
