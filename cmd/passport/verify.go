package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/anchor"
	"github.com/passport/passport/internal/change"
	"github.com/passport/passport/internal/fetch"
	"github.com/passport/passport/internal/keyring"
	"github.com/passport/passport/internal/pack"
	"github.com/passport/passport/internal/problem"
	"github.com/passport/passport/internal/receipt"
	"github.com/passport/passport/internal/text"
	"github.com/passport/passport/verify"
)

func (a *app) verifyCommand() *cobra.Command {
	var opts verify.Options
	var jwksFile, rootFile, logSite string
	var allowPrivate bool
	cmd := &cobra.Command{
		Use:   "verify FILE|URL --jwks FILE --issuer URL",
		Short: "Check one passport.json offline",
		Long: `Verify checks a passport's signatures, issuer, keys, place in the log and anchors,
and that what it displays follows from what was signed. It trusts only the keys
and the root that you give it. Given a file, it uses no network.

It exits 0 if the passport is valid, 1 if not, and 3 if the passport claims
something that could not be checked. A valid passport may say REJECTED or
REVOKED, and cannot show that nothing came later; "passport audit" can.`,
		Example: `  passport verify passport.json --jwks jwks.json --issuer https://you.github.io/registry
  passport verify https://you.github.io/registry/e/example-value/ --subject example-value \
    --jwks jwks.json --issuer https://you.github.io/registry`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			ctx := cmd.Context()
			if opts.Keys, err = parseFlagFile("--jwks", jwksFile, keyring.MaxJWKSSize, verify.ParseKeys); err != nil {
				return err
			}
			if opts.TrustedRoot, err = parseFlagFile("--trusted-root", rootFile, anchor.MaxRootSize, verify.ParseTrustedRoot); err != nil {
				return err
			}
			if logSite != "" {
				src, err := fetch.Open(logSite, allowPrivate)
				if err != nil {
					return err
				}
				defer src.Close()
				opts.ReadTile = func(path string) ([]byte, error) { return src.Read(ctx, pack.Dir+"/"+path, pack.MaxTileSize) }
			}
			data, err := readPassport(ctx, args[0], allowPrivate)
			if err != nil {
				return err
			}
			result, err := verify.Passport(data, opts)
			if err != nil {
				return problem.Usagef("--jwks and --issuer cannot be empty")
			}
			return a.resultThen(verifyError(result), result, func() { printVerified(result) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&jwksFile, "jwks", "", "the registry's keys: a `file` that you saved and trust")
	flags.StringVar(&opts.Issuer, "issuer", "", "the `URL` of the registry that you expect")
	flags.StringVar(&opts.Subject, "subject", "", "the `slug` that you expect")
	flags.StringVar(&logSite, "log", "", "the `site`, as folder or URL, whose tiles place an old copy within its retired key's tree")
	readerRootFlag(cmd, &rootFile)
	allowPrivateFlag(cmd, &allowPrivate)
	cobra.CheckErr(errors.Join(cmd.MarkFlagRequired("jwks"), cmd.MarkFlagRequired("issuer")))
	return cmd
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
	printChecks(r.Checks)
	for _, warning := range r.Warnings {
		warnf("%s", warning)
	}
	c := r.Claims
	if c == nil {
		return
	}
	fmt.Println()
	sayf("Valid. As of its newest receipt, dated %s, %s is %s.", c.AsOf.Format(time.RFC3339), c.Subject, c.Lifecycle)
	for _, e := range c.Results {
		sayf("  %s on %s (%s), declared version %s: %s", e.Tier, e.Market, cmp.Or(e.BenchmarkID, "no benchmark"), e.Version, e.Lifecycle)
	}
	if s := c.Service; s != nil {
		sayf("  state %s, fingerprint %s, %s", s.Status, receipt.Short(s.Fingerprint), strings.TrimSuffix(s.Comparison+": "+change.Class(s.Highest).Words(), ": "))
	}
	sayf("This does not show that nothing came later, or that the subject is safe or any good.")
}
