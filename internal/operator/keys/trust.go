package keys

import (
	"context"

	"github.com/passport/passport/internal/base/problem"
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

// FirstRoot returns the trusted root for a new registry. If public Sigstore's repository cannot be
// reached, the copy built into this program stands in for it.
func (s TrustSource) FirstRoot(ctx context.Context, opts workspace.Options) ([]byte, error) {
	data, err := s.fetch(ctx, opts)
	if err != nil {
		if s.TUF.Mirror != "" || ctx.Err() != nil {
			return nil, err
		}
		opts.Warnf(`%v; pinning the copy built into this program until you run "passport keys trust"`, err)
		return anchor.SigstoreRoot, nil
	}
	if _, err := anchor.ParseRoot(data); err != nil {
		return nil, problem.Usagef("%w", err)
	}
	return data, nil
}

func (s TrustSource) fetch(ctx context.Context, opts workspace.Options) ([]byte, error) {
	if s.Root != nil {
		return s.Root, nil
	}
	opts.Notef("getting the trusted root through TUF")
	return s.TUF.TrustedRoot(ctx)
}

// PinTrustedRoot replaces the registry's trusted root and commits it. It refuses a root under which
// any of the registry's anchors would not verify.
func PinTrustedRoot(ctx context.Context, w *workspace.Workspace, source TrustSource) error {
	data, err := source.fetch(ctx, w.Options)
	if err != nil {
		return err
	}
	root, err := anchor.ParseRoot(data)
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

	if err := w.WriteFile(store.RootFile, data); err != nil {
		return err
	}
	return w.Commit(ctx, "Pin a new trusted root", store.RootFile)
}
