package audit_test

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/check/audit"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/required"
	"github.com/passport/passport/internal/signed/round"
	"github.com/passport/passport/verify"
)

const notesURL = "https://notes.example/mcp"

// A roundScene is a published registry whose service has a first sight, a round and a change.
type roundScene struct {
	*testreg.Registry
	log    *ledger.Ledger
	reader audit.Options
}

func newRoundScene(t *testing.T) *roundScene {
	r := testreg.New(t, false)
	r.Examine("engine", "1.0.0", "")
	for day, description := range []string{"first", "first", "second"} {
		r.Record(testreg.Sightings{"notes": r.Listing(notesURL, testreg.Day(day), description)})
		r.Seal()
	}
	r.Revoke("engine")
	r.Publish()
	return &roundScene{Registry: r, log: r.Ledger()}
}

// copy returns a copy without git, so that only the evidence can give it away.
func (s *roundScene) copy(t *testing.T) *roundScene {
	copied := &roundScene{Registry: s.Copy(t), log: s.log}
	copied.Remove(".git")
	return copied
}

func (s *roundScene) audit(target string) *audit.Report {
	s.T.Helper()
	report, err := audit.Run(s.T.Context(), target, s.reader)
	s.Check(err)
	return report
}

func (s *roundScene) wantFault(target string, check ledger.Check, part string) {
	s.T.Helper()
	report := s.audit(target)
	isWanted := func(fault ledger.Fault) bool { return fault.Check == check && strings.Contains(fault.Message, part) }
	if report.Verdict != verify.Invalid || !slices.ContainsFunc(report.Faults, isWanted) {
		s.T.Errorf("want a %s fault with %q; got %s with %q", check, part, report.Verdict, report.Faults)
	}
}

// storeRound stores a round that signs the root of one list, and names the object of another.
func (s *roundScene) storeRound(key *privatekey.Key, at time.Time, signed, stored *ledger.Entry) {
	listOf := func(entry *ledger.Entry) round.List { return round.ListOf([]*receipt.Receipt{entry.Receipt}) }
	object := canon.Encode(listOf(stored).DifferenceFrom(nil))
	s.Store(s.SignAnything(key, map[string]any{
		"receipt_type":         receipt.TypeRound,
		"platform_observed_at": canon.FormatTime(at),
		"first_observed_at":    canon.FormatTime(at),
		"confirmed":            listOf(signed).Tree().Head(),
		"base":                 nil,
		"list_hash":            canon.Hash(object),
	}), object)
}

// resealLast has the real key sign the last epoch again, with another head or with none.
func (s *roundScene) resealLast(entries []required.Entry, head *receipt.LogHead) {
	epoch := s.log.Latest()
	var tree merkle.Tree
	for _, leaf := range s.log.Tree.Leaves(0, epoch.Size-1) {
		tree.Append(leaf)
	}
	seal := ledger.Seal{Entries: entries}
	if head != nil {
		signed, err := s.Key().Sign(head)
		s.Check(err)
		tree.Append(signed.Leaf())
		seal.Head = &signed.Envelope
	}
	checkpoint, err := s.Key().SignCheckpoint(s.log.Origin(), tree.Head(tree.Size()))
	s.Check(err)
	seal.Checkpoint = checkpoint.Note
	seal.Leaves = tree.Leaves(epoch.Start, tree.Size())
	s.Write(epoch.Name, canon.Encode(seal))
}

// headOf returns the payload of an epoch's head, to be changed.
func (s *roundScene) headOf(epoch *ledger.Epoch) *receipt.LogHead {
	return new(*epoch.HeadEntry.Body.(*receipt.LogHead))
}

// serveOlderPassport puts a subject's passport without its last receipt in the site.
func (s *roundScene) serveOlderPassport(slug string) {
	p := s.Passport(slug)
	older := s.log.History(slug)[0]
	stripped, err := passport.Compose(passport.Inputs{
		History:    []*receipt.Receipt{older.Receipt},
		KeyEvents:  ledger.Receipts(s.log.KeyEvents()),
		KeyRevoked: s.log.KeyRevoked,
		Checkpoint: string(p.Checkpoint),
		Head:       p.Head,
		Proofs: func(*receipt.Receipt) passport.Proofs {
			hashes := s.log.Tree.Prove(older.Index, s.log.SealedSize())
			return passport.Proofs{Inclusion: &passport.Inclusion{Index: older.Index, Hashes: hashes}}
		},
		Manifest:  s.log.Object,
		Inventory: s.log.Inventory,
	})
	s.Check(err)
	s.Write("site/"+passport.File(slug), canon.Encode(stripped))
}

