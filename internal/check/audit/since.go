package audit

import (
	"bytes"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/merkle"
)

// ParseSince reads a remembered checkpoint. It takes a signed note, or a saved JSON file that has
// one as its "checkpoint", as a passport does.
func ParseSince(data []byte) (*merkle.Checkpoint, error) {
	var saved struct {
		Checkpoint string `json:"checkpoint"`
	}
	if err := canon.Extract(data, &saved); err == nil {
		return merkle.ParseCheckpoint(saved.Checkpoint)
	}
	return merkle.ParseCheckpoint(string(bytes.TrimSpace(data)) + "\n")
}

// checkSince requires that the log extends the checkpoint that the reader remembers.
func (a *auditor) checkSince() {
	l := a.ledger
	since := a.opts.Since
	switch {
	case since == nil:
		a.skip(CheckCompleteness, "completeness is unproven: without --since, a log that was cut short or forked looks whole")
	case since.Origin != l.Origin():
		const format = "--since: that is a checkpoint of %s, and this log is %s"
		a.faults.Addf(CheckCompleteness, format, text.Quote(since.Origin), l.Origin())
	case since.Size > l.SealedSize():
		const format = "--since: the log had %d leaves and this copy has %d: its tail was dropped, or this copy is out of date"
		a.faults.Addf(CheckCompleteness, format, since.Size, l.SealedSize())
	case !l.Tree.Extends(since.Head):
		const format = "--since: the first %d leaves had root %s and now have root %s: the log was forked or rewritten"
		a.faults.Addf(CheckCompleteness, format, since.Size, since.Root, l.Tree.Head(since.Size).Root)
	case l.Keys.Signer(since) == nil && a.unreadableKeyEvent() == nil:
		a.faults.Addf(CheckCompleteness, "--since: no key of this log signed that checkpoint")
	default:
		a.pass(CheckCompleteness, "the log extends the remembered tree of size %d", since.Size)
	}
}
