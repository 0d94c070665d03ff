package registry

import (
	"context"
	"errors"
	"strings"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/slug"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/standing"
)

// Revoke takes back all of a subject's results. If that was done already, it
// returns the receipt that did it.
func (r *Registry) Revoke(ctx context.Context, subject, reason string) (*receipt.Receipt, error) {
	if reason = strings.TrimSpace(reason); reason == "" {
		return nil, problem.Usagef("a revocation needs a reason").Hintf("give one with --reason; it is public and permanent")
	}
	if err := errors.Join(receipt.CheckReason(reason), r.checkKnown(subject)); err != nil {
		return nil, err
	}
	current := r.Ledger.Standing(subject)
	if len(current.Exams) == 0 {
		return nil, problem.Usagef("%s has no result to revoke", subject).Hintf("only an engine earns a tier")
	}
	if err := r.needKey(); err != nil {
		return nil, err
	}
	if current.Lifecycle() == standing.Revoked {
		r.Notef("%s was revoked already, and the first reason stands", subject)
		return current.Exams[0].Revocation, r.pickUp(ctx)
	}
	signed, err := r.record(r.key, receipt.TypeRevocation, subject, &receipt.Revocation{Reason: reason})
	if err != nil {
		return nil, err
	}
	return signed, r.commit(ctx, "Revoke "+subject)
}

// checkKnown refuses a name that has neither receipts nor a folder.
func (r *Registry) checkKnown(subject string) error {
	if slug.Check(subject) != nil || len(r.Ledger.History(subject)) == 0 && !r.exists(content.SubjectDir(subject)) {
		return errNoSubject(subject)
	}
	return nil
}
