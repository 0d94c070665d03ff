package passport

import (
	"fmt"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/standing"
)

// ServiceNotice is part of every service's passport.
const ServiceNotice = "A passport is evidence of what a service declared to one observer at one time. " +
	"It does not show who owns the service, that it is safe, or that its tools do what they say."

// Service is the part of a passport that only a service has.
type Service struct {
	SchemaVersion string `json:"schemaVersion"`
	// InspectedAt, the outline and Comparison are of the newest observation.
	InspectedAt string `json:"inspectedAt"`
	surface.Outline
	Comparison change.Summary `json:"comparison"`
	LastChange *LastChange    `json:"lastChange"`
	// The inventory and its fingerprint are of the newest observation that has an inventory, so an
	// outage shows the last surface that was seen.
	InventoryObservedAt canon.Optional       `json:"inventoryObservedAt"`
	Fingerprints        surface.Fingerprints `json:"fingerprints"`
	surface.Inventory
	SignedByRevokedKey bool `json:"signedByRevokedKey"`
	// Observations are the receipts of all the above, oldest first.
	Observations []Evidence `json:"observations"`
}

// LastChange is the newest observation of a change.
type LastChange struct {
	InspectedAt string         `json:"inspectedAt"`
	Comparison  change.Summary `json:"comparison"`
	Path        string         `json:"path"` // of its JSON file, relative to the passport
}

// ChangePath returns a change's permanent page, relative to its passport and
// without an extension.
func ChangePath(r *receipt.Receipt) string {
	return fmt.Sprintf("changes/%.10s-%.16s", r.ObservedAt, r.ID)
}

// LastChangeOf returns a service's newest change, or nil if it was never seen to change.
func LastChangeOf(state standing.ServiceState) *LastChange {
	if state.Changed == nil {
		return nil
	}
	return &LastChange{
		InspectedAt: state.Changed.ObservedAt,
		Comparison:  state.Changed.Observed().Comparison,
		Path:        ChangePath(state.Changed) + ".json",
	}
}

func (p *Passport) addService(s *standing.Standing, in Inputs) error {
	shown, err := Restore(s.Shown(), in.Object)
	if err != nil {
		return err
	}
	latest := s.Latest.Observed()
	p.Notice = ServiceNotice
	p.Subject.Target = &latest.Target
	p.Service = &Service{
		SchemaVersion:      surface.SchemaVersion,
		InspectedAt:        latest.ObservedAt,
		Outline:            latest.Outline,
		Comparison:         latest.Comparison,
		LastChange:         LastChangeOf(s.ServiceState),
		Fingerprints:       shown.Fingerprints,
		Inventory:          shown.Inventory,
		SignedByRevokedKey: s.KeyRevoked,
		Observations:       in.evidence(s.Receipts),
	}
	if s.Answered != nil {
		p.InventoryObservedAt = canon.Optional(s.Answered.ObservedAt)
	}
	return nil
}

// Restore puts an observation back together from its receipt and its inventory. It checks what
// object returns against the hash that the receipt signs.
func Restore(signed *receipt.Observation, object func(hash string) ([]byte, error)) (*surface.Observation, error) {
	observation := &surface.Observation{
		SchemaVersion: surface.SchemaVersion,
		Subject:       signed.Target,
		InspectedAt:   signed.ObservedAt,
		Outline:       signed.Outline,
		Fingerprints:  surface.Fingerprints{Passport: signed.Fingerprint},
	}
	signedHash := string(signed.InventoryHash)
	if signedHash == "" {
		observation.Inventory = signed.MinimalInventory()
		return observation, nil
	}

	data, err := object(signedHash)
	if err != nil {
		return nil, err
	}
	hash := canon.Hash(data)
	if hash != signedHash {
		return nil, fmt.Errorf("the inventory hashes to %s, but the signed inventory_hash is %s",
			receipt.Short(hash), receipt.Short(signedHash))
	}
	if err := canon.Unmarshal(data, &observation.Inventory); err != nil {
		return nil, err
	}
	return observation, nil
}
