package audit

import (
	"errors"
	"strings"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/receipt"
)

// checkPin requires that following the log's key events from the pinned keys gives exactly the
// log's keys. With a weaker rule, whoever kept a retired key could show a log in which that key
// never retired.
func (a *auditor) checkPin() {
	l := a.ledger
	issuer := strings.TrimRight(a.opts.Issuer, "/")
	if issuer != "" && issuer != l.Issuer {
		a.faults.Addf(CheckPin, "--issuer: the log was created for %s, not %s", text.Quote(l.Issuer), text.Quote(issuer))
	}
	if a.opts.Pin == nil {
		a.skip(CheckPin, "without --jwks, this shows only that the registry agrees with itself")
		return
	}

	// Anyone can add an event that cannot be read, so the pinned keys must vouch for that one too.
	events := ledger.Receipts(l.KeyEvents())
	unreadable := a.unreadableKeyEvent()
	if unreadable != nil {
		events = append(events, unreadable.Receipt)
	}
	followed, err := receipt.Follow(a.opts.Pin, events)
	if errors.Is(err, receipt.ErrNewer) {
		a.leaveUndecided(CheckPin, "%v", err)
		return
	}
	if err != nil {
		a.faults.Addf(CheckPin, "--jwks: %v", err)
		return
	}
	for _, logged := range l.Keys.Keys {
		if followed.Find(logged.ID) == nil {
			a.faults.Addf(CheckPin, "--jwks: the log uses key %s, which the pinned keys do not lead to", logged.ID)
		}
	}
	for _, pinned := range followed.Keys {
		logged := l.Keys.Find(pinned.ID)
		switch {
		case logged == nil:
			const format = "--jwks: key %s is not in the log: the log is cut short, forked or another registry's"
			a.faults.Addf(CheckPin, format, pinned.ID)
		case !ledger.SameTerm(pinned, logged):
			const format = "--jwks: key %s is %s, but the log tells its history otherwise: the log is cut short or forked"
			a.faults.Addf(CheckPin, format, pinned.ID, pinned.Status)
		}
	}
	if followed.HeadsFrom != l.Keys.HeadsFrom && len(l.Newer) == 0 {
		const format = "--jwks: the pinned keys require heads from size %d, and the log does not: it is cut short or forked"
		a.faults.Addf(CheckPin, format, followed.HeadsFrom)
	}
	a.pass(CheckPin, "the pinned keys lead to every key of the log")
}
