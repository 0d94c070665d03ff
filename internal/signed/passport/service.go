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
	// InspectedAt, the outline and Comparison are of the newest observation, which may be a round's.
	InspectedAt string `json:"inspectedAt"`
	surface.Outline
	Comparison change.Summary `json:"comparison"`
	LastChange *LastChange    `json:"lastChange"`
	// Package is absent unless the service is a package. It is the current release. InventoryRelease is
	// absent unless the inventory is that of another release.
	Package          *surface.Package `json:"package,omitzero"`
	InventoryRelease string           `json:"inventoryRelease,omitempty"`
	// LastMove is absent unless the service's target has changed. All else is of the present target.
	LastMove *LastMove `json:"lastMove,omitzero"`
	// Bounded is absent unless the newest inventory that was seen was not stored.
	Bounded *receipt.Bound `json:"bounded,omitzero"`
	// The inventory and its fingerprint are of the newest observation that has an inventory, so an
	// outage shows the last surface that was seen. If Bounded is set, the fingerprint is
	// that of the inventory which was not stored.
	InventoryObservedAt canon.Optional       `json:"inventoryObservedAt"`
	Fingerprints        surface.Fingerprints `json:"fingerprints"`
	surface.Inventory
	SignedByRevokedKey bool `json:"signedByRevokedKey"`
	// Observations are the receipts of all the above, oldest first.
	Observations []Evidence `json:"observations"`
	// Rounds are the newest that confirm the newest observation and the inventory's.
	Rounds []Confirmation `json:"rounds,omitempty"`
}

// LastMove is the first observation of the present target.
type LastMove struct {
	InspectedAt string         `json:"inspectedAt"`
	From        surface.Target `json:"from"`
}

// LastMoveOf returns a service's newest move, or nil if it never moved.
func LastMoveOf(state standing.ServiceState) *LastMove {
	if state.Moved == nil {
		return nil
	}
	return &LastMove{InspectedAt: state.Moved.ObservedAt, From: *state.Moved.Observed().MovedFrom}
}

// LastChange is the newest observation of a change.
type LastChange struct {
	InspectedAt string         `json:"inspectedAt"`
	Comparison  change.Summary `json:"comparison"`
	Path        string         `json:"path"` // of its JSON file, relative to the passport
	// Release is absent unless the service is a package. It is the version that showed the change.
	Release string `json:"release,omitempty"`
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
		Release:     state.Changed.Observed().ReleaseVersion(),
	}
}

func (p *Passport) addService(s *standing.Standing, in Inputs) error {
	shown, err := Restore(s.Shown(), in.Inventory)
	if err != nil {
		return err
	}
	latest := s.Latest.Observed()
	p.Notice = ServiceNotice
	p.Subject.Target = &latest.Target
	p.Service = &Service{
		SchemaVersion:       surface.SchemaVersion,
		InspectedAt:         s.InspectedAt(),
		Outline:             latest.Outline,
		Comparison:          s.Comparison(),
		LastChange:          LastChangeOf(s.ServiceState),
		Package:             s.Package(),
		InventoryRelease:    s.InventoryRelease(),
		LastMove:            LastMoveOf(s.ServiceState),
		Bounded:             s.Bound(),
		InventoryObservedAt: canon.Optional(s.InventoryObservedAt()),
		Fingerprints:        surface.Fingerprints{Passport: s.Fingerprint()},
		Inventory:           shown.Inventory,
		SignedByRevokedKey:  s.KeyRevoked,
		Observations:        in.evidence(s.Receipts),
		Rounds:              in.confirmations(s.ServiceState),
	}
	return nil
}

// Restore puts an observation back together from its receipt and its inventory. It checks what
// inventoryOf returns against the hash that the receipt signs.
func Restore(signed *receipt.Observation, inventoryOf func(*receipt.Observation) ([]byte, error)) (*surface.Observation, error) {
	observation := &surface.Observation{
		SchemaVersion: surface.SchemaVersion,
		Subject:       signed.Target,
		InspectedAt:   signed.ObservedAt,
		Package:       signed.Package,
		Outline:       signed.Outline,
		Fingerprints:  surface.Fingerprints{Passport: signed.Fingerprint},
	}
	if !signed.HasInventory() {
		observation.Inventory = signed.MinimalInventory()
		return observation, nil
	}

	data, err := inventoryOf(signed)
	if err != nil {
		return nil, err
	}
	if err := signed.CheckInventory(data); err != nil {
		return nil, err
	}
	if err := canon.Unmarshal(data, &observation.Inventory); err != nil {
		return nil, err
	}
	return observation, nil
}
