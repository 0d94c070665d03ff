package standing

import (
	"github.com/passport/passport/internal/signed/receipt"
)

// A ServiceState is what a service's observations add up to.
type ServiceState struct {
	// Latest is the newest observation.
	Latest *receipt.Receipt
	// Answered is the newest observation that has an inventory, or nil.
	Answered *receipt.Receipt
	// Changed is the newest observation that conclusively saw the service change, or nil.
	Changed *receipt.Receipt
	// KeyRevoked means that Latest does not count: anyone may have signed it.
	KeyRevoked bool
}

// addObservation takes the next observation. Once a good key has signed one, the observations under
// a revoked key leave the passport.
func (s *ServiceState) addObservation(r *receipt.Receipt, keyRevoked func(id string) bool) {
	s.Latest = r
	s.KeyRevoked = keyRevoked(r.KeyID)
	if !s.KeyRevoked {
		if s.Answered != nil && keyRevoked(s.Answered.KeyID) {
			s.Answered = nil
		}
		if s.Changed != nil && keyRevoked(s.Changed.KeyID) {
			s.Changed = nil
		}
	}

	observation := r.Observed()
	if observation.HasInventory() {
		s.Answered = r
	}
	if observation.ChangesHash != "" && observation.Conclusive {
		s.Changed = r
	}
}

// Shown returns the newest observation that has an inventory, or else the newest of all.
func (s ServiceState) Shown() *receipt.Observation {
	if s.Answered != nil {
		return s.Answered.Observed()
	}
	return s.Latest.Observed()
}
