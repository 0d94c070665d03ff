package audit_test

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/check/audit"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/verify"
)

// A scene is a published registry, and what a reader saved from it.
type scene struct {
	*testreg.Registry
	log     *ledger.Ledger
	retired *privatekey.Key
	reader  audit.Options
}

// newScene makes four epochs: three engines, a rotation, a withdrawal with a round, and a last
// one in which alpha is revoked.
func newScene(t *testing.T) *scene {
	s := &scene{Registry: testreg.New(t, true)}
	pin, err := keyring.ParseJWKS(s.Read(store.JWKSFile))
	s.Check(err)
	s.Examine("alpha", "1.0.0", "")
	s.Examine("beta", "1.0.0", "flaky")
	s.Examine("gone", "1.0.0", "")
	s.Publish()
	s.retired = s.Rotate()
	s.Withdraw("gone")
	s.Edit(content.ConfigFile, `"20h"`, `"0s"`)
	s.Git("commit", "--quiet", "--all", "--message", "Sign a round at every run")
	s.Observe("notes", 1)
	s.RunReleases(map[string]int{"notes": 1})
	s.Publish()
	s.Revoke("alpha")
	s.Publish()
	s.log = s.Ledger()
	s.reader = audit.Options{Pin: pin, Since: s.log.Latest().Checkpoint, TrustedRoot: s.Log.Root}
	return s
}

// export returns a copy without git, so that only the evidence can give it away.
func (s *scene) export(t *testing.T) *scene {
	c := *s
	c.Registry = s.Copy(t)
	c.Remove(".git")
	return &c
}

func (s *scene) first(slug string) *ledger.Entry {
	return s.log.History(slug)[0]
}

// removeEvidence deletes receipts or epochs together with their anchors.
func (s *scene) removeEvidence(names ...string) {
	for _, name := range names {
		s.Remove(name, store.AnchorPath(name))
	}
}

func (s *scene) dropLastEpoch() {
	s.removeEvidence(s.log.Latest().Name, s.log.History("alpha")[1].Name, s.log.Composer("alpha").Newest().Name)
}

func (s *scene) writer() *store.Writer {
	root, err := os.OpenRoot(s.Dir)
	s.Check(err)
	s.T.Cleanup(func() { root.Close() })
	return store.NewWriter(root)
}

// forge stores a revocation of beta, signed by any key and claiming any time.
func (s *scene) forge(key *privatekey.Key, at string) *receipt.Receipt {
	signed, err := key.Sign(&receipt.Revocation{
		Reason: "Forged.",
		Header: receipt.Header{
			Type:       receipt.TypeRevocation,
			Version:    1,
			Issuer:     testreg.Issuer,
			ObservedAt: at,
			Subject:    "beta",
		},
	})
	s.Check(err)
	_, err = s.writer().Receipt(signed)
	s.Check(err)
	return signed
}

// reseal replaces the last epoch with one that the real key signs, and that has no head.
func (s *scene) reseal(leaves ...merkle.Leaf) {
	var tree merkle.Tree
	for _, leaf := range append(s.log.Tree.Leaves(0, s.log.Latest().Start), leaves...) {
		tree.Append(leaf)
	}
	c, err := s.Key().SignCheckpoint(s.log.Origin(), tree.Head(tree.Size()))
	s.Check(err)
	s.removeEvidence(s.log.Latest().Name)
	s.Check(s.writer().Epoch(s.log.Latest().Number, ledger.Seal{Checkpoint: c.Note, Leaves: leaves}))
}

// sealWaiting has the real key seal what waits under a true head, as a dishonest issuer could.
func (s *scene) sealWaiting() {
	l := s.Ledger()
	name := store.EpochPath(len(l.Epochs) + 1)
	epoch, err := l.SealNext(l.Unsealed(), name, s.Key(), canon.FormatTime(time.Now()))
	s.Check(err)
	s.Check(s.writer().Epoch(epoch.Number, l.SealOf(epoch)))
}

func (s *scene) swap(a, b string) {
	first := s.Read(a)
	second := s.Read(b)
	s.Write(a, second)
	s.Write(b, first)
}

// expect audits, and wants a fault of one check whose message has all the parts.
func (s *scene) expect(target string, check ledger.Check, parts ...string) {
	s.T.Helper()
	report, err := audit.Run(s.T.Context(), target, s.reader)
	s.Check(err)
	named := slices.ContainsFunc(report.Faults, func(f ledger.Fault) bool {
		lacks := func(part string) bool { return !strings.Contains(f.Message, part) }
		return f.Check == check && !slices.ContainsFunc(parts, lacks)
	})
	if !named || report.Verdict != verify.Invalid || report.Valid || report.Log != nil {
		s.T.Errorf("want a %s fault with %q; got %s with %q", check, parts, report.Verdict, report.Faults)
	}
}

