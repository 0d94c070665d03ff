package ledger

import (
	"fmt"
	"slices"

	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/signed/receipt"
)

// An ownedAgent is an agent under one owner.
type ownedAgent struct {
	slug  string
	owner string
}

// checkOutcomeCopies compares the key and the owners that each outcome copies with the agents'
// registrations. Any of an agent's registrations will do, since the writer of the outcome may not
// have seen the newest.
func (ld *loader) checkOutcomeCopies() {
	registered := map[ownedAgent][]agent.Key{}
	for _, entry := range ld.Entries {
		if registration, ok := entry.Body.(*receipt.Registration); ok {
			who := ownedAgent{slug: entry.Subject, owner: registration.Agent.Owner}
			registered[who] = append(registered[who], registration.Agent.Keys...)
		}
	}

	for _, entry := range ld.Entries {
		outcome := entry.Reported()
		if outcome == nil {
			continue
		}
		if err := ld.checkCopies(outcome, registered); err != nil {
			ld.faultf(CheckChains, "%s: %v", entry.Name, err)
		}
	}
}

func (ld *loader) checkCopies(outcome *receipt.Outcome, registered map[ownedAgent][]agent.Key) error {
	subject := ownedAgent{slug: outcome.Subject, owner: string(outcome.SubjectOwner)}
	_, isRegistered := registered[subject]
	if subject.owner != "" && !isRegistered {
		return fmt.Errorf("no registration gives %s the owner %s", subject.slug, subject.owner)
	}

	signer := ownedAgent{slug: outcome.Outcome.Signer, owner: string(outcome.SignerOwner)}
	if ld.Withdrawn(signer.slug) {
		return nil // The withdrawal has removed the signer's registrations.
	}
	if !slices.Contains(registered[signer], outcome.SignerKey) {
		return fmt.Errorf("no registration gives %s the key and the owner that it copies", signer.slug)
	}
	return nil
}

// keyEndings has, by agent, the entries that end its keys: key revocations and tombstones.
type keyEndings map[string][]*Entry

func (l *Ledger) keyEndings() keyEndings {
	endings := keyEndings{}
	for _, entry := range l.Entries {
		if entry.Type == receipt.TypeAgentKeyRevocation || entry.Type == receipt.TypeTombstone {
			endings[entry.Subject] = append(endings[entry.Subject], entry)
		}
	}
	return endings
}

// of returns the entry that revoked the key of an outcome or withdrew its signer, or nil.
func (k keyEndings) of(outcome *receipt.Outcome) *Entry {
	for _, entry := range k[outcome.Outcome.Signer] {
		if entry.Type == receipt.TypeTombstone {
			return entry
		}
		if entry.Body.(*receipt.AgentKeyRevocation).Revokes == outcome.SignerKey.ID {
			return entry
		}
	}
	return nil
}

// LateOutcomes returns the outcomes that come after the end of their key in the log, and are not
// yet annulled.
func (l *Ledger) LateOutcomes() []*Entry {
	endings := l.keyEndings()
	var late []*Entry
	for _, entry := range l.Entries {
		outcome := entry.Reported()
		if outcome == nil {
			continue
		}
		ending := endings.of(outcome)
		if ending != nil && ending.Index < entry.Index && !l.isAnnulled(entry) {
			late = append(late, entry)
		}
	}
	return late
}

func (l *Ledger) isAnnulled(outcome *Entry) bool {
	return slices.ContainsFunc(l.annulments[outcome.Subject], func(entry *Entry) bool {
		return entry.Body.(*receipt.Annulment).Annuls == outcome.ID
	})
}

// checkAnnulments collects the annulments, and checks that each is of an outcome whose key has
// ended. Otherwise an issuer could annul an outcome only because it is unwelcome.
func (ld *loader) checkAnnulments() {
	endings := ld.keyEndings()
	for _, entry := range ld.Entries {
		annulment, ok := entry.Body.(*receipt.Annulment)
		if !ok {
			continue
		}
		ld.annulments[entry.Subject] = append(ld.annulments[entry.Subject], entry)
		if !ld.mayAnnul(annulment, endings) {
			ld.faultf(CheckChains, "%s: what it annuls is not an outcome about its subject under a revoked key", entry.Name)
		}
	}
}

func (ld *loader) mayAnnul(annulment *receipt.Annulment, endings keyEndings) bool {
	target, found := ld.files[annulment.Annuls]
	if !found || target.Subject != annulment.Subject {
		return false
	}
	outcome := target.Reported()
	return outcome != nil && endings.of(outcome) != nil
}
