package verify

import (
	"cmp"
	"encoding/json"
	"errors"

	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/snapshot"
)

// Proof checks a bare proof: a page of a site's e/SLUG/proofs/, one of its proofs, or
// one merkleProof. That is arithmetic, which anyone can get right for a tree of their
// own making, so a valid result still has [RootNotEstablished]. To tie pages to a
// signed root, see [Options.ReadProofs].
func Proof(data []byte) *TrustResult {
	r := newReport(KindProof)
	if r.MerkleProofValid = r.holds(checkBare(data)); r.MerkleProofValid {
		r.warn(refuse(CodeRootNotEstablished, "the hashes lead to the root that the proof names, but nothing here shows that any issuer signed that root"))
	}
	return r.conclude()
}

func checkBare(saved []byte) error {
	data, err := readTrust(saved)
	if err != nil {
		return err
	}
	var members map[string]json.RawMessage
	if err := cmp.Or(canon.CheckDepth(data, canon.MaxDepth), canon.Unmarshal(data, &members)); err != nil {
		return err
	}
	var page snapshot.Page
	switch {
	case members["proofs"] != nil:
		if err = canon.Unmarshal(data, &page); err == nil && page.Context != snapshot.PageContext {
			err = refuse(CodeUnsupportedVersion, "this release reads the context %s", snapshot.PageContext)
		} else if err == nil && len(page.Events) == 0 {
			err = errors.New("the page has no proof to check")
		}
	case members["merkleProof"] != nil:
		var one snapshot.EventProof
		err = canon.Unmarshal(data, &one)
		page.Events, page.Subject, page.Epoch.Root = []snapshot.EventProof{one}, one.Proof.Subject, one.Proof.Root
	default:
		var p snapshot.MerkleProof
		if err := canon.Unmarshal(data, &p); err != nil {
			return err
		} else if err := p.Check(); err != nil {
			return refuse(CodeBadProof, "%w", err)
		}
	}
	if err != nil {
		return err
	}
	for _, p := range page.Events {
		_, err := p.Open()
		if err = cmp.Or(err, p.Proof.CheckIn(page.Subject, page.Epoch.Root)); err != nil {
			return refuse(CodeBadProof, "the proof of leaf %d: %w", p.Proof.Index, err)
		}
	}
	return nil
}
