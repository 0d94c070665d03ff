package site

import (
	"crypto/sha256"
	"fmt"
	"html/template"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/ledger"
)

// A basis is a hash of all that a file is made from: one with the same name and basis as in
// the last build is not made again. A file with none always is. Whatever a template or a
// [File] comes to depend on must be added here, which TestACacheChangesNoByte holds to.
type basis string

func basisOf(parts ...any) basis {
	h := sha256.New()
	fmt.Fprintf(h, "%#v", parts)
	return basis(h.Sum(nil))
}

// loadBasis sums up what every file may depend on.
func (r *renderer) loadBasis() error {
	root, err := r.trustedRoot()
	parts := []any{fmt.Sprintf("%+v", *r.config), r.pages, r.theme.overrides, r.privateLog, canon.Hash(root)}
	for _, e := range r.ledger.KeyEvents() {
		parts = append(parts, e.ID, e.Envelope.JWS)
	}
	r.common = basisOf(parts...)
	return err
}

// pageBasis is that of a subject's pages. The built-in ones show nothing that a seal of
// other subjects' receipts changes, but a registry's own may.
func (r *renderer) pageBasis(sum summary, about template.HTML, end time.Time) basis {
	l := r.ledger
	slug := sum.Slug
	parts := []any{about, end.UnixMilli(), sum.Unobserved}
	if len(r.theme.overrides) > 0 {
		parts = append(parts, l.Checkpoint())
	}
	for _, e := range l.History(slug) {
		parts = append(parts, e.ID, e.Envelope.JWS, e.Index, e.Sealed, e.Repeats(), anchorBasis(l.DatedBy(e)))
	}
	for _, s := range l.Snapshots(slug) {
		parts = append(parts, s.JWS)
	}
	return basisOf(parts...)
}

func changeBasis(ref changeRef) basis { return basisOf(ref.ID, ref.Envelope.JWS, ref.previous) }

func bundleBasis(l *ledger.Ledger, s *ledger.Snapshot) basis {
	parts := []any{s.JWS, s.Credential, l.Epochs[s.Epoch-1].Note}
	if ep := l.SnapshotDatingEpoch(s); ep != nil {
		parts = append(parts, anchorBasis(ep.Anchor))
	}
	return basisOf(parts...)
}

func anchorBasis(a *ledger.Anchor) string {
	if a == nil {
		return ""
	}
	return canon.Hash(a.Bundle)
}
