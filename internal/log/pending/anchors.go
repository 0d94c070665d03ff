package pending

import (
	"io/fs"
	"slices"

	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/receipt"
)

// An Artifact is a receipt or a checkpoint that has no anchor.
type Artifact struct {
	Name    string // its file in the registry
	Content []byte // the bytes to anchor
	Key     *keyring.Key

	sealedIn *ledger.Epoch // nil for a receipt that is not sealed
}

// SignedByActiveKey reports whether the key that may sign today signed the artifact.
func (a Artifact) SignedByActiveKey() bool {
	return a.Key.Status == keyring.Active
}

// Unanchored returns everything that should have an anchor of its own and has none. Checkpoints come
// first, since each of them dates many receipts.
func Unanchored(l *ledger.Ledger) []Artifact {
	var artifacts []Artifact
	for _, epoch := range l.Epochs {
		if epoch.Anchor == nil {
			artifacts = append(artifacts, Artifact{Name: epoch.Name, Content: epoch.Body(), Key: epoch.Key, sealedIn: epoch})
		}
	}
	for _, entry := range history.All(l) {
		if entry.Anchor != nil || !needsOwnAnchor(entry) {
			continue
		}
		artifact := Artifact{Name: entry.Name, Content: entry.Envelope.Payload, Key: l.Keys.Find(entry.KeyID)}
		if entry.Sealed {
			artifact.sealedIn = l.EpochsSince(entry)[0]
		}
		artifacts = append(artifacts, artifact)
	}
	return artifacts
}

// needsOwnAnchor reports whether a receipt is anchored by itself. The checkpoint's anchor is date enough
// for one that brings no news of a subject or a key. A head and an upgrade must have no anchor of their
// own, since they are dropped with a seal that loses its race.
func needsOwnAnchor(entry *ledger.Entry) bool {
	switch entry.Type {
	case receipt.TypeObservation:
		observation := entry.Observed()
		return observation.MovedFrom != nil || observation.ChangesHash != "" && observation.IsNews()
	case receipt.TypeCreation, receipt.TypeOutcome, receipt.TypeRound, receipt.TypeHead, receipt.TypeUpgrade:
		return false
	default:
		return true
	}
}

// Anchors returns the artifacts of the registry in fsys that can still be anchored. What a revoked key
// signed, or a lost key that left no request, is dated by a later checkpoint instead.
func Anchors(fsys fs.FS, l *ledger.Ledger) []Artifact {
	return slices.DeleteFunc(Unanchored(l), func(a Artifact) bool {
		if a.Key.Status == keyring.Retired {
			_, err := fs.Lstat(fsys, store.RequestPath(a.Name))
			return err != nil
		}
		return a.Key.Status == keyring.Revoked
	})
}
