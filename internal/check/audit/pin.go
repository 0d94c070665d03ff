package audit

import (
	"bytes"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/verify"
)

// checkPin requires that following the log's key events from the pinned keys
// gives exactly the log's keys. Less would let whoever kept a retired key show
// a log in which it never retired.
func (a *auditor) checkPin() {
	l := a.ledger
	if want := strings.TrimRight(a.Issuer, "/"); want != "" && want != l.Issuer {
		a.Faults.Addf(CheckPin, "--issuer: the log was created for %s, not %s", text.Quote(l.Issuer), text.Quote(want))
	}
	if a.Pin == nil {
		a.say(CheckPin, verify.NotChecked, "without --jwks, this shows only that the registry agrees with itself")
		return
	}
	followed, err := receipt.Follow(a.Pin, ledger.Receipts(l.KeyEvents()))
	if err != nil {
		a.Faults.Addf(CheckPin, "--jwks: %v", err)
		return
	}
	for _, k := range l.Keys.Keys {
		if followed.Find(k.ID) == nil {
			a.Faults.Addf(CheckPin, "--jwks: the log uses key %s, which the pinned keys do not lead to", k.ID)
		}
	}
	for _, pinned := range followed.Keys {
		switch k := l.Keys.Find(pinned.ID); {
		case k == nil:
			a.Faults.Addf(CheckPin, "--jwks: key %s is not in the log: the log is cut short, forked or another registry's", pinned.ID)
		case !sameTerm(pinned, k):
			a.Faults.Addf(CheckPin, "--jwks: key %s is %s, but the log tells its history otherwise: the log is cut short or forked", pinned.ID, pinned.Status)
		}
	}
	a.say(CheckPin, verify.Passed, "the pinned keys lead to every key of the log")
}

func sameTerm(a, b *keyring.Key) bool {
	sameEnd := a.FinalTree == b.FinalTree || a.FinalTree != nil && b.FinalTree != nil && *a.FinalTree == *b.FinalTree
	return a.Status == b.Status && a.Checkpoint.Equal(b.Checkpoint) && sameEnd
}

// ParseSince reads a remembered checkpoint: a signed note, or a saved JSON file
// that has one as its "checkpoint", as a passport does.
func ParseSince(data []byte) (*merkle.Checkpoint, error) {
	var saved struct {
		Checkpoint string `json:"checkpoint"`
	}
	if canon.Extract(data, &saved) != nil {
		saved.Checkpoint = string(bytes.TrimSpace(data)) + "\n"
	}
	return merkle.ParseCheckpoint(saved.Checkpoint)
}

func (a *auditor) checkSince() {
	l, since := a.ledger, a.Since
	switch {
	case since == nil:
		a.say(CheckCompleteness, verify.NotChecked, "completeness is unproven: without --since, a log that was cut short or forked looks whole")
	case since.Origin != l.Origin():
		a.Faults.Addf(CheckCompleteness, "--since: that is a checkpoint of %s, and this log is %s", text.Quote(since.Origin), l.Origin())
	case since.Size > l.SealedSize():
		a.Faults.Addf(CheckCompleteness, "--since: the log had %d leaves and this copy has %d: its tail was dropped, or this copy is out of date", since.Size, l.SealedSize())
	case !l.Tree.Extends(since.Head):
		a.Faults.Addf(CheckCompleteness, "--since: the first %d leaves had root %s and now have root %s: the log was forked or rewritten",
			since.Size, since.Root, l.Tree.Head(since.Size).Root)
	case l.Keys.Signer(since) == nil:
		a.Faults.Addf(CheckCompleteness, "--since: no key of this log signed that checkpoint")
	default:
		a.say(CheckCompleteness, verify.Passed, "the log extends the remembered tree of size %d", since.Size)
	}
}
