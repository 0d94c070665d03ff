package pages

import (
	"fmt"
	"html/template"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/site/output"
)

// CommonBasis covers what any file of the site may depend on: the settings, the navigation, the
// templates, the trusted root and the keys.
func (r *Renderer) CommonBasis() output.Basis {
	parts := []any{
		fmt.Sprintf("%+v", *r.config),
		r.prosePages,
		r.theme.overrides,
		r.usesPrivateLog,
		canon.Hash(r.trustedRoot),
	}
	for _, event := range r.ledger.KeyEvents() {
		parts = append(parts, event.ID, event.Envelope.JWS)
	}
	return output.BasisOf(parts...)
}

// subjectBasis covers everything else that a subject's pages, feed and badge are made from.
func (r *Renderer) subjectBasis(s summary, about template.HTML, timelineEnd time.Time) output.Basis {
	parts := []any{about, timelineEnd.UnixMilli(), s.Unobserved}

	// The built-in templates show nothing that changes when other subjects' receipts are sealed.
	// A registry's own templates may.
	if len(r.theme.overrides) > 0 {
		parts = append(parts, r.ledger.Checkpoint())
	}
	for _, entry := range r.ledger.History(s.Slug) {
		anchor := anchorHash(r.ledger.DatedBy(entry))
		parts = append(parts, entry.ID, entry.Envelope.JWS, entry.Index, entry.Sealed, entry.Repeats(), anchor)
	}
	for _, snap := range r.ledger.Snapshots(s.Slug) {
		parts = append(parts, snap.JWS)
	}
	return output.BasisOf(parts...)
}

func anchorHash(a *ledger.Anchor) string {
	if a == nil {
		return ""
	}
	return canon.Hash(a.Bundle)
}
