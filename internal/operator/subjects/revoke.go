package subjects

import (
	"context"
	"strings"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/standing"
)

// Revoke takes back all of an engine's results, and returns the receipt that does so. If they were
// revoked already, that is the earlier receipt.
func Revoke(ctx context.Context, w *workspace.Workspace, subject, reason string) (*receipt.Receipt, error) {
	reason = strings.TrimSpace(reason)
	if reason == "" {
		return nil, problem.Usagef("a revocation needs a reason").Hintf("give one with --reason; it is public and permanent")
	}
	if err := receipt.CheckReason(reason); err != nil {
		return nil, err
	}
	if err := CheckKnown(w, subject); err != nil {
		return nil, err
	}
	current := w.Ledger.Standing(subject)
	if len(current.Exams) == 0 {
		return nil, problem.Usagef("%s has no result to revoke", subject).Hintf("only an engine earns a tier")
	}
	if err := w.RequireKey(); err != nil {
		return nil, err
	}

	if current.Lifecycle() == standing.Revoked {
		w.Notef("%s was revoked already, and the first reason stands", subject)
		return current.Exams[0].Revocation, w.CommitLeftovers(ctx)
	}
	signed, err := w.Record(w.Key, receipt.TypeRevocation, subject, &receipt.Revocation{Reason: reason})
	if err != nil {
		return nil, err
	}
	return signed, w.Commit(ctx, "Revoke "+subject)
}
