package publish

import (
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

// AnnulLateOutcomes takes back each outcome that a clone recorded without knowing that the signer's
// key was revoked. The snapshot of the outcome's subject cannot look at the signer's receipts, so
// the annulment is a receipt of the subject's own. The caller has required the key.
//
// A failure leaves some annulments uncommitted. Their outcomes are not late any more, so the next
// run annuls only the rest.
func AnnulLateOutcomes(w *workspace.Workspace) error {
	late := w.Ledger.LateOutcomes()
	for _, entry := range late {
		outcome := entry.Reported().Outcome
		w.Warnf("outcome %s of %s does not count: another clone had revoked its key, or withdrawn its signer",
			outcome.ID, outcome.Signer)
		annulment := &receipt.Annulment{Annuls: entry.ID}
		if _, err := w.Record(w.Key, receipt.TypeAnnulment, entry.Subject, annulment); err != nil {
			return err
		}
	}
	warnOfRepeatedOutcomes(w)

	if len(late) == 0 {
		return nil
	}
	return w.Reload()
}

// warnOfRepeatedOutcomes warns of each unsealed outcome that another clone recorded too. A repeat
// needs no annulment, since a snapshot counts only the first.
func warnOfRepeatedOutcomes(w *workspace.Workspace) {
	seen := map[string]bool{}
	for _, entry := range history.OfType(w.Ledger, receipt.TypeOutcome) {
		if w.Ledger.KeyRevoked(entry.KeyID) {
			continue
		}
		outcome := entry.Reported().Outcome
		identity := entry.Subject + " " + outcome.ReplayKey()
		if seen[identity] && !entry.Sealed {
			w.Warnf("two clones recorded an outcome %s of %s, and only the first counts", outcome.ID, outcome.Signer)
		}
		seen[identity] = true
	}
}