func TestTamperTable(t *testing.T) {
	original := newScene(t)
	for _, target := range []string{original.Dir, original.Path("site")} {
		report, err := audit.Run(t.Context(), target, original.reader)
		original.Check(err)
		i := slices.IndexFunc(report.Checks, func(c verify.Check) bool { return c.Status != verify.Passed })
		if i >= 0 || !report.Valid {
			t.Fatalf("before any tampering: %+v", report)
		}
	}
	alpha := original.first("alpha")
	beta := original.first("beta")

	for name, tamper := range map[string]func(*scene){
		"edit": func(s *scene) {
			s.Edit(alpha.Name, `"market": "US"`, `"market": "KR"`)
			s.expect(s.Dir, ledger.CheckReceipts, alpha.Name, "changed after it was signed")
		},
		"edit an object": func(s *scene) {
			name := store.ObjectPath(alpha.Declared().ManifestHash)
			s.Edit(name, "An engine", "The best engine")
			s.expect(s.Dir, ledger.CheckObjects, name)
		},
		"delete": func(s *scene) {
			s.removeEvidence(beta.Name)
			s.expect(s.Dir, ledger.CheckLog, beta.ID[:16], "is missing and its subject has no tombstone")
		},
		"delete an epoch": func(s *scene) {
			s.removeEvidence(s.log.Epochs[1].Name)
			s.expect(s.Dir, ledger.CheckLog, s.log.Epochs[1].Name)
		},
		"delete a tombstone": func(s *scene) {
			s.removeEvidence(s.log.Tombstone("gone").Name)
			s.expect(s.Dir, ledger.CheckLog, "leaf 3, is missing and its subject has no tombstone")
		},
		"delete a round": func(s *scene) {
			round := s.log.Rounds()[0]
			s.removeEvidence(round.Name)
			s.expect(s.Dir, ledger.CheckLog, round.ID[:16], "is missing")
		},
		"seal without a head": func(s *scene) {
			s.reseal(s.log.History("alpha")[1].Leaf())
			s.expect(s.Dir, ledger.CheckHeads, s.log.Latest().Name, "it has no head")
		},
		"delete a snapshot": func(s *scene) {
			s.Remove(s.log.Snapshots("alpha")[0].Name)
			s.expect(s.Dir, ledger.CheckSnapshots, "snapshot 1 is missing")
		},
		"swap the signatures of a snapshot": func(s *scene) {
			record := s.log.Snapshots("beta")[0]
			s.Edit(record.Name, record.JWS, s.log.Snapshots("alpha")[0].JWS)
			s.expect(s.Dir, ledger.CheckSnapshots, record.Name, "BAD_SIGNATURE")
		},
		"reorder": func(s *scene) {
			epoch := s.log.Epochs[0]
			leaves := slices.Clone(s.log.Tree.Leaves(0, epoch.Size))
			leaves[1], leaves[2] = leaves[2], leaves[1]
			data, err := canon.Format(ledger.Seal{Checkpoint: epoch.Note, Leaves: leaves})
			s.Check(err)
			s.Write(epoch.Name, data)
			s.expect(s.Dir, ledger.CheckLog, epoch.Name, "reordered")
		},
		"drop the tail": func(s *scene) {
			s.dropLastEpoch()
			s.expect(s.Dir, audit.CheckCompleteness, "its tail was dropped")
		},
		"fork": func(s *scene) {
			s.dropLastEpoch()
			s.forge(s.Key(), beta.ObservedAt)
			s.sealWaiting()
			s.expect(s.Dir, audit.CheckCompleteness, "forked")
		},
		"swap two anchors": func(s *scene) {
			s.swap(store.AnchorPath(alpha.Name), store.AnchorPath(beta.Name))
			s.expect(s.Dir, ledger.CheckAnchors, store.AnchorPath(alpha.Name), "it is for the bytes with hash "+beta.ID)
			s.expect(s.Dir, ledger.CheckAnchors, store.AnchorPath(beta.Name))
		},
		"alter an anchor's time": func(s *scene) {
			name := store.AnchorPath(alpha.Name)
			at := regexp.MustCompile(`"integratedTime": "\d+"`).Find(s.Read(name))
			earlier := strconv.FormatInt(alpha.Anchor.Facts.IntegratedAt.Unix()-1, 10)
			s.Edit(name, string(at), `"integratedTime": "`+earlier+`"`)
			s.expect(s.Dir, ledger.CheckAnchors, name)
		},
		"alter a claimed time": func(s *scene) {
			s.Edit(beta.Name, beta.ObservedAt, "2020"+beta.ObservedAt[4:])
			s.expect(s.Dir, ledger.CheckReceipts, beta.Name, "changed after it was signed")
		},
		"foreign key": func(s *scene) {
			stranger, err := privatekey.Generate()
			s.Check(err)
			forged := s.forge(stranger, beta.ObservedAt)
			s.expect(s.Dir, ledger.CheckKeys, forged.ID[:16], "not a key of this registry")
		},
		"foreign key in the key set": func(s *scene) {
			s.Write(store.JWKSFile, testreg.New(s.T, false).Read(store.JWKSFile))
			s.expect(s.Dir, ledger.CheckKeys, store.JWKSFile)
		},
		"another registry under the same name": func(s *scene) {
			s.expect(testreg.New(s.T, false).Dir, audit.CheckPin, "not among the pinned keys")
		},
		"hide a receipt under another subject's tombstone": func(s *scene) {
			// The issuer seals a receipt as the withdrawn subject's, to delete it later.
			hidden := s.log.History("alpha")[1]
			s.reseal(merkle.NewLeaf(hidden.Envelope.Payload, "gone"))
			s.reader.Since = nil
			s.expect(s.Dir, ledger.CheckLog, hidden.Name, "under another subject")
			s.removeEvidence(hidden.Name)
			s.expect(s.Dir, ledger.CheckLog, s.log.Latest().Name, "already withdrawn")
		},
		"put a withdrawn subject's receipt in the place of another": func(s *scene) {
			s.Remove(store.AnchorPath(beta.Name))
			s.Write(beta.Name, bytes.ReplaceAll(s.Read(beta.Name), []byte(`"beta"`), []byte(`"gone"`)))
			s.expect(s.Dir, ledger.CheckReceipts, beta.Name, "belongs at")
		},
		"move a sealed receipt to a withdrawn subject": func(s *scene) {
			own, _ := beta.Leaf().AppendText(nil)
			other, _ := merkle.NewLeaf(beta.Envelope.Payload, "gone").AppendText(nil)
			s.Edit(s.log.Epochs[0].Name, string(own), string(other))
			s.removeEvidence(beta.Name)
			s.expect(s.Dir, ledger.CheckLog, s.log.Epochs[0].Name, "leaves were changed")
		},
		"backdate under a retired key": func(s *scene) {
			forged := s.forge(s.retired, alpha.ObservedAt)
			s.expect(s.Dir, ledger.CheckKeys, forged.ID[:16], "which retired")
		},
		"show a log in which the key never retired": func(s *scene) {
			var err error
			s.reader.Since = nil
			s.reader.Pin, err = keyring.ParseJWKS(s.Read(store.JWKSFile))
			s.Check(err)
			before := original.Copy(s.T)
			before.Git("checkout", "--quiet", before.Git("log", "-1", "--format=%H", "--grep=^Rotate")+"^")
			s.expect(before.Dir, audit.CheckPin, s.retired.ID, "cut short or forked")
		},
		"edit only the displayed tier": func(s *scene) {
			const name = "site/e/beta/passport.json"
			compact, err := canon.Compact(s.Read(name))
			s.Check(err)
			s.Write(name, compact)
			s.Edit(name, `"tier":"SCHEMA_ONLY"`, `"tier":"SCHEMA_VERIFIED"`)
			s.expect(s.Path("site"), audit.CheckSite, "e/beta/passport.json", "$.tier does not follow")
		},
		"edit the index's tier": func(s *scene) {
			s.Edit("site/index.json", `"SCHEMA_ONLY"`, `"SCHEMA_VERIFIED"`)
			s.expect(s.Path("site"), audit.CheckSite, "index.json", "tier")
		},
		"edit a packed receipt": func(s *scene) {
			name := "log/" + regexp.MustCompile(`receipts/[^"]+`).FindString(string(s.Read("site/log/index.json")))
			s.Edit("site/"+name, `"market":"US"`, `"market":"KR"`)
			s.expect(s.Path("site"), ledger.CheckReceipts, name, alpha.ID[:16])
		},
		"edit a tile": func(s *scene) {
			name := fmt.Sprint("log/tile/0/000.p/", s.log.Epochs[0].Size)
			s.Write("site/"+name, bytes.Repeat([]byte{1}, len(s.Read("site/"+name))))
			s.expect(s.Path("site"), audit.CheckSite, name)
		},
	} {
		t.Run(name, func(t *testing.T) { tamper(original.export(t)) })
	}

	t.Run("history remembers an edit that was undone", func(t *testing.T) {
		s := *original
		s.Registry = s.Copy(t)
		s.Write(store.AnchorPath(beta.Name), []byte("{}"))
		s.Git("commit", "--quiet", "--all", "--message", "Tidy up")
		culprit := s.Git("rev-parse", "--short=12", "HEAD")
		s.Git("revert", "--no-edit", "HEAD")
		s.expect(s.Dir, audit.CheckHistory, store.AnchorPath(beta.Name), "changed by commit "+culprit)
	})
}
