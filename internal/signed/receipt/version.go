package receipt

import (
	"errors"
	"fmt"
	"strings"
)

// A codec reads one type of payload.
type codec struct {
	// newest is the receipt_version that this release writes. It reads all from 1 up to that.
	newest     int
	newPayload func() Payload
	hasSubject bool
	// inFormat1 is set if release 0.1.0 reads version 1 of the type.
	inFormat1 bool
}

func payloadOf[T any, P interface {
	*T
	Payload
}]() Payload {
	return P(new(T))
}

// codecs has every type that this release knows.
//
// The members and the rules of a version are frozen once it is released: they are what makes a
// stored receipt valid. TestEveryVersionIsFrozen holds them still, including those of the types that
// a payload takes from other packages. To add a member, add a version or use [Header.Extensions].
var codecs = map[Type]codec{
	TypeCreation:           {newest: 2, newPayload: payloadOf[Creation], inFormat1: true},
	TypeRotation:           {newest: 1, newPayload: payloadOf[Succession], inFormat1: true},
	TypeRecovery:           {newest: 1, newPayload: payloadOf[Succession], inFormat1: true},
	TypeKeyRevocation:      {newest: 1, newPayload: payloadOf[KeyRevocation], inFormat1: true},
	TypeUpgrade:            {newest: 1, newPayload: payloadOf[Upgrade]},
	TypeRound:              {newest: 1, newPayload: payloadOf[Round]},
	TypeHead:               {newest: 1, newPayload: payloadOf[LogHead]},
	TypeVerification:       {newest: 1, newPayload: payloadOf[Verification], hasSubject: true, inFormat1: true},
	TypeManifest:           {newest: 1, newPayload: payloadOf[ManifestChange], hasSubject: true, inFormat1: true},
	TypeObservation:        {newest: 2, newPayload: payloadOf[Observation], hasSubject: true, inFormat1: true},
	TypeReleaseStatus:      {newest: 1, newPayload: payloadOf[ReleaseStatus], hasSubject: true},
	TypeRegistration:       {newest: 1, newPayload: payloadOf[Registration], hasSubject: true, inFormat1: true},
	TypeAgentKeyRevocation: {newest: 1, newPayload: payloadOf[AgentKeyRevocation], hasSubject: true, inFormat1: true},
	TypeOutcome:            {newest: 1, newPayload: payloadOf[Outcome], hasSubject: true, inFormat1: true},
	TypeAnnulment:          {newest: 1, newPayload: payloadOf[Annulment], hasSubject: true, inFormat1: true},
	TypeRevocation:         {newest: 1, newPayload: payloadOf[Revocation], hasSubject: true, inFormat1: true},
	TypeTombstone:          {newest: 1, newPayload: payloadOf[Tombstone], hasSubject: true, inFormat1: true},
}

// NewestVersion returns the receipt_version that this release writes for a type.
func (t Type) NewestVersion() int {
	return codecs[t].newest
}

// InFormat1 reports whether release 0.1.0 could read the receipt.
func (h *Header) InFormat1() bool {
	return codecs[h.Type].inFormat1 && h.Version == 1 && h.Extensions == nil
}

// A Newer is the payload of a type or a version that this release does not know. Its envelope can be
// checked like any other, but what it says is neither good nor bad to this reader.
type Newer struct {
	Header
}

func (n *Newer) check() error {
	return nil
}

// ErrNewer marks evidence that a later release wrote. It is never a sign of tampering.
var ErrNewer = errors.New("a later release wrote it")

// CheckKnown returns an error that wraps [ErrNewer] if this release cannot read a receipt's body.
// That means something only once the receipt's signature has been checked.
func (r *Receipt) CheckKnown() error {
	if _, ok := r.Body.(*Newer); ok {
		return fmt.Errorf("this release does not know receipt_type %s at receipt_version %d: %w",
			r.Type, r.Version, ErrNewer)
	}
	return nil
}

// MayChangeKeys reports whether a receipt that this release cannot read may have changed who can
// sign. The prefix is reserved for such types, so that an older reader does not call their keys false.
func (r *Receipt) MayChangeKeys() bool {
	return r.CheckKnown() != nil && r.Subject == "" && strings.HasPrefix(string(r.Type), "key_")
}
