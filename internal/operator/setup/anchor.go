package setup

import (
	"context"
	"fmt"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/operator/keys"
	"github.com/passport/passport/internal/operator/rekor"
	"github.com/passport/passport/internal/operator/workspace"
)

// An AnchorChoice is what the operator said about the log that a new registry anchors in.
type AnchorChoice struct {
	Mode string // "public", "none", or "" to go by the registry's URL

	// The other members describe a Rekor log of the operator's choice.
	URL          string
	Version      int
	ReadURL      string
	TimestampURL string
}

// Resolve returns the settings for a registry at a URL. Entries in the public log are permanent, so
// without a choice it is used only for a URL that looks public.
func (c AnchorChoice) Resolve(registryURL string, trust keys.TrustSource) (content.Anchor, error) {
	hasTrust := trust.Root != nil || trust.TUF.Mirror != ""
	isPublic := c.Mode == "public" || (c.Mode == "" && looksPublic(registryURL))
	if err := c.check(hasTrust, isPublic); err != nil {
		return content.Anchor{}, err
	}

	switch {
	case c.URL != "":
		return content.Anchor{
			Log:          fmt.Sprint("rekor-v", c.Version),
			URL:          c.URL,
			ReadURL:      c.ReadURL,
			TimestampURL: c.TimestampURL,
		}, nil
	case isPublic:
		return rekor.Public, nil
	}
	return content.Anchor{Log: content.NoLog}, nil
}

func (c AnchorChoice) check(hasTrust, isPublic bool) error {
	describesLog := c.Version != 1 || c.ReadURL != "" || c.TimestampURL != "" || (hasTrust && !isPublic)
	switch {
	case c.Mode != "" && c.Mode != "public" && c.Mode != "none":
		return problem.Usagef("--anchor: want public or none, not %s", text.Quote(c.Mode))
	case c.Version != 1 && c.Version != 2:
		return problem.Usagef("--rekor-version: want 1 or 2")
	case c.Mode == "none" && (c.URL != "" || hasTrust):
		return problem.Usagef("--anchor none leaves no use for a log or a trusted root").
			Hintf("leave out one or the other")
	case c.URL != "" && !hasTrust:
		return problem.Usagef("--rekor-url needs the keys that the log's entries are checked against").
			Hintf("give --trusted-root FILE, or --tuf-mirror and --tuf-root")
	case c.URL == "" && describesLog:
		return problem.Usagef("those flags describe a log of your choice, and none is named").Hintf("add --rekor-url")
	}
	return nil
}

// An anchoring is how a new registry anchors.
type anchoring struct {
	settings content.Anchor
	url      string // of the log that is in service today
	pinned   rekor.Targets
}

// chooseAnchoring gets the files to pin. A registry that anchors in the public log takes its addresses
// from the signing config if there is one, and moves to Rekor v2 if that lists no v1 log.
func chooseAnchoring(ctx context.Context, choices Options, opts workspace.Options) (anchoring, error) {
	chosen := anchoring{settings: choices.Anchor, url: choices.Anchor.URL}
	if !choices.Anchor.Enabled() {
		return chosen, nil
	}
	targets, err := choices.Trust.First(ctx, choices.Anchor.Log, opts)
	if err != nil {
		return anchoring{}, err
	}
	if choices.Anchor != rekor.Public || targets.SigningConfig == nil {
		chosen.pinned.TrustedRoot = targets.TrustedRoot
		return chosen, nil
	}

	var today content.Anchor
	for _, log := range []string{content.RekorV1, content.RekorV2} {
		settings := content.Anchor{Log: log, FromSigningConfig: true}
		today, err = rekor.SelectAddresses(targets.SigningConfig, settings, opts.Now())
		if err == nil {
			return anchoring{settings: settings, url: today.URL, pinned: targets}, nil
		}
	}
	return anchoring{}, problem.Unknownf("the signing config from TUF: %w", err).Hintf("name a log with --rekor-url")
}

func looksPublic(address string) bool {
	parsed, err := safehttp.ParseURL(address)
	return err == nil && safehttp.LooksPublic(parsed)
}
