package publish

import (
	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/pending"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/operator/workspace"
)

// An anchorRequest is the signature that a retiring key leaves behind for a pending anchor.
type anchorRequest struct {
	Signature []byte `json:"signature"`
}

const maxAnchorRequestSize = 4 << 10

func pendingAnchors(w *workspace.Workspace) []pending.Artifact {
	if !w.Config.Anchor.Enabled() {
		return nil
	}
	return pending.Anchors(w.FS(), w.Ledger)
}

// CountPendingAnchors returns how many anchors are missing and can still be made.
func CountPendingAnchors(w *workspace.Workspace) int {
	return len(pendingAnchors(w))
}

// SaveAnchorRequests stores a key's signature for each anchor that it owes, so that those anchors
// can be made once the key is gone. The signatures are deterministic, so after a failure it writes
// the same files again.
func SaveAnchorRequests(w *workspace.Workspace, key *privatekey.Key) error {
	if !w.Config.Anchor.Enabled() {
		return nil
	}
	for _, a := range pending.Unanchored(w.Ledger) {
		if a.Key.ID != key.ID {
			continue
		}
		signature, err := key.SignArtifact(a.Content)
		if err != nil {
			return err
		}
		request, err := canon.Marshal(anchorRequest{Signature: signature})
		if err != nil {
			return err
		}
		if err := w.Writer.JSON(store.RequestPath(a.Name), request); err != nil {
			return err
		}
	}
	return nil
}

// artifactSignature returns the signature to submit for an artifact: a new one by the active key,
// or the one that a retired key left.
func artifactSignature(w *workspace.Workspace, a pending.Artifact) ([]byte, error) {
	if a.SignedByActiveKey() {
		return w.Key.SignArtifact(a.Content)
	}
	data, err := text.ReadFS(w.FS(), store.RequestPath(a.Name), maxAnchorRequestSize)
	if err != nil {
		return nil, err
	}
	var request anchorRequest
	if err := canon.Unmarshal(data, &request); err != nil {
		return nil, err
	}
	return request.Signature, nil
}
