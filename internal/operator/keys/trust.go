package keys

import (
	"context"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/rekor"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/anchor"
)

// TrustSource says where the root that anchors are checked against comes from.
type TrustSource struct {
	Root []byte    // a trusted_root.json to pin as it is
	TUF  rekor.TUF // where to get one otherwise
}

// fetch returns a trusted root. With orBuiltIn, the copy in this program stands
// in for Sigstore's repository if that cannot be reached.
func (t TrustSource) Fetch(ctx context.Context, opts workspace.Options, orBuiltIn bool) (data []byte, err error) {
	if data = t.Root; data == nil {
		opts.Notef("getting the trusted root through TUF")
		data, err = t.TUF.TrustedRoot(ctx)
	}
	switch {
	case err != nil && orBuiltIn && t.TUF.Mirror == "" && ctx.Err() == nil:
		opts.Warnf(`%v; pinning the copy built into this program until you run "passport keys trust"`, err)
		return anchor.SigstoreRoot, nil
	case err != nil:
		return nil, err
	}
	if _, err := anchor.ParseRoot(data); err != nil {
		return nil, problem.Usagef("%w", err)
	}
	return data, nil
}

// Repin replaces the trusted root with one under which every anchor verifies.
func PinTrustedRoot(ctx context.Context, w *workspace.Workspace, t TrustSource) error {
	data, err := t.Fetch(ctx, w.Options, false)
	if err != nil {
		return err
	}
	root, err := anchor.ParseRoot(data)
	if err != nil {
		return err
	}
	l, faults, err := store.Check(w.Root.FS(), root)
	if err != nil {
		return err
	}
	_, uncovered := l.Anchors()
	for _, f := range faults {
		uncovered = append(uncovered, f.Message)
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
