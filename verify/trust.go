package verify

import (
	"bytes"
	"encoding/json"
	"errors"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/model/reputation"
	"github.com/passport/passport/internal/signed/snapshot"
)

// MaxTrustSize is the largest bundle, credential or proof that is read, in bytes.
const MaxTrustSize = snapshot.MaxInputSize

// A Kind is a sort of file that this package checks.
type Kind string

// Each kind, with the function that takes it.
const (
	KindPassport   Kind = "passport"   // [Passport]
	KindBundle     Kind = "bundle"     // [TrustPassport]
	KindCredential Kind = "credential" // [TrustPassport]; also a snapshot's bare JWS
	KindProof      Kind = "proof"      // [Proof]
)

// KindOf says what a file looks like, and checks nothing. Whoever made the file chose
// its kind, so a caller that wants a signature must not accept [KindProof].
func KindOf(data []byte) Kind {
	data, _ = text.Read(bytes.NewReader(data), MaxSize) // each function reports a file that it cannot read
	var has struct {
		Passport json.RawMessage `json:"passport_version"`
		JWS      json.RawMessage `json:"jws"`
		Snapshot json.RawMessage `json:"snapshot"`
		Error    json.RawMessage `json:"error"`
		Proofs   json.RawMessage `json:"proofs"`
		Proof    json.RawMessage `json:"merkleProof"`
		Root     json.RawMessage `json:"merkleRoot"`
	}
	switch err := canon.ExtractLoosely(data, &has); {
	case bytes.HasPrefix(bytes.TrimSpace(data), []byte("ey")):
		return KindCredential
	case has.Passport != nil:
	case has.JWS != nil, has.Snapshot != nil, has.Error != nil, err != nil && bytes.Contains(data, []byte(snapshot.Context)):
		return KindBundle
	case has.Proofs != nil, has.Proof != nil, has.Root != nil:
		return KindProof
	}
	return KindPassport
}

// The values of [TrustResult.RootAuthentication].
const (
	RootEstablished    = "established"
	RootNotEstablished = "not-established"
)

// A TrustResult is the outcome of verifying a trust passport or a bare proof, under
// the names of the trust passport specification. Each of its flags is true only for a
// check that was made and passed: false may mean failed, or not checked. Errors says
// what failed.
type TrustResult struct {
	Valid   bool    `json:"valid"` // whether Verdict is [Valid]
	Verdict Verdict `json:"verdict"`
	Kind    Kind    `json:"kind"`

	// SignatureValid means that a trusted key signed these very bytes, for this purpose.
	SignatureValid bool `json:"signatureValid"`
	// IssuerVerified means that they also name the expected issuer.
	IssuerVerified bool `json:"issuerVerified"`
	// IssuerKeyValidAtIssuance means that the key is not revoked, and that the
	// snapshot's epoch and claimed time lie within its term.
	IssuerKeyValidAtIssuance bool `json:"issuerKeyValidAtIssuance"`
	// IntegrityVerified means that the four commitments hold, and that the members
	// which repeat each other agree.
	IntegrityVerified bool `json:"integrityVerified"`
	// CredentialVerified means that the W3C credential is signed and holds this snapshot.
	CredentialVerified bool `json:"credentialVerified"`
	// MerkleProofValid means that every included proof leads to its root.
	MerkleProofValid bool `json:"merkleProofValid"`
	// AggregateVerified means that every outcome was at hand, and that they give the
	// scores and the network value under the policies named.
	AggregateVerified bool `json:"aggregateVerified"`
	// ExternalAnchorAvailable means that an outside log dates the snapshot's epoch.
	ExternalAnchorAvailable bool `json:"externalAnchorAvailable"`
	// RootAuthentication says whether a trusted key signed the root that the proofs lead to.
	RootAuthentication string `json:"rootAuthentication"`

	// Errors is empty only if the verdict is valid. Failures come before open questions.
	Errors   []Finding `json:"errors"`
	Warnings []Finding `json:"warnings"`
	// Claims is nil unless a trust passport is valid.
	Claims *TrustClaims `json:"claims"`
}

