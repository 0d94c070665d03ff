package passport

import (
	"errors"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/receipt"
)

// StateVersion is the newest state_version.
const StateVersion = 1

// StateNotice is part of every state's file.
const StateNotice = "This is evidence of what a service declared to one observer at the times of these receipts. " +
	"It does not show what the service declared at any other time, that it is safe, or that its tools do what they say."

// A State is the file that "passport show -o" saves: what a service declared at some past times, with
// the proofs of that. It is also a saved observation, dated by its first receipt.
type State struct {
	Version int    `json:"state_version"`
	Issuer  string `json:"issuer"`
	Slug    string `json:"slug"`
	// Notice is prose for people. A verifier does not compare it.
	Notice string `json:"notice"`
	surface.Observation
	// Observations all record the same state. They are in the log's order.
	Observations []Evidence `json:"observations"`
	// Rounds each confirm one of those.
	Rounds []Confirmation `json:"rounds"`
	// Checkpoint, Head and KeyEvents are as in a [Passport], except that the head proves no entry.
	Checkpoint canon.Optional     `json:"checkpoint"`
	Head       *Head              `json:"head,omitzero"`
	KeyEvents  []receipt.Envelope `json:"key_events"`
}

// SameState reports whether two observations saw the same of the same target, release and dependencies.
func SameState(a, b *receipt.Observation) bool {
	sameListing := a.Fingerprint == b.Fingerprint && a.InventoryHash == b.InventoryHash && a.Status == b.Status
	if !sameListing || !a.IsOf(b.Target) {
		return false
	}
	if a.Package == nil || b.Package == nil {
		return a.Package == b.Package
	}
	return a.Package.PURL == b.Package.PURL && a.Package.Integrity == b.Package.Integrity && a.Package.LockHash == b.Package.LockHash
}

// ComposeState makes the file of a state. The history is the observations that the file is to carry,
// and the rounds are those that it is to carry with each.
func ComposeState(in Inputs) (*State, error) {
	isOtherType := func(r *receipt.Receipt) bool { return r.Observed() == nil }
	if len(in.History) == 0 || slices.ContainsFunc(in.History, isOtherType) {
		return nil, errors.New("$.observations: want one or more observations of a service")
	}
	first := in.History[0]
	observation, err := Restore(first.Observed(), in.Inventory)
	if err != nil {
		return nil, err
	}

	state := &State{
		Version:      StateVersion,
		Issuer:       first.Issuer,
		Slug:         first.Subject,
		Notice:       StateNotice,
		Observation:  *observation,
		Observations: in.evidence(in.History),
		Checkpoint:   canon.Optional(in.Checkpoint),
		Head:         in.Head,
	}
	for _, r := range in.History {
		if !SameState(first.Observed(), r.Observed()) {
			return nil, errors.New("$.observations: they record different states")
		}
		if r.Observed().Bounded != nil {
			return nil, errors.New("$.observations: the inventory of a bounded observation is not known")
		}
		for _, round := range in.Rounds(r) {
			state.Rounds = append(state.Rounds, in.confirmation(round, r))
		}
	}
	for _, event := range in.KeyEvents {
		state.KeyEvents = append(state.KeyEvents, event.Envelope)
	}
	return state, nil
}
