package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/site/fetch"
	"github.com/passport/passport/verify"
)

// readerFlags are what a reader trusts.
type readerFlags struct {
	jwksFile, issuer, rootFile string
	allowPrivate               bool
}

func (f *readerFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.jwksFile, "jwks", "", "the registry's keys: a `file` that you saved and trust")
	cmd.Flags().StringVar(&f.issuer, "issuer", "", "the `URL` of the registry that you expect")
	readerRootFlag(cmd, &f.rootFile)
	allowPrivateFlag(cmd, &f.allowPrivate)
}

func (a *app) verifyCommand() *cobra.Command {
	var opts verify.Options
	var reader readerFlags
	var logSite, proofsSite string
	cmd := &cobra.Command{
		Use:   "verify FILE|URL --jwks FILE --issuer URL",
		Short: "Check a passport, bundle, credential or proof offline",
		Long: `Verify checks signatures, issuer, keys, places in the log and anchors, and that what
a file displays follows from what was signed. It takes a passport.json, a
bundle.json or a passport.vc.jwt. It trusts only the keys and the root that you
give it. Given a file, it uses no network.

It exits 0 if the file is valid, 1 if not, and 3 if the file claims something that
could not be checked. A valid passport may say REJECTED or REVOKED, and cannot
show that nothing came later; "passport audit" can.

A bare proof is signed by nobody, so give it without --jwks and --issuer. With
them it exits 3, lest one be passed off as a passport.`,
		Example: `  passport verify passport.json --jwks jwks.json --issuer https://you.github.io/registry
  passport verify https://you.github.io/registry/e/example-value/bundle.json --subject example-value \
    --jwks jwks.json --issuer https://you.github.io/registry`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			ctx := cmd.Context()
			if opts.Keys, err = parseFlagFile("--jwks", reader.jwksFile, keyring.MaxJWKSSize, verify.ParseKeys); err != nil {
				return err
			}
			if opts.TrustedRoot, err = parseFlagFile("--trusted-root", reader.rootFile, anchor.MaxRootSize, verify.ParseTrustedRoot); err != nil {
				return err
			}
			if logSite == "" {
				logSite = siteOf(args[0])
			}
			if logSite != "" {
				src, err := fetch.Open(logSite, reader.allowPrivate)
				if err != nil {
					return err
				}
				defer src.Close()
				client := &verify.Client{Read: src.Read}
				opts.ReadTile = client.ReadTile(ctx)
				opts.ReadPassport = client.ReadPassport(ctx)
				opts.ReadBundle = client.ReadBundle(ctx)
			}
			if proofsSite != "" {
				src, err := fetch.Open(proofsSite, reader.allowPrivate)
				if err != nil {
					return err
				}
				defer src.Close()
				opts.ReadProofs = (&verify.Client{Read: src.Read}).ReadProofs(ctx)
			}
			data, err := readPassport(ctx, args[0], reader.allowPrivate)
			if err != nil {
				return err
			}
			opts.Issuer = reader.issuer
			return a.verify(data, opts, slices.ContainsFunc([]string{"jwks", "issuer", "subject"}, cmd.Flags().Changed))
		},
	}
	reader.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&opts.Subject, "subject", "", "the `slug` that you expect")
	flags.StringVar(&logSite, "log", "", "the `site`, as folder or URL, that shows key rotations, and what has superseded the file")
	flags.StringVar(&proofsSite, "proofs", "", "the `site` whose pages of proofs to add up, for a bundle with more than 50 outcomes")
	return cmd
}

// subjectURL matches the URL of a subject's page or file. Its first group is the site.
var subjectURL = regexp.MustCompile(`^(https?://[^?#]+)/e/[^/]+(/[^/]*|/snapshots/[^/]+)?$`)

// siteOf returns the site that a URL lies in, or "" for a file or any other URL.
func siteOf(target string) string {
	match := subjectURL.FindStringSubmatch(target)
	if match == nil {
		return ""
	}
	return match[1]
}

// verify goes by the kind of file. Pinned means that the user expects an issuer's word.
func (a *app) verify(data []byte, opts verify.Options, pinned bool) error {
	errUnpinned := problem.Usagef("--jwks and --issuer are required: a file never vouches for its own key").Hintf(`see "passport verify --help"`)
	switch verify.KindOf(data) {
	case verify.KindProof:
		result := verify.Proof(data)
		if result.Valid && pinned {
			result.Valid, result.Verdict, result.Errors, result.Warnings = false, verify.Unknown, result.Warnings, nil
		}
		return a.trustResult(result)
	case verify.KindPassport:
		result, err := verify.Passport(data, opts)
		if err != nil {
			return errUnpinned
		}
		return a.resultThen(verifyError(result), result, func() { printVerified(result) })
	}
	result, err := verify.TrustPassport(data, opts)
	if err != nil {
		return errUnpinned
	}
	return a.trustResult(result)
}

func readerRootFlag(cmd *cobra.Command, file *string) {
	cmd.Flags().StringVar(file, "trusted-root", "", "the trusted_root.json `file` to check anchors against (default: a built-in copy of Sigstore's)")
}

// readPassport leaves decoding to the verifier, for which a file that is too
// large or not text is an invalid passport. UTF-16 with CRLF can take four bytes
// for one.
func readPassport(ctx context.Context, target string, allowPrivate bool) ([]byte, error) {
	const limit = 4 * verify.MaxSize
	if fetch.IsURL(target) {
		return fetch.Passport(ctx, target, allowPrivate, limit)
	}
	f, err := os.Open(target)
	if err != nil {
		return nil, problem.Usagef("%w", err)
	}
	defer f.Close()
	data, err := text.ReadAll(f, limit)
	if errors.As(err, new(*fs.PathError)) {
		return nil, problem.Usagef("%w", err).Hintf("give the passport.json itself")
	} else if err != nil {
		return nil, problem.Invalidf("%s: %w: a passport has at most %d bytes", target, text.ErrTooLarge, verify.MaxSize)
	}
	return data, nil
}

func verifyError(r *verify.Result) error {
	if r.Verdict == verify.Unknown {
		return problem.Unknownf("%w", verdictError(r.Verdict, "passport")).
			Hintf("--trusted-root gives the keys of another transparency log, and --log the site's log")
	}
	return verdictError(r.Verdict, "passport")
}

func printVerified(r *verify.Result) {
	if r.Claims != nil {
		printHeadline(passportHeadline(r.Claims), r.Claims.Superseded)
	}
	printChecks(r.Checks)
	for _, warning := range r.Warnings {
		warnf("%s", warning)
	}
	if r.Claims != nil {
		printPassportClaims(r.Claims)
	}
}
