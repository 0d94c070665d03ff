package verify

import (
	"cmp"
	"encoding/json"
	"errors"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/signed/snapshot"
)

// Proof checks a bare proof: a page of a site's e/SLUG/proofs/, one of its proofs, or
// one merkleProof. That is arithmetic, which anyone can get right for a tree of their
// own making, so a valid result still has [RootNotEstablished]. To tie pages to a
// signed root, see [Options.ReadProofs].
func Proof(data []byte) *TrustResult {
	r := newReport(KindProof)
	if r.MerkleProofValid = r.holds(checkBare(data)); r.MerkleProofValid {
		r.warn(CodeRootNotEstablished, "the hashes lead to the root that the proof names, but nothing here shows that any issuer signed that root")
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
	var event snapshot.EventProof
	var one snapshot.MerkleProof
	into, check := any(&one), func() error { return one.Check() }
	switch {
	case members["proofs"] != nil:
		into, check = &page, page.Check
	case members["merkleProof"] != nil:
		into, check = &event, func() error {
			_, err := event.Open()
			return err
		}
	}
	switch err := canon.Unmarshal(data, into); {
	case err != nil:
		return err
	case members["proofs"] != nil && page.Context != snapshot.PageContext:
		return refuse(CodeUnsupportedVersion, "this release reads the context %s", snapshot.PageContext)
	case members["proofs"] != nil && len(page.Events) == 0:
		return errors.New("the page has no proof to check")
	}
	if err := check(); err != nil {
		return refuse(CodeBadProof, "%w", err)
	}
	return nil
}