func TestTamperTableOfRoundsAndHeads(t *testing.T) {
	t.Parallel()
	original := newRoundScene(t)
	for _, target := range []string{original.Dir, original.Path("site")} {
		if !original.audit(target).Valid {
			t.Fatalf("before any tampering: %+v", original.audit(target))
		}
	}
	l := original.log
	first := l.History("notes")[0]
	changed := l.History("notes")[1]

	for name, tamper := range map[string]func(*roundScene){
		"strip a revocation": func(s *roundScene) {
			s.serveOlderPassport("engine")
			s.wantFault(s.Path("site"), audit.CheckSite, "e/engine/passport.json: the log's head requires other receipts")
		},
		"strip a change": func(s *roundScene) {
			s.serveOlderPassport("notes")
			s.wantFault(s.Path("site"), audit.CheckSite, "e/notes/passport.json: the log's head requires other receipts")
		},
		"relabel a passport as format 1": func(s *roundScene) {
			p := s.Passport("engine")
			p.Version = 1
			p.Head = nil
			s.Write("site/"+passport.File("engine"), canon.Encode(p))
			s.wantFault(s.Path("site"), audit.CheckSite, "there is no head")
		},
		"forge a round": func(s *roundScene) {
			stranger, err := privatekey.Generate()
			s.Check(err)
			s.storeRound(stranger, testreg.Day(9), changed, changed)
			s.wantFault(s.Dir, ledger.CheckKeys, "not a key of this registry")
		},
		"edit a round's time": func(s *roundScene) {
			s.Edit(l.Rounds()[0].Name, canon.FormatTime(testreg.Day(1)), canon.FormatTime(testreg.Day(0)))
			s.wantFault(s.Dir, ledger.CheckReceipts, "changed after it was signed")
		},
		"backdate a round": func(s *roundScene) {
			s.storeRound(s.Key(), testreg.Day(1), changed, changed)
			s.wantFault(s.Dir, ledger.CheckRounds, "it is backdated")
		},
		"sign another list than is stored": func(s *roundScene) {
			s.storeRound(s.Key(), testreg.Day(9), first, changed)
			s.wantFault(s.Dir, ledger.CheckRounds, "does not have the size and the root that it signs")
		},
		"confirm an engine's receipt": func(s *roundScene) {
			exam := l.History("engine")[0]
			s.storeRound(s.Key(), exam.Time(), exam, exam)
			s.wantFault(s.Dir, ledger.CheckRounds, "not an observation")
		},
		"delete a round": func(s *roundScene) {
			s.Remove(l.Rounds()[0].Name)
			s.wantFault(s.Dir, ledger.CheckLog, "is missing")
		},
		"confirm a superseded receipt": func(s *roundScene) {
			// An honest clone that is behind does this too, so it is no fault. It changes nothing.
			s.storeRound(s.Key(), testreg.Day(9), first, first)
			p := s.Passport("notes")
			if p.InspectedAt != changed.ObservedAt || p.Fingerprints.Passport != changed.Observed().Fingerprint {
				s.T.Errorf("the passport has %v, as of %s", p.Fingerprints, p.InspectedAt)
			}
		},
		"seal a head that leaves out a revocation": func(s *roundScene) {
			head := s.headOf(l.Latest())
			head.Entries = s.headOf(l.Epochs[len(l.Epochs)-2]).Entries
			s.resealLast(nil, head)
			s.wantFault(s.Dir, ledger.CheckHeads, "its entry for engine does not follow from the log")
		},
		"seal a head over other entries than are stored": func(s *roundScene) {
			head := s.headOf(l.Latest())
			head.Entries = s.headOf(l.Epochs[0]).Entries
			s.resealLast(l.SealOf(l.Latest()).Entries, head)
			s.wantFault(s.Dir, ledger.CheckHeads, "does not sign the entries")
		},
		"seal the head of another log": func(s *roundScene) {
			head := s.headOf(l.Latest())
			head.Log = s.headOf(l.Epochs[0]).Log
			s.resealLast(l.SealOf(l.Latest()).Entries, head)
			s.wantFault(s.Dir, ledger.CheckHeads, "of another log")
		},
		"seal a head that leaves out a key event": func(s *roundScene) {
			head := s.headOf(l.Latest())
			head.KeyEvents = receipt.KeyEventsHead(nil)
			s.resealLast(l.SealOf(l.Latest()).Entries, head)
			s.wantFault(s.Dir, ledger.CheckHeads, "does not sign the key events")
		},
		"hide a false passport behind a later snapshot": func(s *roundScene) {
			packs, err := fs.Glob(os.DirFS(s.Dir), "site/log/snapshots/*.json")
			s.Check(err)
			s.Edit(packs[0], `"snapshotVersion":2`, `"snapshotVersion":9`)
			if s.audit(s.Path("site")).Verdict != verify.Unknown {
				s.T.Errorf("a later snapshot alone gave %+v", s.audit(s.Path("site")))
			}
			s.serveOlderPassport("engine")
			s.wantFault(s.Path("site"), audit.CheckSite, "e/engine/passport.json")
		},
		"hide a foreign log behind a later recovery": func(s *roundScene) {
			stranger, err := privatekey.Generate()
			s.Check(err)
			s.Store(s.SignAnything(stranger, map[string]any{"receipt_type": receipt.TypeRecovery, "receipt_version": 9}))
			for _, pinned := range []*keyring.Ring{l.Keys, testreg.New(s.T, false).Ledger().Keys} {
				s.reader.Pin = pinned
				s.wantFault(s.Dir, audit.CheckPin, "pinned key")
			}
		},
		"seal without a head": func(s *roundScene) {
			s.resealLast(nil, nil)
			s.wantFault(s.Dir, ledger.CheckHeads, "it has no head")
		},
		"take heads_from out of the key set": func(s *roundScene) {
			s.Edit(store.JWKSFile, `"heads_from": 1`, `"heads_from": 99`)
			s.wantFault(s.Dir, ledger.CheckKeys, "heads_from")
		},
	} {
		t.Run(name, func(t *testing.T) { tamper(original.copy(t)) })
	}
}