// A Finding is one error or warning. It is an error value too.
type Finding struct {
	Code string `json:"code"`
	// Message is for people; its wording may change. It has no control characters.
	Message string `json:"message"`
}

func (f *Finding) Error() string { return f.Code + ": " + f.Message }

func findingOf(err error) Finding {
	code, message := problem.CodeOf(err)
	if code == "" {
		code = CodeMalformed
	}
	return Finding{string(code), text.Visible(message)}
}

// TrustClaims is what a snapshot says. It is as of its epoch: there may be a later one.
type TrustClaims struct {
	Issuer  string `json:"issuer"`
	Subject string `json:"agentPublicId"`
	Kind    string `json:"kind"` // "agent", "engine" or "service"
	// Lifecycle and LifecycleAt are as in [Claims]. A valid snapshot may well say REVOKED.
	Lifecycle   string    `json:"lifecycle"`
	LifecycleAt time.Time `json:"lifecycleAt"`
	// Superseded is nil unless [Options.ReadPassport] showed a later standing.
	Superseded *Superseded `json:"superseded"`
	// Results are an engine's.
	Results []SnapshotResult `json:"results"`

	SnapshotID string    `json:"snapshotId"`
	IssuedAt   time.Time `json:"issuedAt"` // the issuer's claim
	Epoch      int       `json:"epochId"`
	TreeSize   int64     `json:"treeSize"`
	// ExistedBy is proven of the epoch, and so of every receipt in it. It is nil
	// without an anchor.
	ExistedBy *time.Time `json:"existedBy"`
	// Unless [TrustResult.AggregateVerified] is set, these two are the issuer's word.
	Reputation   Reputation   `json:"reputation"`
	NetworkValue NetworkValue `json:"networkValue"`
}

// These types are a snapshot's own members, which docs/reputation.md describes.
type (
	// A Reputation has a Policy, an Overall [Score], and one for each of its Domains.
	Reputation = reputation.Reputation
	// A Score has the sum of the deltas as Score, and counts of Samples by result.
	Score = reputation.Score
	// A NetworkValue has a Policy, a Value, an IndependentValue and their Sources.
	NetworkValue = reputation.NetworkValue
)

// TrustPassport checks a bundle.json, a passport.vc.jwt, or a snapshot's compact JWS.
// Whatever is wrong with it is in the result; the error is only for incomplete options.
func TrustPassport(data []byte, opts Options) (*TrustResult, error) {
	if err := opts.complete(); err != nil {
		return nil, err
	}
	v := &trustVerifier{opts: opts, keys: opts.Keys.ring, report: newReport(KindBundle)}
	v.run(data)
	return v.conclude(), nil
}

// A report is a [TrustResult] in the making.
type report struct {
	TrustResult
	open []Finding
}

func newReport(kind Kind) report {
	return report{TrustResult: TrustResult{Kind: kind, RootAuthentication: RootNotEstablished}}
}

// holds reports whether err is nil, and notes it otherwise.
func (r *report) holds(err error) bool {
	switch e, _ := errors.AsType[*problem.Error](err); {
	case err == nil:
	case e != nil && e.Kind == problem.Unknown:
		r.open = append(r.open, findingOf(err))
	default:
		r.Errors = append(r.Errors, findingOf(err))
	}
	return err == nil
}

func (r *report) warn(code problem.Code, format string, args ...any) {
	r.Warnings = append(r.Warnings, findingOf(code.Errorf(format, args...)))
}

func (r *report) conclude() *TrustResult {
	switch {
	case len(r.Errors) > 0:
		r.Verdict, r.Claims = Invalid, nil
	case len(r.open) > 0:
		r.Verdict, r.Claims = Unknown, nil
	default:
		r.Verdict, r.Valid = Valid, true
	}
	r.Errors = append(r.Errors, r.open...)
	return &r.TrustResult
}

// readTrust decodes a saved file.
func readTrust(saved []byte) ([]byte, error) {
	data, err := text.Read(bytes.NewReader(saved), MaxTrustSize)
	if errors.Is(err, text.ErrTooLarge) {
		return nil, refuse(CodeTooLarge, "%w", err)
	}
	return bytes.TrimSpace(data), err
}
