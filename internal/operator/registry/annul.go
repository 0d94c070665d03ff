package registry

import "github.com/passport/passport/internal/signed/receipt"

// annul takes back each outcome that a clone recorded without knowing that its key was
// revoked. Its subject's snapshot cannot look at the signer's receipts, so this is a
// receipt of the subject's own.
func (r *Registry) annul() error {
	late := r.Ledger.LateOutcomes()
	for _, e := range late {
		o := e.Reported().Outcome
		r.Warnf("outcome %s of %s does not count: another clone had revoked its key, or withdrawn its signer", o.ID, o.Signer)
		if _, err := r.record(r.key, receipt.TypeAnnulment, e.Subject, &receipt.Annulment{Annuls: e.ID}); err != nil {
			return err
		}
	}
	first := map[string]bool{}
	for _, e := range r.Ledger.Entries {
		if o := e.Reported(); o != nil && !r.Ledger.KeyRevoked(e.KeyID) {
			once := e.Subject + " " + o.Outcome.Once()
			if first[once] && !e.Sealed {
				r.Warnf("two clones recorded an outcome %s of %s, and only the first counts", o.Outcome.ID, o.Outcome.Signer)
			}
			first[once] = true
		}
	}
	if len(late) == 0 {
		return nil
	}
	return r.load()
}
