package main

import (
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/verify"
)

var trustHints = map[string]string{
	verify.CodeEpochRequired:      `the operator runs "passport publish"; the subject's page links to its earlier snapshots`,
	verify.CodeRetirementUnproven: "add --log with the site's URL or folder, whose log settles this",
	verify.CodeSuccessionUnproven: "--log takes the site's URL or folder, and follows its key history; if that does not settle it, confirm the keys with the operator",
	verify.CodeRootNotEstablished: "a bare proof is no issuer's word; leave out --jwks, --issuer and --subject to check its arithmetic alone",
	verify.CodeUnknownLog:         "--trusted-root gives the keys of another transparency log",
}

func (a *app) trustResult(r *verify.TrustResult) error {
	var verdict error
	if !r.Valid {
		first, kind := r.Errors[0], problem.Invalid
		if r.Verdict == verify.Unknown {
			kind = problem.Unknown
		}
		verdict = &problem.Error{Kind: kind, Err: fmt.Errorf("%w: %s", verdictError(r.Verdict, string(r.Kind)), first.Code), Hint: trustHints[first.Code]}
	}
	return a.resultThen(verdict, r, func() { printTrust(r) })
}

// printTrust does not say "failed" beside a flag, since one that is false may not have
// been checked. The errors say what failed.
func printTrust(r *verify.TrustResult) {
	if c := r.Claims; c != nil {
		printHeadline(snapshotHeadline(c), c.Superseded)
	}
	shown := func(name string, holds bool) []string {
		if holds {
			return []string{name, "passed"}
		}
		return []string{name, "not established"}
	}
	rows := [][]string{
		shown("signature", r.SignatureValid), shown("issuer", r.IssuerVerified), shown("key at issuance", r.IssuerKeyValidAtIssuance),
		shown("integrity", r.IntegrityVerified), shown("credential", r.CredentialVerified), shown("merkle proofs", r.MerkleProofValid),
		shown("aggregate", r.AggregateVerified), shown("external anchor", r.ExternalAnchorAvailable),
	}
	if r.Kind == verify.KindProof {
		rows = [][]string{shown("merkle proofs", r.MerkleProofValid)}
	}
	table(append(rows, []string{"rootAuthentication:", r.RootAuthentication}))
	for _, e := range r.Errors {
		sayf("%s: %s", e.Code, e.Message)
	}
	for _, w := range r.Warnings {
		warnf("%s: %s", w.Code, w.Message)
	}
	if slices.ContainsFunc(r.Warnings, func(w verify.Finding) bool { return w.Code == verify.CodePartialCoverage }) {
		notef("hint: add --proofs with the site's URL or folder, to add up every page of proofs")
	}
	if c := r.Claims; c != nil {
		printSnapshotClaims(c)
	}
}
