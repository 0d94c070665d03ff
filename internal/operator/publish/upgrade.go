package publish

import (
	"context"

	"golang.org/x/mod/semver"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/version"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

// firstReleaseOfFormat2 is the oldest generator that can read what this one writes.
const firstReleaseOfFormat2 = "0.2.0"

// mayUpgrade reports whether a log needs an upgrade, and can take one now. A succession that waits for
// its seal has signed the leaves before it, so none can be put among them. The next seal upgrades then.
func mayUpgrade(log *ledger.Ledger) bool {
	if log.Keys.HeadsFrom > 0 {
		return false
	}
	for _, event := range log.KeyEvents() {
		_, isSuccession := event.Body.(*receipt.Succession)
		if isSuccession && !event.Sealed {
			return false
		}
	}
	return true
}

// upgrade records that every checkpoint after the newest must end in a head. The key set is written
// before the seal, since it may lag only behind events that are unsealed.
func upgrade(w *workspace.Workspace, key *privatekey.Key) error {
	event := &receipt.Upgrade{HeadsFrom: w.Ledger.SealedSize() + 1}
	if _, err := w.Record(key, receipt.TypeUpgrade, "", event); err != nil {
		return err
	}
	if err := w.Reload(); err != nil {
		return err
	}
	w.Notef("this seal upgrades the log to format 2, which readers need passport %s or later to check",
		firstReleaseOfFormat2)
	return w.WriteJWKS(w.Ledger.Keys)
}

// checkGenerator refuses to push evidence that the registry's own workflow could not read. It goes by
// the last commit, since that is what the workflow will find.
func checkGenerator(ctx context.Context, w *workspace.Workspace) error {
	if !w.Repo.Has(ctx, "HEAD", content.InstallAction) {
		return nil
	}
	settings, err := w.Repo.ReadFile(ctx, "HEAD", content.ConfigFile)
	if err != nil {
		return err
	}
	pinned, err := content.GeneratorOf(settings)
	if err != nil {
		return err
	}
	if !semver.IsValid("v"+pinned.Version) || semver.Compare("v"+pinned.Version, "v"+firstReleaseOfFormat2) >= 0 {
		return nil
	}
	return problem.Usagef("the workflow is pinned to passport %s, which cannot read what %s signs, so nothing is pushed",
		pinned.Version, version.Number).
		Hintf(`under [generator] in %s, set version = %q and a revision of that release; `+
			`commit that, run "passport ci workflows", and run this command again`, content.ConfigFile, version.Number)
}
