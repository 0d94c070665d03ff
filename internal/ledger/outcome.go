package ledger

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/agent"
	"github.com/passport/passport/internal/jws"
	"github.com/passport/passport/internal/receipt"
)

// OwnHistory is [Ledger.History] without the outcomes, which are others' word.
func (l *Ledger) OwnHistory(slug string) []*Entry {
	return slices.DeleteFunc(slices.Clone(l.History(slug)), func(e *Entry) bool { return e.Type == receipt.TypeOutcome })
}

// A Gate decides which outcomes a log admits. It needs no key.
type Gate struct {
	ledger  *Ledger
	used    map[string]*Entry // by [agent.Outcome.Once]; nil for one just admitted
	signers map[string]*agent.Signer
}

// Gate returns one that remembers what it admits, so a batch cannot repeat itself.
func (l *Ledger) Gate() *Gate {
	g := &Gate{l, map[string]*Entry{}, map[string]*agent.Signer{}}
	for _, e := range l.Entries {
		// What a revoked key recorded no longer counts, and may be recorded anew.
		if o := e.Reported(); o != nil && !l.KeyRevoked(e.KeyID) {
			g.used[o.Outcome.Once()] = e
		}
	}
	return g
}

// signer returns an agent, or nil if the subject is not one.
func (g *Gate) signer(slug string) *agent.Signer {
	if _, known := g.signers[slug]; !known {
		g.signers[slug] = g.ledger.Standing(slug).Signer()
	}
	return g.signers[slug]
}

// Admit returns the payload that records an outcome, or an error with a code. The
// signature comes first, so no other refusal is on a forger's word.
func (g *Gate) Admit(s *agent.SignedOutcome) (*receipt.Outcome, error) {
	l, signer := g.ledger, g.signer(s.Signer)
	switch {
	case s.Registry != l.Issuer: // whose signer this one need not know
		return nil, s.CheckParties(l.Issuer)
	case l.Withdrawn(s.Signer):
		return nil, agent.RevokedSigner.Errorf("%s was withdrawn", s.Signer)
	case signer == nil:
		return nil, agent.UnknownSigner.Errorf("%s is not a registered agent", s.Signer).Hintf(`the registry's operator registers one with "passport add SLUG --agent"`)
	}
	key, err := signer.Authenticate(s.Token)
	if err = cmp.Or(err, s.CheckParties(l.Issuer)); err != nil {
		return nil, err
	}
	if l.Withdrawn(s.Subject) || len(l.History(s.Subject)) == 0 {
		return nil, agent.UnknownSubject.Errorf("%s has no passport in this registry", s.Subject)
	}
	if e, used := g.used[s.Once()]; e != nil {
		return nil, agent.Replay.Errorf("%s has used the id %s already, in receipt %s", s.Signer, s.ID, receipt.Short(e.ID))
	} else if used {
		return nil, agent.Replay.Errorf("%s has used the id %s already, in this batch", s.Signer, s.ID)
	}
	g.used[s.Once()] = nil
	o := &receipt.Outcome{Outcome: s.Outcome, JWS: jws.Detach(s.Compact), SignerKey: key, SignerOwner: receipt.Optional(signer.Owner)}
	if subject := g.signer(s.Subject); subject != nil {
		o.SubjectOwner = receipt.Optional(subject.Owner)
	}
	return o, nil
}

// Holder returns the id of the receipt that counts this very outcome, or "".
func (g *Gate) Holder(s *agent.SignedOutcome) string {
	if e := g.used[s.Once()]; e != nil && e.Reported().Outcome == s.Outcome {
		return e.ID
	}
	return ""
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
