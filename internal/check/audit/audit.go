// Package audit checks a whole registry, as a stranger would: a clone, a built
// folder or a live site.
//
// Package ledger shows that a log agrees with itself. What is added here ties it
// to what the reader brings (pinned keys, a remembered checkpoint, a trusted
// root) and to what surrounds it (git's history, or the files a site derives).
package audit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/site/fetch"
	"github.com/passport/passport/verify"
)

// The checks that an audit adds to those of package ledger.
const (
	CheckPin          ledger.Check = "pin"
	CheckCompleteness ledger.Check = "completeness"
	CheckHistory      ledger.Check = "history"
	CheckSite         ledger.Check = "site"
)

// Options is what the reader brings. All of it is optional.
type Options struct {
	Issuer       string
	Pin          *keyring.Ring
	Since        *merkle.Checkpoint
	TrustedRoot  []byte // a trusted_root.json; nil for Sigstore's
	AllowPrivate bool
	// MaxAge, if set, is how long before Now the newest receipt may be dated.
	MaxAge time.Duration
	Now    time.Time
}

// A Report is the outcome of an audit.
type Report struct {
	Valid    bool           `json:"valid"`
	Verdict  verify.Verdict `json:"verdict"`
	Checks   []verify.Check `json:"checks"`
	Faults   ledger.Faults  `json:"faults"`
	Warnings []string       `json:"warnings"`
	// Log is nil if there are faults.
	Log *Log `json:"log"`
}

// A Log is the newest state that an audit established.
type Log struct {
	Issuer     string            `json:"issuer"`
	Checkpoint canon.Optional    `json:"checkpoint"`
	TreeSize   int64             `json:"tree_size"`
	Unsealed   int64             `json:"unsealed"`
	Lifecycles map[string]string `json:"lifecycles"` // by subject
}

// An auditor is the state of one call of [Run].
type auditor struct {
	Options
	Report
	root      *anchor.Root
	ledger    *ledger.Ledger
	outcomes  map[ledger.Check]verify.Check
	undecided bool
}

// Run audits a folder or URL. An error means that it could not be read.
func Run(ctx context.Context, target string, opts Options) (*Report, error) {
	a := &auditor{Options: opts, root: anchor.Sigstore(), outcomes: map[ledger.Check]verify.Check{}}
	src, err := fetch.Open(target, opts.AllowPrivate)
	if err != nil {
		return nil, err
	}
	defer src.Close()
	if opts.TrustedRoot != nil {
		if a.root, err = anchor.ParseRoot(opts.TrustedRoot); err != nil {
			return nil, err
		}
	}
	last := CheckSite
	if isClone(src.FS()) {
		last, err = CheckHistory, a.clone(ctx, target, src.FS())
	} else {
		err = a.site(ctx, src)
	}
	if err != nil {
		return nil, err
	}
	a.conclude(last)
	return &a.Report, nil
}

func isClone(fsys fs.FS) bool {
	return fsys != nil && slices.ContainsFunc([]string{content.ConfigFile, store.Dir}, func(name string) bool {
		_, err := fs.Lstat(fsys, name)
		return !errors.Is(err, fs.ErrNotExist)
	})
}

// say gives the outcome that a check has unless it finds a fault.
func (a *auditor) say(check ledger.Check, s verify.Status, format string, args ...any) {
	a.outcomes[check] = verify.Check{Name: string(check), Status: s, Detail: text.Visible(fmt.Sprintf(format, args...))}
}

// cannotTell reports something that the registry claims and the audit left open.
func (a *auditor) cannotTell(check ledger.Check, format string, args ...any) {
	a.undecided = true
	a.say(check, verify.NotChecked, format, args...)
}

func (a *auditor) warnf(format string, args ...any) {
	a.Warnings = append(a.Warnings, text.Visible(fmt.Sprintf(format, args...)))
}

