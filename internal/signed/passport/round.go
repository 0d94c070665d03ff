package passport

import (
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/standing"
)

// A Confirmation is a round, with the proof that it confirms one of a passport's observations.
type Confirmation struct {
	Evidence
	// Confirms is the id of that observation.
	Confirms string `json:"confirms"`
	// ListInclusion proves that the id is in the round's list.
	ListInclusion merkle.Proof `json:"list_inclusion"`
}

// confirmations returns the rounds that a service's state rests on, that of the older observation
// first.
func (in Inputs) confirmations(state standing.ServiceState) []Confirmation {
	var all []Confirmation
	if state.AnsweredRound != nil && state.Answered != state.Latest {
		all = append(all, in.confirmation(state.AnsweredRound, state.Answered))
	}
	if state.LatestRound != nil {
		all = append(all, in.confirmation(state.LatestRound, state.Latest))
	}
	return all
}

func (in Inputs) confirmation(round, observation *receipt.Receipt) Confirmation {
	return Confirmation{
		Evidence:      in.evidenceOf(round),
		Confirms:      observation.ID,
		ListInclusion: in.ListInclusion(round, observation),
	}
}
