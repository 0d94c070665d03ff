package snapshot

import (
	"fmt"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
)

// MaxInputSize bounds a bundle, a credential or a page of proofs.
const MaxInputSize = 2 << 20

// A Bundle is a signed snapshot with what the log has learnt since. Nothing signs
// those further members, and each of them is proof in itself.
type Bundle struct {
	Signed
	// KeyEvents lead from a reader's pinned keys to the newest.
	KeyEvents []receipt.Envelope `json:"keyEvents,omitempty"`
	// FinalTreeProof, once the snapshot's key has retired, shows that the key's final
	// tree extends the snapshot's epoch.
	FinalTreeProof []merkle.Hash `json:"finalTreeProof,omitempty"`
	// Anchor is that of the earliest anchored checkpoint that extends the epoch. Its
	// hashes are the consistency proof.
	Anchor *anchor.CheckpointProof `json:"anchor,omitzero"`
}

// A Refusal is a reason in place of an answer. A site serves one as the bundle of a
// subject that awaits a seal, and the API gives one for every error.
type Refusal struct {
	Error Reason `json:"error"`
}

// A Reason is a code for programs, and a message for people.
type Reason struct {
	Code    problem.Code `json:"code"`
	Message string       `json:"message"`
}

// subjectDir returns the path of a subject's folder in a site. It repeats passport.Dir, because a
// credential signs this path, which must then stay as it is even if the site's pages move.
func subjectDir(slug string) string {
	return "e/" + slug + "/"
}

// BundleFile returns the path of a subject's current bundle.
func BundleFile(slug string) string {
	return subjectDir(slug) + "bundle.json"
}

// CredentialFile returns the path of a subject's current credential.
func CredentialFile(slug string) string {
	return subjectDir(slug) + "passport.vc.jwt"
}

// File returns the permanent path of one snapshot's bundle.
func File(slug, id string) string {
	return subjectDir(slug) + "snapshots/" + id + ".json"
}

// PageFile returns the path of the page that holds the outcome at an offset. Pages are numbered
// from 1, and are those of the subject's newest snapshot.
func PageFile(slug string, offset int64) string {
	return fmt.Sprintf("%sproofs/%d.json", subjectDir(slug), offset/PageSize+1)
}
