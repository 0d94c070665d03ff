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
const ServiceNotice = "A passport is evidence of what a service declared to one observer at one time. It does not show who owns the service, that it is safe, or that its tools do what they say."

// A Subject is a slug. In a service's passport it is an object, as the interface
// specification has it, with the slug as one more member.
type Subject struct {
	Slug string `json:"slug"`
	*surface.Target
}

// subjectObject has no methods, and so is read and written member by member.
type subjectObject Subject

// MarshalJSON writes a string or an object.
func (s Subject) MarshalJSON() ([]byte, error) {
	if s.Target == nil {
		return canon.Marshal(s.Slug)
	}
	return canon.Marshal(subjectObject(s))
}

// UnmarshalJSON reads either.
func (s *Subject) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return canon.Unmarshal(data, &s.Slug)
	}
	return canon.Unmarshal(data, (*subjectObject)(s))
}

// Service is the part of a passport that only a service has.
type Service struct {
	SchemaVersion string `json:"schemaVersion"`
	// InspectedAt, the outline and Comparison are of the newest observation.
	InspectedAt string `json:"inspectedAt"`
	surface.Outline
	Comparison change.Summary `json:"comparison"`
	LastChange *LastChange    `json:"lastChange"`
	// The inventory and its fingerprint are of the newest that has one, so an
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

// LastChangeOf returns nil if the service was never seen to change.
func LastChangeOf(w standing.ServiceState) *LastChange {
	if w.Changed == nil {
		return nil
	}
	return &LastChange{w.Changed.ObservedAt, w.Changed.Observed().Comparison, ChangePath(w.Changed) + ".json"}
}

func (p *Passport) addService(s *standing.Standing, in Inputs) error {
	latest, shown := s.Latest.Observed(), s.Shown()
	seen, err := Restore(shown, in.Object)
	if err != nil {
		return err
	}
	p.Notice, p.Subject.Target = ServiceNotice, &latest.Target
	p.Service = &Service{
		SchemaVersion: surface.SchemaVersion, InspectedAt: latest.ObservedAt, Outline: latest.Outline, Comparison: latest.Comparison, LastChange: LastChangeOf(s.ServiceState),
		Fingerprints: seen.Fingerprints, Inventory: seen.Inventory, SignedByRevokedKey: s.KeyRevoked,
	}
	if s.Answered != nil {
		p.InventoryObservedAt = canon.Optional(shown.ObservedAt)
	}
	p.Observations = in.evidence(s.Receipts)
	return nil
}

// Restore puts an observation back together from its receipt and its object.
func Restore(r *receipt.Observation, object func(hash string) ([]byte, error)) (*surface.Observation, error) {
	o := &surface.Observation{SchemaVersion: surface.SchemaVersion, Subject: r.Target, InspectedAt: r.ObservedAt, Outline: r.Outline}
	if o.Fingerprints.Passport = r.Fingerprint; r.InventoryHash == "" {
		o.Inventory = r.Bare()
		return o, nil
	}
	data, err := object(string(r.InventoryHash))
	if err != nil {
		return nil, err
	}
	if hash := canon.Hash(data); hash != string(r.InventoryHash) {
		return nil, fmt.Errorf("the inventory hashes to %s, but the signed inventory_hash is %s", receipt.Short(hash), receipt.Short(string(r.InventoryHash)))
	}
	return o, canon.Unmarshal(data, &o.Inventory)
}