// accept takes a ledger that has no faults, and checks it against the options.
func (a *auditor) accept(l *ledger.Ledger) {
	a.ledger = l
	a.say(ledger.CheckReceipts, verify.Passed, "%s, each as it was signed", text.Count(l.Count(), "receipt"))
	a.say(ledger.CheckKeys, verify.Passed, "%s, each signing only in its term", text.Count(len(l.Keys.Keys), "key"))
	a.say(ledger.CheckChains, verify.Passed, "every link holds, for %s", text.Count(len(l.Subjects()), "subject"))
	a.say(ledger.CheckObjects, verify.Passed, "%s, each matching its hash", text.Count(len(l.Objects()), "object"))
	a.say(ledger.CheckSnapshots, verify.Passed, "%s, each following from the log", text.Count(len(l.AllSnapshots()), "snapshot"))
	if l.Latest() == nil {
		a.say(ledger.CheckLog, verify.NotChecked, "nothing is sealed yet")
	} else {
		a.say(ledger.CheckLog, verify.Passed, "%s of one tree, now of size %d", text.Count(len(l.Epochs), "checkpoint"), l.SealedSize())
	}
	if l.Unsealed() > 0 {
		a.warnf("%s not yet sealed, and could be dropped without trace", text.Count(l.Unsealed(), "receipt"))
	}
	for _, k := range l.Keys.Keys {
		if k.Status == keyring.Revoked {
			a.warnf("key %s is revoked; that is not tampering, but tiers, registrations and outcomes signed by it do not count", k.ID)
		} else if k.Lost {
			a.warnf("key %s was lost and did not sign its successor", k.ID)
		}
	}
	a.anchors(l)
	a.checkPin()
	if a.checkSince(); a.MaxAge > 0 {
		a.checkFresh()
	}
}

func (a *auditor) anchors(l *ledger.Ledger) {
	total, unchecked := l.Anchors()
	switch {
	case total == 0:
		a.say(ledger.CheckAnchors, verify.NotChecked, "not externally anchored, so every time is the issuer's claim")
		return
	case len(unchecked) > 0:
		a.cannotTell(ledger.CheckAnchors, "%d of %d are in a log that your trusted root does not list; give that log's with --trusted-root", len(unchecked), total)
		return
	}
	a.say(ledger.CheckAnchors, verify.Passed, "%s, each for its own receipt or checkpoint", text.Count(total, "anchor"))
	a.checkClaimedTimes(l)
}

// checkClaimedTimes warns of each receipt whose anchor does not bear out its time.
func (a *auditor) checkClaimedTimes(l *ledger.Ledger) {
	const mostNamed = 5
	undated := 0
	doubted := 0
	for stored := range l.Receipts() {
		by := l.AnchorOf(stored)
		if by == nil {
			undated++
			continue
		}
		doubt := by.Facts.Doubt(stored.Time())
		if doubt == "" {
			continue
		}
		entry := stored.Entry()
		if entry.Type == receipt.TypeCreation {
			continue
		}
		doubted++
		if doubted <= mostNamed {
			a.warnf("%s %s", entry.Name, doubt)
		}
	}
	if doubted > mostNamed {
		a.warnf("the times of %s are in doubt too", text.Count(doubted-mostNamed, "more receipt"))
	}
	if undated > 0 {
		a.warnf("no anchor dates %s", text.Count(undated, "receipt"))
	}
}

func (a *auditor) conclude(last ledger.Check) {
	checks := slices.Concat(ledger.Checks, []ledger.Check{CheckPin, CheckCompleteness, last})
	if a.MaxAge > 0 {
		checks = append(checks, CheckFreshness)
	}
	for _, check := range checks {
		if n := len(slices.DeleteFunc(slices.Clone(a.Faults), func(f ledger.Fault) bool { return f.Check != check })); n > 0 {
			a.say(check, verify.Failed, "%s", text.Count(n, "fault"))
		} else if _, said := a.outcomes[check]; !said {
			a.say(check, verify.NotChecked, "not concluded, since the log has faults")
		}
		a.Checks = append(a.Checks, a.outcomes[check])
	}
	switch {
	case len(a.Faults) > 0:
		a.Verdict = verify.Invalid
		return
	case a.undecided:
		a.Verdict = verify.Unknown
	default:
		a.Verdict, a.Valid = verify.Valid, true
	}
	l := a.ledger
	a.Log = &Log{Issuer: l.Issuer, Checkpoint: l.Checkpoint(), TreeSize: l.SealedSize(), Unsealed: l.Unsealed(), Lifecycles: map[string]string{}}
	for _, slug := range l.Subjects() {
		a.Log.Lifecycles[slug] = string(l.Standing(slug).Lifecycle())
	}
}
