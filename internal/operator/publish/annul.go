package publish

import (
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

// annul takes back each outcome that a clone recorded without knowing that its key was
// revoked. Its subject's snapshot cannot look at the signer's receipts, so this is a
// receipt of the subject's own.
func AnnulLateOutcomes(w *workspace.Workspace) error {
	late := w.Ledger.LateOutcomes()
	for _, e := range late {
		o := e.Reported().Outcome
		w.Warnf("outcome %s of %s does not count: another clone had revoked its key, or withdrawn its signer", o.ID, o.Signer)
		if _, err := w.Record(w.Key, receipt.TypeAnnulment, e.Subject, &receipt.Annulment{Annuls: e.ID}); err != nil {
			return err
		}
	}
	first := map[string]bool{}
	for _, e := range w.Ledger.Entries {
		if o := e.Reported(); o != nil && !w.Ledger.KeyRevoked(e.KeyID) {
			once := e.Subject + " " + o.Outcome.Once()
			if first[once] && !e.Sealed {
				w.Warnf("two clones recorded an outcome %s of %s, and only the first counts", o.Outcome.ID, o.Outcome.Signer)
			}
			first[once] = true
		}
	}
	if len(late) == 0 {
		return nil
	}
	return w.Reload()
}
