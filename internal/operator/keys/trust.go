package keys

import (
	"context"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/rekor"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/anchor"
)

// A TrustSource says where to get the trusted root, which lists the Rekor logs and the timestamp
// authorities that anchors are checked against.
type TrustSource struct {
	Root []byte    // a trusted_root.json to pin as it is
	TUF  rekor.TUF // where to get one if Root is nil
}

// First returns the files that a new registry pins. If public Sigstore's repository cannot be reached,
// the root that is built into this program stands in for it.
func (s TrustSource) First(ctx context.Context, log string, opts workspace.Options) (rekor.Targets, error) {
	targets, err := s.fetch(ctx, log, opts)
	if err != nil {
		if s.TUF.Mirror != "" || ctx.Err() != nil {
			return rekor.Targets{}, err
		}
		opts.Warnf(`%v; pinning the copy built into this program until you run "passport keys trust"`, err)
		return rekor.Targets{TrustedRoot: anchor.SigstoreRoot}, nil
	}
	if _, err := anchor.ParseRoot(targets.TrustedRoot); err != nil {
		return rekor.Targets{}, problem.Usagef("%w", err)
	}
	return targets, nil
}

func (s TrustSource) fetch(ctx context.Context, log string, opts workspace.Options) (rekor.Targets, error) {
	if s.Root != nil {
		return rekor.Targets{TrustedRoot: s.Root}, nil
	}
	opts.Notef("getting the trusted root through TUF")
	return s.TUF.Fetch(ctx, log)
}

// PinTrust replaces the registry's trusted root, and its signing config if the source has one. It commits
// the files, and returns their names.
func PinTrust(ctx context.Context, w *workspace.Workspace, source TrustSource) ([]string, error) {
	targets, err := source.fetch(ctx, w.Config.Anchor.Log, w.Options)
	if err != nil {
		return nil, err
	}
	if err := checkCovers(w, targets.TrustedRoot); err != nil {
		return nil, err
	}
	if targets.SigningConfig == nil && source.Root == nil && w.Config.Anchor.FromSigningConfig {
		return nil, problem.Unknownf("the TUF repository gave no signing config, and this registry takes its addresses from one").
			Hintf("try again, or set anchor.url in %s", content.ConfigFile)
	}

	// The root goes first, since a new address is of no use without the keys of its log.
	files := []string{store.RootFile}
	if err := w.WriteFile(store.RootFile, targets.TrustedRoot); err != nil {
		return nil, err
	}
	if targets.SigningConfig != nil {
		files = append(files, content.SigningConfigFile)
		if err := w.WriteFile(content.SigningConfigFile, targets.SigningConfig); err != nil {
			return nil, err
		}
	}
	return files, w.Commit(ctx, "Pin a new trusted root", files...)
}

// checkCovers refuses a trusted root under which any of the registry's anchors would not verify.
func checkCovers(w *workspace.Workspace, trustedRoot []byte) error {
	root, err := anchor.ParseRoot(trustedRoot)
	if err != nil {
		return problem.Usagef("%w", err)
	}

	log, faults, err := store.Check(w.FS(), root)
	if err != nil {
		return err
	}
	_, uncovered := log.Anchors()
	for _, fault := range faults {
		uncovered = append(uncovered, fault.Message)
	}
	if len(uncovered) > 0 {
		return problem.Usagef("that root does not cover this registry's anchors: %s", uncovered[0]).
			Hintf("a new root must still list the logs and timestamp authorities used so far")
	}
	return nil
}
