package standing

import (
	"cmp"

	"github.com/passport/passport/internal/signed/receipt"
)

// A ServiceState is what a service's observations add up to.
type ServiceState struct {
	Latest *receipt.Receipt
	// Answered is the newest with an inventory, and Changed the newest that saw
	// the service change. Either may be nil.
	Answered, Changed *receipt.Receipt
	// KeyRevoked means that the observation does not count: anyone may have signed it.
	KeyRevoked bool
}

// add takes the next observation. Once a good key has signed one, those under a
// revoked key leave the passport.
func (w *ServiceState) add(r *receipt.Receipt, keyRevoked func(id string) bool) {
	w.Latest, w.KeyRevoked = r, keyRevoked(r.KeyID)
	for _, kept := range []**receipt.Receipt{&w.Answered, &w.Changed} {
		if *kept != nil && !w.KeyRevoked && keyRevoked((*kept).KeyID) {
			*kept = nil
		}
	}
	o := r.Observed()
	if o.HasInventory() {
		w.Answered = r
	}
	if o.ChangesHash != "" && o.Conclusive {
		w.Changed = r
	}
}

// Shown returns the newest observation that has an inventory, or else the newest.
func (w ServiceState) Shown() *receipt.Observation { return cmp.Or(w.Answered, w.Latest).Observed() }
