package ledger

import (
	"fmt"
	"slices"

	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/signed/receipt"
)

// OwnHistory is [Ledger.History] without the outcomes, which are others' word.
func (l *Ledger) OwnHistory(slug string) []*Entry {
	return slices.DeleteFunc(slices.Clone(l.History(slug)), func(e *Entry) bool { return e.Type == receipt.TypeOutcome })
}

// checkCopies compares what each outcome copies with the registrations. Any of an
// agent's will do: a writer may not have seen the newest.
func (ld *loader) checkCopies() error {
	type pair struct{ slug, owner string }
	keys := map[pair][]agent.Key{}
	for _, e := range ld.Entries {
		if r, ok := e.Body.(*receipt.Registration); ok {
			at := pair{e.Subject, r.Agent.Owner}
			keys[at] = append(keys[at], r.Agent.Keys...)
		}
	}
	check := func(o *receipt.Outcome) error {
		if _, known := keys[pair{o.Subject, string(o.SubjectOwner)}]; o.SubjectOwner != "" && !known {
			return fmt.Errorf("no registration gives %s the owner %s", o.Subject, o.SubjectOwner)
		}
		if signer := o.Outcome.Signer; !ld.Withdrawn(signer) && !slices.Contains(keys[pair{signer, string(o.SignerOwner)}], o.SignerKey) {
			return fmt.Errorf("no registration gives %s the key and the owner that it copies", signer)
		}
		return nil
	}
	for _, e := range ld.Entries {
		if o := e.Reported(); o != nil {
			if err := check(o); err != nil {
				ld.faultf(CheckChains, "%s: %v", e.Name, err)
			}
		}
	}
	return nil
}

// keyEnd returns the entry that revoked the key of an outcome or withdrew its signer, or nil.
func keyEnd(o *receipt.Outcome, ends map[string][]*Entry) *Entry {
	for _, e := range ends[o.Outcome.Signer] {
		if k, ok := e.Body.(*receipt.AgentKeyRevocation); !ok || k.Revokes == o.SignerKey.ID {
			return e
		}
	}
	return nil
}

func (l *Ledger) keyEnds() map[string][]*Entry {
	ends := map[string][]*Entry{}
	for _, e := range l.Entries {
		if e.Type == receipt.TypeAgentKeyRevocation || e.Type == receipt.TypeTombstone {
			ends[e.Subject] = append(ends[e.Subject], e)
		}
	}
	return ends
}

// LateOutcomes returns those that follow the end of their key in the log, and are not
// yet annulled.
func (l *Ledger) LateOutcomes() (late []*Entry) {
	ends := l.keyEnds()
	for _, e := range l.Entries {
		if e.Reported() == nil {
			continue
		}
		annuls := func(a *Entry) bool { return a.Body.(*receipt.Annulment).Annuls == e.ID }
		if end := keyEnd(e.Reported(), ends); end != nil && end.Index < e.Index && !slices.ContainsFunc(l.annulments[e.Subject], annuls) {
			late = append(late, e)
		}
	}
	return late
}

// checkAnnulments keeps an issuer from annulling an outcome only because it is unwelcome.
func (ld *loader) checkAnnulments() error {
	ends := ld.keyEnds()
	for _, e := range ld.Entries {
		a, ok := e.Body.(*receipt.Annulment)
		if !ok {
			continue
		}
		ld.annulments[e.Subject] = append(ld.annulments[e.Subject], e)
		if f := ld.files[a.Annuls]; f == nil || f.Subject != e.Subject || f.Reported() == nil || keyEnd(f.Reported(), ends) == nil {
			ld.faultf(CheckChains, "%s: what it annuls is not an outcome about its subject under a revoked key", e.Name)
		}
	}
	return nil
}
