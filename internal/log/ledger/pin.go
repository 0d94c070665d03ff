package ledger

import (
	"fmt"

	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/receipt"
)

// CheckPin requires that following the log's key events from a reader's pinned keys gives exactly the
// log's keys. With a weaker rule, whoever kept a retired key could show a log in which that key never
// retired. The log must be one that this release can read in full.
func (l *Ledger) CheckPin(pinned *keyring.Ring) error {
	followed, err := receipt.Follow(pinned, Receipts(l.KeyEvents()))
	if err != nil {
		return err
	}
	for _, logged := range l.Keys.Keys {
		if followed.Find(logged.ID) == nil {
			return fmt.Errorf("the log uses key %s, which the pinned keys do not lead to", logged.ID)
		}
	}
	for _, key := range followed.Keys {
		logged := l.Keys.Find(key.ID)
		if logged == nil {
			return fmt.Errorf("key %s is not in the log: the log is cut short, forked or another registry's", key.ID)
		}
		if !SameTerm(key, logged) {
			return fmt.Errorf("key %s is %s, but the log tells its history otherwise: the log is cut short or forked", key.ID, key.Status)
		}
	}
	if followed.HeadsFrom != l.Keys.HeadsFrom {
		return fmt.Errorf("the pinned keys require heads from size %d, and the log does not: it is cut short or forked", followed.HeadsFrom)
	}
	return nil
}

// SameTerm reports whether two records of a key agree on its status, its checkpoint key and the tree at
// which its term ended.
func SameTerm(a, b *keyring.Key) bool {
	if a.Status != b.Status || !a.Checkpoint.Equal(b.Checkpoint) {
		return false
	}
	if a.FinalTree == nil || b.FinalTree == nil {
		return a.FinalTree == b.FinalTree
	}
	return *a.FinalTree == *b.FinalTree
}
