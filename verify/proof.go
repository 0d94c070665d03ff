package verify

import (
	"errors"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/signed/snapshot"
)

// Proof checks a bare proof: a page of a site's e/SLUG/proofs/, one of that page's proofs, or one
// merkleProof. That is only arithmetic (RFC 6962, section 2.1.1), which anyone can get right for a
// tree of their own making, so a valid result still has [RootNotEstablished]. To tie pages to a
// signed root, see [Options.ReadProofs].
func Proof(data []byte) *TrustResult {
	r := newReport(KindProof)
	r.MerkleProofValid = r.check(checkBareProof(data))
	if r.MerkleProofValid {
		r.warn(CodeRootNotEstablished,
			"the hashes lead to the root that the proof names, but nothing here shows that any issuer signed that root")
	}
	return r.conclude()
}

// checkBareProof tells the three forms apart by their members.
func checkBareProof(saved []byte) error {
	data, err := decodeTrustText(saved)
	if err != nil {
		return err
	}
	members, err := parseObject(data)
	if err != nil {
		return err
	}
	switch {
	case members["proofs"] != nil:
		return checkBarePage(data)
	case members["merkleProof"] != nil:
		return checkBareEventProof(data)
	}
	return checkBareMerkleProof(data)
}

func checkBarePage(data []byte) error {
	var page snapshot.Page
	if err := canon.Unmarshal(data, &page); err != nil {
		return err
	}
	if page.Context != snapshot.PageContext {
		return invalidf(CodeUnsupportedVersion, "this release reads the context %s", snapshot.PageContext)
	}
	if len(page.Events) == 0 {
		return errors.New("the page has no proof to check")
	}
	if err := page.Check(); err != nil {
		return invalidf(CodeBadProof, "%w", err)
	}
	return nil
}

func checkBareEventProof(data []byte) error {
	var proof snapshot.EventProof
	if err := canon.Unmarshal(data, &proof); err != nil {
		return err
	}
	if _, err := proof.Open(); err != nil {
		return invalidf(CodeBadProof, "%w", err)
	}
	return nil
}

func checkBareMerkleProof(data []byte) error {
	var proof snapshot.MerkleProof
	if err := canon.Unmarshal(data, &proof); err != nil {
		return err
	}
	if err := proof.Check(); err != nil {
		return invalidf(CodeBadProof, "%w", err)
	}
	return nil
}
