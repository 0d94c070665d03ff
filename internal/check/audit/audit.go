// Package audit checks a whole registry as a stranger would. It reads a clone, a built folder or
// a live site.
//
// Package ledger shows that a log agrees with itself. An audit also ties the log to what the
// reader brings: pinned keys, a remembered checkpoint and a trusted root. Then it compares the log
// with what surrounds it, which is git's history for a clone, and the derived files for a site.
//
// The verdict is invalid if any check found a fault. It is unknown if the registry makes a claim
// that could not be checked, and valid otherwise.
package audit

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/witness"
	"github.com/passport/passport/internal/site/fetch"
	"github.com/passport/passport/verify"
)

// These are the checks that an audit adds to those of package ledger.
const (
	CheckPin          ledger.Check = "pin"          // the log's keys follow from the pinned ones
	CheckCompleteness ledger.Check = "completeness" // the log extends the remembered checkpoint
	CheckHistory      ledger.Check = "history"      // no commit changed evidence; for a clone
	CheckSite         ledger.Check = "site"         // the derived files follow from the log; for a site
	CheckFreshness    ledger.Check = "freshness"    // the log is recent; only with [Options.MaxAge]
	CheckWitnesses    ledger.Check = "witnesses"    // the log is cosigned; only with [Options.Witnesses]
)

// Options holds what the reader brings. All of it is optional.
type Options struct {
	Issuer       string
	Pin          *keyring.Ring
	Since        *merkle.Checkpoint
	TrustedRoot  []byte // the content of a trusted_root.json, or nil for Sigstore's
	Witnesses    *witness.Policy
	AllowPrivate bool
	// MaxAge, if it is set, is how long before Now the newest receipt may be dated. Anchors and
	// cosignatures may be pending for as long, but for no more than [pending.Grace].
	MaxAge time.Duration
	Now    time.Time
}

// An auditor holds the state of one call of [Run].
type auditor struct {
	opts        Options
	trustedRoot *anchor.Root
	// ledger is nil until the log has loaded without faults.
	ledger *ledger.Ledger

	faults   ledger.Faults
	warnings []string
	// results has the result that each check gets unless it has a fault.
	results map[ledger.Check]verify.Check
	// undecided is set if the registry makes a claim that could not be checked.
	undecided bool
}

// Run audits a folder or a URL. An error means that the registry could not be read. Faults in the
// registry are in the report.
func Run(ctx context.Context, target string, opts Options) (*Report, error) {
	source, err := fetch.Open(target, opts.AllowPrivate)
	if err != nil {
		return nil, err
	}
	defer source.Close()

	a := &auditor{opts: opts, trustedRoot: anchor.Sigstore(), results: map[ledger.Check]verify.Check{}}
	if opts.TrustedRoot != nil {
		a.trustedRoot, err = anchor.ParseRoot(opts.TrustedRoot)
		if err != nil {
			return nil, err
		}
	}

	if isClone(source.FS()) {
		if err := a.auditClone(ctx, target, source.FS()); err != nil {
			return nil, err
		}
		return a.report(CheckHistory), nil
	}
	if err := a.auditSite(ctx, source); err != nil {
		return nil, err
	}
	return a.report(CheckSite), nil
}

// isClone reports whether a folder has a registry's settings or receipts. A URL has a nil fsys.
func isClone(fsys fs.FS) bool {
	if fsys == nil {
		return false
	}
	has := func(name string) bool {
		_, err := fs.Lstat(fsys, name)
		return !errors.Is(err, fs.ErrNotExist)
	}
	return has(content.ConfigFile) || has(store.Dir)
}

// checkLog takes a log that has loaded without faults, and checks it against the options.
func (a *auditor) checkLog(l *ledger.Ledger) {
	a.ledger = l
	if len(l.Newer) > 0 {
		a.checkNewerLog()
		return
	}
	a.recordLedgerChecks()
	a.warnOfExtensions()
	a.warnOfKeys()
	a.checkAnchors()
	a.checkPin()
	a.checkSince()
	if a.opts.Witnesses != nil {
		a.checkWitnesses()
	}
	if a.opts.MaxAge > 0 {
		a.checkFreshness()
	}
}

// recordLedgerChecks records the checks that loading the log has passed.
func (a *auditor) recordLedgerChecks() {
	l := a.ledger
	a.pass(ledger.CheckReceipts, "%s, each as it was signed", text.Count(l.Count(), "receipt"))
	a.pass(ledger.CheckKeys, "%s, each signing only in its term", text.Count(len(l.Keys.Keys), "key"))
	a.pass(ledger.CheckChains, "every link holds, for %s", text.Count(len(l.Subjects()), "subject"))
	a.pass(ledger.CheckObjects, "%s, each matching its hash", text.Count(len(l.Objects()), "object"))
	a.pass(ledger.CheckSnapshots, "%s, each following from the log", text.Count(len(l.AllSnapshots()), "snapshot"))
	if len(l.NewerSnapshots) > 0 {
		a.leaveUndecided(ledger.CheckSnapshots, "%s; upgrade passport", l.NewerSnapshots[0])
	}
	a.recordRoundsAndHeads()
	if l.Latest() == nil {
		a.skip(ledger.CheckLog, "nothing is sealed yet")
	} else {
		a.pass(ledger.CheckLog, "%s of one tree, now of size %d", text.Count(len(l.Epochs), "checkpoint"), l.SealedSize())
	}
	if l.Unsealed() > 0 {
		a.warnf("%s not yet sealed, and could be dropped without trace", text.Count(l.Unsealed(), "receipt"))
	}
}

func (a *auditor) recordRoundsAndHeads() {
	l := a.ledger
	if len(l.Rounds()) == 0 {
		a.skip(ledger.CheckRounds, "there is no round")
	} else {
		a.pass(ledger.CheckRounds, "%s, each confirming only earlier observations", text.Count(len(l.Rounds()), "round"))
	}

	heads := len(history.OfType(l, receipt.TypeHead))
	if heads == 0 {
		a.skip(ledger.CheckHeads, "no checkpoint ends in a head, so a passport alone cannot show that it is complete")
	} else {
		a.pass(ledger.CheckHeads, "%s, each following from the log", text.Count(heads, "head"))
	}
}

func (a *auditor) warnOfKeys() {
	for _, key := range a.ledger.Keys.Keys {
		switch {
		case key.Status == keyring.Revoked:
			a.warnf("key %s is revoked; that is not tampering, "+
				"but tiers, registrations and outcomes signed by it do not count", key.ID)
		case key.Lost:
			a.warnf("key %s was lost and did not sign its successor", key.ID)
		}
	}
}
