package pages

import (
	"fmt"
	"html/template"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/site/output"
)

// CommonBasis sums up what every file may depend on.
func (r *Renderer) CommonBasis() output.Basis {
	parts := []any{fmt.Sprintf("%+v", *r.config), r.prosePages, r.theme.overrides, r.usesPrivateLog, canon.Hash(r.trustedRoot)}
	for _, e := range r.ledger.KeyEvents() {
		parts = append(parts, e.ID, e.Envelope.JWS)
	}
	return output.BasisOf(parts...)
}

// pageBasis is that of a subject's pages. The built-in ones show nothing that a seal of
// other subjects' receipts changes, but a registry's own may.
func (r *Renderer) pageBasis(sum summary, about template.HTML, end time.Time) output.Basis {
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
	return output.BasisOf(parts...)
}

func anchorBasis(a *ledger.Anchor) string {
	if a == nil {
		return ""
	}
	return canon.Hash(a.Bundle)
}
