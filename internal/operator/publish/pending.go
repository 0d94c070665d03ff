package publish

import (
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/receipt"
)

// An artifact is a receipt or a checkpoint that has no anchor.
type artifact struct {
	name    string // its file in the registry
	content []byte // the bytes to anchor
	key     *keyring.Key
}

func (a artifact) signedByActiveKey() bool {
	return a.key.Status == keyring.Active
}

// An anchorRequest is the signature that a retiring key leaves behind for a pending anchor.
type anchorRequest struct {
	Signature []byte `json:"signature"`
}

const maxAnchorRequestSize = 4 << 10

// unanchored returns everything that should have an anchor of its own and has none. Checkpoints
// come first, since each of them dates many receipts.
func unanchored(w *workspace.Workspace) []artifact {
	if !w.Config.Anchor.Enabled() {
		return nil
	}
	var artifacts []artifact
	for _, epoch := range w.Ledger.Epochs {
		if epoch.Anchor == nil {
			artifacts = append(artifacts, artifact{name: epoch.Name, content: epoch.Body(), key: epoch.Key})
		}
	}
	for _, entry := range history.All(w.Ledger) {
		if entry.Anchor == nil && needsOwnAnchor(entry) {
			key := w.Ledger.Keys.Find(entry.KeyID)
			artifacts = append(artifacts, artifact{name: entry.Name, content: entry.Envelope.Payload, key: key})
		}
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

// pendingAnchors returns the artifacts that can still be anchored. What a revoked key signed, or a
// lost key that left no request, is dated by a later checkpoint instead.
func pendingAnchors(w *workspace.Workspace) []artifact {
	return slices.DeleteFunc(unanchored(w), func(a artifact) bool {
		if a.key.Status == keyring.Retired {
			return !w.Exists(store.RequestPath(a.name))
		}
		return a.key.Status == keyring.Revoked
	})
}

// CountPendingAnchors returns how many anchors are missing and can still be made.
func CountPendingAnchors(w *workspace.Workspace) int {
	return len(pendingAnchors(w))
}

// SaveAnchorRequests stores a key's signature for each anchor that it owes, so that those anchors
// can be made once the key is gone. The signatures are deterministic, so after a failure it writes
// the same files again.
func SaveAnchorRequests(w *workspace.Workspace, key *privatekey.Key) error {
	for _, a := range unanchored(w) {
		if a.key.ID != key.ID {
			continue
		}
		signature, err := key.SignArtifact(a.content)
		if err != nil {
			return err
		}
		request, err := canon.Marshal(anchorRequest{Signature: signature})
		if err != nil {
			return err
		}
		if err := w.Writer.JSON(store.RequestPath(a.name), request); err != nil {
			return err
		}
	}
	return nil
}

// artifactSignature returns the signature to submit for an artifact: a new one by the active key,
// or the one that a retired key left.
func artifactSignature(w *workspace.Workspace, a artifact) ([]byte, error) {
	if a.signedByActiveKey() {
		return w.Key.SignArtifact(a.content)
	}
	data, err := text.ReadFS(w.FS(), store.RequestPath(a.name), maxAnchorRequestSize)
	if err != nil {
		return nil, err
	}
	var request anchorRequest
	if err := canon.Unmarshal(data, &request); err != nil {
		return nil, err
	}
	return request.Signature, nil
}
