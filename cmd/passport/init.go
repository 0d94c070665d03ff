package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/userfile"
	"github.com/passport/passport/internal/check/verifyfile"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/operator/keys"
	"github.com/passport/passport/internal/operator/setup"
	"github.com/passport/passport/internal/signed/anchor"
)

type initFlags struct {
	options setup.Options
	anchor  setup.AnchorChoice
	trust   trustFlags
}

func (a *app) initCommand() *cobra.Command {
	var f initFlags
	cmd := &cobra.Command{
		Use:   "init [DIR] --url URL",
		Short: "Create a registry and its signing key",
		Long: `Init makes a folder a registry: a git repository with settings, benchmarks, GitHub
workflows and the first receipt of its log. The key is saved outside it.

A public HTTPS URL selects Sigstore's public log, whose entries are permanent.
In a fork of this program, init replaces the sample. It replaces nothing else.`,
		Example: `  passport init registry --url https://you.github.io/registry
  passport init trial --url https://trial.example --anchor none
  passport init --url https://ours.example --rekor-url https://rekor.ours.example --trusted-root root.json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.initRegistry(cmd.Context(), optionalArg(args, "."), &f)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.options.URL, "url", "", "where the site will be served; it becomes the issuer, which never changes")
	flags.StringVar(&f.options.Name, "name", "", "the registry's name on its pages (default: from the URL)")
	flags.StringVar(&f.options.Repository, "repository", "",
		"the `URL` that readers clone it from (default: from a github.io --url)")
	flags.StringVar(&f.anchor.Mode, "anchor", "", "`where` to anchor: public or none (default: public, if the URL is)")
	flags.StringVar(&f.anchor.URL, "rekor-url", "", "anchor in this Rekor log in place of the public one")
	flags.IntVar(&f.anchor.Version, "rekor-version", 1, "that log's version, 1 or 2")
	flags.StringVar(&f.anchor.ReadURL, "rekor-read-url", "", "where a version 2 log serves its tiles (default: URL/api/v2)")
	flags.StringVar(&f.anchor.TimestampURL, "timestamp-url", "", "the RFC 3161 authority to use with that log")
	f.trust.register(cmd)
	flags.BoolVar(&f.options.Sample, "sample", false, "mark the registry as the sample, which init may replace")
	cobra.CheckErr(flags.MarkHidden("sample"))
	markRequired(cmd, "url")
	return cmd
}

func (a *app) initRegistry(ctx context.Context, dir string, f *initFlags) error {
	options := f.options
	var err error
	options.Trust, err = f.trust.read()
	if err != nil {
		return err
	}
	options.Anchor, err = f.anchor.Resolve(options.URL, options.Trust)
	if err != nil {
		return err
	}
	created, err := setup.Init(ctx, dir, options, a.workspaceOptions())
	if err != nil {
		return err
	}
	if options.Anchor.Enabled() && a.json {
		notef("entries in %s are permanent", created.AnchorURL)
	}
	return a.result(created, func() { printCreated(created) })
}

func printCreated(created *setup.Result) {
	if created.ReplacedSample {
		sayf("Removed the sample registry, with its subjects and content/index.md; git history has them. " +
			"site/ is no longer tracked.")
	}
	sayf("Created the registry %s in %s", created.Issuer, created.Dir)
	if created.NewKey {
		sayf("Its signing key is %s. Keep it secret, and keep a backup.", created.KeyPlace)
	} else {
		sayf("It signs with the key that was already in %s. "+
			"If another registry does too, a rotation of either moves that file.", created.KeyPlace)
	}
	if created.AnchorLog == content.NoLog {
		sayf("It is not externally anchored: its times will be its own claims.")
	} else {
		sayf("It anchors in %s. Entries there are permanent; each is a hash, a signature and a public key.",
			created.AnchorURL)
	}
	sayf("On GitHub, its workflow publishes it once the environment github-pages has that key " +
		"as the secret PASSPORT_SIGNING_KEY.")
	sayf(`Next, in that folder: "passport add SLUG --url URL", or "passport add --manifest FILE" for an engine`)
}

// trustFlags say where a registry's trusted root comes from.
type trustFlags struct {
	rootFile    string
	tufMirror   string
	tufRootFile string
}

func (f *trustFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.rootFile, "trusted-root", "", "pin this trusted_root.json `file` (default: Sigstore's, through TUF)")
	flags.StringVar(&f.tufMirror, "tuf-mirror", "", "get the trusted root from the TUF repository at this `URL`")
	flags.StringVar(&f.tufRootFile, "tuf-root", "", "that repository's first root.json `file` (default: Sigstore's)")
	cmd.MarkFlagsMutuallyExclusive("trusted-root", "tuf-mirror")
	cmd.MarkFlagsMutuallyExclusive("trusted-root", "tuf-root")
}

func (f *trustFlags) read() (keys.TrustSource, error) {
	var source keys.TrustSource
	if f.tufRootFile != "" && f.tufMirror == "" {
		return source, problem.Usagef("--tuf-root needs --tuf-mirror")
	}
	source.TUF.Mirror = f.tufMirror

	var err error
	source.Root, err = verifyfile.ReadTrustedRoot(f.rootFile)
	if err != nil {
		return source, err
	}
	if f.tufRootFile != "" {
		source.TUF.Root, err = userfile.Parse(f.tufRootFile, anchor.MaxRootSize, canon.Exact)
	}
	return source, err
}