func TestWhatALaterReleaseWroteIsUnknown(t *testing.T) {
	t.Parallel()
	original := newRoundScene(t)
	for name, members := range map[string]map[string]any{
		"type":      {"receipt_type": "package_release", "subject": "notes", "purl": "pkg:npm/notes"},
		"version":   {"receipt_type": receipt.TypeObservation, "receipt_version": 9, "subject": "notes"},
		"key event": {"receipt_type": "key_delegation"},
	} {
		t.Run(name, func(t *testing.T) {
			s := &roundScene{Registry: original.Copy(t)}
			signed := s.SignAnything(s.Key(), members)
			s.Store(signed)
			report := s.audit(s.Dir)
			if report.Verdict != verify.Unknown || report.Log != nil {
				t.Errorf("got %s with %q", report.Verdict, report.Faults)
			}

			err := s.TryPublish()
			if problem.KindOf(err) != problem.Unknown || !strings.Contains(problem.HintOf(err), "upgrade") {
				t.Errorf("a writer got %v", err)
			}

			s.Git("clean", "--force", "-d", "--quiet", store.Dir)
			signed.Envelope.JWS = original.log.Creation().Envelope.JWS
			s.Store(signed)
			s.wantFault(s.Dir, ledger.CheckReceipts, "the signature does not verify")
		})
	}
}

func TestAnExtensionIsNamedAndChangesNothing(t *testing.T) {
	t.Parallel()
	s := newRoundScene(t)
	s.Store(s.SignAnything(s.Key(), map[string]any{
		"receipt_type": receipt.TypeRevocation, "subject": "engine", "reason": "Again.",
		"extensions": map[string]any{"example": 1},
	}))
	s.Publish()
	report := s.audit(s.Path("site"))
	if !report.Valid || !strings.Contains(strings.Join(report.Warnings, "\n"), `extension "example"`) {
		t.Errorf("got %s with %q", report.Verdict, report.Warnings)
	}
}
