package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/operator/keys"
	"github.com/passport/passport/internal/operator/rekor"
	"github.com/passport/passport/internal/operator/setup"
	"github.com/passport/passport/internal/signed/anchor"
)

func (a *app) initCommand() *cobra.Command {
	var plan setup.Options
	var log logFlags
	var trust trustFlags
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
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if plan.Trust, err = trust.read(); err != nil {
				return err
			}
			if plan.Anchor, err = log.choose(plan); err != nil {
				return err
			}
			created, err := setup.Init(cmd.Context(), optionalArg(args, "."), plan, a.options())
			if err != nil {
				return err
			}
			if plan.Anchor.Enabled() && a.json {
				notef("entries in %s are permanent", plan.Anchor.URL)
			}
			return a.result(created, func() { printCreated(created) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&plan.URL, "url", "", "where the site will be served; it becomes the issuer, which never changes")
	flags.StringVar(&plan.Name, "name", "", "the registry's name on its pages (default: from the URL)")
	flags.StringVar(&plan.Repository, "repository", "", "the `URL` that readers clone it from (default: from a github.io --url)")
	flags.StringVar(&log.choice, "anchor", "", "`public` or none (default: public, if the URL is)")
	flags.StringVar(&log.url, "rekor-url", "", "anchor in this Rekor log in place of the public one")
	flags.IntVar(&log.version, "rekor-version", 1, "that log's version, 1 or 2")
	flags.StringVar(&log.readURL, "rekor-read-url", "", "where a version 2 log serves its tiles (default: URL/api/v2)")
	flags.StringVar(&log.timestampURL, "timestamp-url", "", "the RFC 3161 authority to use with that log")
	trust.register(cmd)
	flags.BoolVar(&plan.Sample, "sample", false, "mark the registry as the sample, which init may replace")
	cobra.CheckErr(flags.MarkHidden("sample"))
	required(cmd, "url")
	return cmd
}

func printCreated(c *setup.Result) {
	if c.ReplacedSample {
		sayf("Removed the sample registry, with its subjects and content/index.md; git history has them. site/ is no longer tracked.")
	}
	sayf("Created the registry %s in %s", c.Issuer, c.Dir)
	if c.NewKey {
		sayf("Its signing key is %s. Keep it secret, and keep a backup.", c.KeyPlace)
	} else {
		sayf("It signs with the key that was already in %s. If another registry does too, a rotation of either moves that file.", c.KeyPlace)
	}
	if c.AnchorLog == content.NoLog {
		sayf("It is not externally anchored: its times will be its own claims.")
	} else {
		sayf("It anchors in %s. Entries there are permanent; each is a hash, a signature and a public key.", c.AnchorURL)
	}
	sayf("On GitHub, its workflow publishes it once the environment github-pages has that key as the secret PASSPORT_SIGNING_KEY.")
	sayf(`Next, in that folder: "passport add SLUG --url URL", or "passport add --manifest FILE" for an engine`)
}

// logFlags choose the log that a new registry anchors in.
type logFlags struct {
	choice, url, readURL, timestampURL string
	version                            int
}

func (f logFlags) choose(plan setup.Options) (content.Anchor, error) {
	issuer, err := safehttp.ParseURL(plan.URL)
	public := f.choice == "public" || f.choice == "" && err == nil && safehttp.LooksPublic(issuer)
	hasTrust := plan.Trust.Root != nil || plan.Trust.TUF.Mirror != ""
	own := content.Anchor{Log: fmt.Sprint("rekor-v", f.version), URL: f.url, ReadURL: f.readURL, TimestampURL: f.timestampURL}
	switch {
	case f.choice != "" && f.choice != "public" && f.choice != "none":
		return own, problem.Usagef("--anchor: want public or none, not %s", text.Quote(f.choice))
	case f.version != 1 && f.version != 2:
		return own, problem.Usagef("--rekor-version: want 1 or 2")
	case f.choice == "none" && (f.url != "" || hasTrust):
		return own, problem.Usagef("--anchor none leaves no use for a log or a trusted root").Hintf("leave out one or the other")
	case f.url != "" && !hasTrust:
		return own, problem.Usagef("--rekor-url needs the keys that the log's entries are checked against").Hintf("give --trusted-root FILE, or --tuf-mirror and --tuf-root")
	case f.url != "":
		return own, nil
	case f.version != 1 || f.readURL != "" || f.timestampURL != "" || hasTrust && !public:
		return own, problem.Usagef("those flags describe a log of your choice, and none is named").Hintf("add --rekor-url")
	case public:
		return rekor.Public, nil
	}
	return content.Anchor{Log: content.NoLog}, nil
}

// trustFlags say where a registry's trusted root comes from.
type trustFlags struct{ rootFile, mirror, tufRootFile string }

func (f *trustFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.rootFile, "trusted-root", "", "pin this trusted_root.json `file` (default: Sigstore's, through TUF)")
	cmd.Flags().StringVar(&f.mirror, "tuf-mirror", "", "get the trusted root from the TUF repository at this `URL`")
	cmd.Flags().StringVar(&f.tufRootFile, "tuf-root", "", "that repository's first root.json `file` (default: Sigstore's)")
	cmd.MarkFlagsMutuallyExclusive("trusted-root", "tuf-mirror")
	cmd.MarkFlagsMutuallyExclusive("trusted-root", "tuf-root")
}

func (f *trustFlags) read() (t keys.TrustSource, err error) {
	if t.TUF.Mirror = f.mirror; f.tufRootFile != "" && f.mirror == "" {
		return t, problem.Usagef("--tuf-root needs --tuf-mirror")
	}
	if t.Root, err = readTrustedRoot(f.rootFile); err != nil {
		return t, err
	}
	if f.tufRootFile != "" {
		t.TUF.Root, err = parseFile(f.tufRootFile, anchor.MaxRootSize, canon.Exact)
	}
	return t, err
}
