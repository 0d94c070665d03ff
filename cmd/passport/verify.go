package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/check/verifyfile"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/verify"
)

func (a *app) verifyCommand() *cobra.Command {
	var opts verifyfile.Options
	cmd := &cobra.Command{
		Use:   "verify FILE|URL --jwks FILE --issuer URL",
		Short: "Check a passport, saved state, change, bundle, credential or proof offline",
		Long: `Verify checks signatures, issuer, keys, places in the log and anchors, and that what
a file displays follows from what was signed. It takes a passport.json, a file
that "passport show -o" saved, a change's JSON file, a bundle.json or a
passport.vc.jwt. It trusts only the keys and the root that you give it. Given a
file, it uses no network.

It exits 0 if the file is valid, 1 if not, and 3 if the file claims something that
could not be checked, such as what a later release wrote. A valid passport may
say REJECTED or REVOKED. A complete one leaves nothing out at its checkpoint, but
cannot show that nothing came later; "passport audit" checks a site's whole log.

A bare proof is signed by nobody, so give it without --jwks and --issuer. With
them it exits 3, lest one be passed off as a passport.`,
		Example: `  passport verify passport.json --jwks jwks.json --issuer https://you.github.io/registry
  passport verify https://you.github.io/registry/e/example-value/bundle.json --subject example-value \
    --jwks jwks.json --issuer https://you.github.io/registry`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.ExpectsIssuer = hasAnyFlag(cmd, "jwks", "issuer", "subject", "witness-policy")
			result, err := verifyfile.Run(cmd.Context(), args[0], opts)
			if err != nil {
				return err
			}
			switch {
			case result.Passport != nil:
				return a.resultWithVerdict(result.Err(), result.Passport, func() { printPassportResult(result.Passport) })
			case result.State != nil:
				return a.resultWithVerdict(result.Err(), result.State, func() { printStateResult(result.State) })
			case result.Change != nil:
				return a.resultWithVerdict(result.Err(), result.Change, func() { printChangeResult(result.Change) })
			}
			return a.resultWithVerdict(result.Err(), result.Trust, func() { printTrustResult(result.Trust) })
		},
	}
	readerFlags(cmd, &opts.Reader)
	flags := cmd.Flags()
	flags.StringVar(&opts.Subject, "subject", "", "the `slug` that you expect")
	flags.BoolVar(&opts.RequireComplete, "require-complete", false,
		"exit 3 unless a passport proves that it leaves out no receipt")
	flags.StringVar(&opts.LogSite, "log", "",
		"the `site`, as folder or URL, that shows key rotations, and what has superseded the file")
	flags.StringVar(&opts.ProofsSite, "proofs", "",
		"the `site` whose pages of proofs to add up, for a bundle with more than 50 outcomes")
	return cmd
}

func printPassportResult(result *verify.Result) {
	if result.Claims != nil {
		printHeadline(passportHeadline(result.Claims), result.Claims.Superseded)
	}
	printChecks(result.Checks)
	printWarnings(result.Warnings)
	if result.Claims != nil {
		printPassportClaims(result.Claims)
	}
}

func printStateResult(result *verify.StateResult) {
	printChecks(result.Checks)
	printWarnings(result.Warnings)
	claims := result.Claims
	if claims == nil {
		return
	}
	fmt.Println()
	sayf("Valid. The issuer signed that it saw this state of %s:", claims.Subject)
	rows := [][]string{{"", "Target", claims.Target}}
	if claims.Release != "" {
		rows = append(rows, []string{"", "Release", claims.Release})
	}
	rows = append(rows, []string{"", "State", claims.Status + ", fingerprint " + receipt.Short(claims.Fingerprint)})
	for _, seen := range claims.SeenAt {
		rows = append(rows, []string{"", "Seen at", canon.FormatTime(seen)})
	}
	printTable(append(rows, []string{"", "Existed by", describeExistedBy(claims.ExistedBy)}))
	sayf("This does not show what it offered at any other time, or that it is safe or any good.")
}

func printChangeResult(result *verify.ChangeResult) {
	printChecks(result.Checks)
	claims := result.Claims
	if claims == nil {
		return
	}
	fmt.Println()
	sayf("Valid. The issuer signed that it saw %s in %s at %s. The highest class is: %s.",
		text.Count(len(claims.Changes), "change"), strings.TrimSpace(claims.Subject+" "+claims.Release),
		canon.FormatTime(claims.ObservedAt), change.Class(claims.Highest).Words())
	sayf("This does not show that nothing else changed, before or since.")
}

func printTrustResult(result *verify.TrustResult) {
	if result.Claims != nil {
		printHeadline(snapshotHeadline(result.Claims), result.Claims.Superseded)
	}
	rows := append(trustRows(result), []string{"rootAuthentication:", result.RootAuthentication})
	printTable(rows)

	for _, finding := range result.Errors {
		sayf("%s: %s", finding.Code, finding.Message)
	}
	for _, finding := range result.Warnings {
		warnf("%s: %s", finding.Code, finding.Message)
	}
	isPartial := func(finding verify.Finding) bool { return finding.Code == verify.CodePartialCoverage }
	if slices.ContainsFunc(result.Warnings, isPartial) {
		notef("hint: add --proofs with the site's URL or folder, to add up every page of proofs")
	}
	if result.Claims != nil {
		printSnapshotClaims(result.Claims)
	}
}

// trustRows never says "failed", since a property that is false may not have been checked. The
// result's errors say what failed.
func trustRows(result *verify.TrustResult) [][]string {
	row := func(name string, holds bool) []string {
		if holds {
			return []string{name, "passed"}
		}
		return []string{name, "not established"}
	}
	if result.Kind == verify.KindProof {
		return [][]string{row("merkle proofs", result.MerkleProofValid)}
	}
	return [][]string{
		row("signature", result.SignatureValid),
		row("issuer", result.IssuerVerified),
		row("key at issuance", result.IssuerKeyValidAtIssuance),
		row("integrity", result.IntegrityVerified),
		row("credential", result.CredentialVerified),
		row("merkle proofs", result.MerkleProofValid),
		row("aggregate", result.AggregateVerified),
		row("external anchor", result.ExternalAnchorAvailable),
	}
}
