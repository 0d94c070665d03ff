package ledger_test

import (
	"errors"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/model/reputation"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
)

// A brokenRule is a way to spoil a new log, and the one fault that the log must then have.
type brokenRule struct {
	spoil func(log *memoryLog)
	// want is a regular expression for the start of "CHECK: MESSAGE".
	want string
}

func testBrokenRules(t *testing.T, rules map[string]brokenRule) {
	for name, rule := range rules {
		t.Run(name, func(t *testing.T) {
			log := newLog(t)
			rule.spoil(log)
			_, faults, err := log.load()
			log.check(err)
			if len(faults) != 1 {
				t.Fatalf("got the faults %q, want one", faults)
			}
			got := string(faults[0].Check) + ": " + faults[0].Message
			if !regexp.MustCompile("^" + rule.want).MatchString(got) {
				t.Errorf("got %q, want %q", got, rule.want)
			}
		})
	}
}

func TestEachCheckpointIsTheHeadOfTheLeaves(t *testing.T) {
	testBrokenRules(t, map[string]brokenRule{
		"reordered leaves": {
			spoil: func(log *memoryLog) {
				log.revoke("first", "alpha", nil)
				log.revoke("second", "beta", nil)
				log.seal()
				slices.Reverse(log.epochs[0].Leaves[1:])
			},
			want: "log: epoch 1: the checkpoint signs 3 leaves with root .*, but there are 3 with root",
		},
		"a removed leaf": {
			spoil: func(log *memoryLog) {
				log.revoke("first", "alpha", nil)
				log.seal()
				log.epochs[0].Leaves = log.epochs[0].Leaves[:1]
			},
			want: "log: epoch 1: the checkpoint signs 2 leaves with root .*, but there are 1 with root",
		},
		"an empty epoch": {
			spoil: func(log *memoryLog) {
				log.seal()
				log.seal()
			},
			want: "log: epoch 2: the epoch has no leaves",
		},
		"a repeated leaf": {
			spoil: func(log *memoryLog) {
				first := log.revoke("first", "alpha", nil)
				log.unsealed = append(log.unsealed, first.Leaf())
				log.seal()
			},
			want: "log: epoch 1: leaf 2 repeats leaf 1",
		},
	})
}

func TestEverythingIsSignedByTheKeyThatWasActive(t *testing.T) {
	testBrokenRules(t, map[string]brokenRule{
		"no creation": {
			spoil: func(log *memoryLog) { delete(log.receipts, "creation") },
			want:  "keys: the log does not begin with a registry_creation receipt",
		},
		"a receipt by a stranger": {
			spoil: func(log *memoryLog) {
				log.key = log.newKey()
				log.revoke("forged", "alpha", nil)
			},
			want: `keys: forged: it is signed by key \w+, which is not a key of this registry`,
		},
		"a checkpoint by a stranger": {
			spoil: func(log *memoryLog) {
				log.key = log.newKey()
				log.seal()
			},
			want: "log: epoch 1: the checkpoint is not signed for registry.example by key",
		},
		"a backdated receipt by a retired key": {
			spoil: func(log *memoryLog) {
				retired := log.key
				log.rotate(log.seal())
				log.seal()
				log.key = retired
				log.now = log.now.Add(-time.Hour)
				log.revoke("late", "alpha", nil)
			},
			want: `keys: late: it is signed by key \w+, which retired when the log had 1 leaves`,
		},
		"a checkpoint by a retired key": {
			spoil: func(log *memoryLog) {
				retired := log.key
				log.rotate(log.seal())
				log.key = retired
				log.seal()
			},
			want: "log: epoch 2: the checkpoint is not signed for registry.example by key",
		},
		"a final tree that is not the log": {
			spoil: func(log *memoryLog) {
				early := log.seal()
				log.revoke("left out", "alpha", nil)
				log.seal()
				log.rotate(early)
			},
			want: `keys: rotation: key \w+ retired with a log of 1 leaves`,
		},
		"an edited receipt": {
			spoil: func(log *memoryLog) {
				log.revoke("edited", "alpha", nil)
				file := log.receipts["edited"]
				file.Data = log.replace(file.Data, "a reason", "another reason")
				log.receipts["edited"] = file
			},
			want: "receipts: edited: .*signature",
		},
		"another issuer": {
			spoil: func(log *memoryLog) {
				header := log.header(receipt.TypeRevocation, "alpha", nil)
				header.Issuer = "https://other.example"
				log.add("foreign", &receipt.Revocation{Header: header, Reason: "a reason"})
			},
			want: `receipts: foreign: its issuer is "https://other.example", not https://registry.example`,
		},
	})
}

func TestEachLeafHasItsReceiptOrATombstone(t *testing.T) {
	testBrokenRules(t, map[string]brokenRule{
		"a missing receipt": {
			spoil: func(log *memoryLog) {
				log.revoke("first", "alpha", nil)
				log.withdraw("beta", nil)
				log.seal()
				delete(log.receipts, "first")
			},
			want: `log: epoch 1: receipt \w{16}, leaf 1, is missing and its subject has no tombstone`,
		},
		"a leaf after the tombstone": {
			spoil: func(log *memoryLog) {
				log.withdraw("alpha", nil)
				log.revoke("late", "alpha", nil)
				log.seal()
			},
			want: "log: epoch 1: leaf 2 is about a subject that was already withdrawn",
		},
		"a leaf of another subject": {
			spoil: func(log *memoryLog) {
				log.revoke("first", "alpha", nil)
				log.unsealed[1].Subject[0] ^= 1
				log.seal()
			},
			want: "log: epoch 1: leaf 1 files first under another subject",
		},
		"a receipt in two files": {
			spoil: func(log *memoryLog) {
				duplicate := log.receipts["creation"]
				duplicate.Name = "duplicate"
				log.receipts["duplicate"] = duplicate
			},
			want: "receipts: duplicate: the same receipt is also at creation",
		},
	})
}

func TestEachPreviousIsAnEarlierReceiptOfTheSubject(t *testing.T) {
	testBrokenRules(t, map[string]brokenRule{
		"missing": {
			spoil: func(log *memoryLog) {
				log.revoke("second", "alpha", log.revoke("first", "alpha", nil))
				delete(log.receipts, "first")
			},
			want: `chains: second: its previous receipt, \w{16}, is missing`,
		},
		"of another subject": {
			spoil: func(log *memoryLog) { log.revoke("second", "beta", log.revoke("first", "alpha", nil)) },
			want:  "chains: second: its previous receipt, first, is about another subject",
		},
		"later in the log": {
			spoil: func(log *memoryLog) {
				log.revoke("second", "alpha", log.revoke("first", "alpha", nil))
				slices.Reverse(log.unsealed[1:])
				log.seal()
			},
			want: "chains: second: its previous receipt, first, comes after it in the log",
		},
	})
}

func TestObjectsAreThereAndAnchorsVerify(t *testing.T) {
	testBrokenRules(t, map[string]brokenRule{
		"a missing object": {
			spoil: func(log *memoryLog) { delete(log.objects, log.addObject(`{"a":1}`)) },
			want:  "objects: object: file does not exist",
		},
		"an edited object": {
			spoil: func(log *memoryLog) { log.objects[log.addObject(`{"a":1}`)] = []byte(`{"a":2}`) },
			want:  "objects: object: damaged: its content hashes to",
		},
		"a false anchor of a receipt": {
			spoil: func(log *memoryLog) {
				file := log.receipts["creation"]
				file.Anchor = ledger.AnchorFile{Name: "bundle", Data: []byte("{}")}
				log.receipts["creation"] = file
			},
			want: "anchors: bundle: ",
		},
		"a false anchor of an epoch": {
			spoil: func(log *memoryLog) {
				log.seal()
				log.epochs[0].Anchor = ledger.AnchorFile{Name: "bundle", Data: []byte("{}")}
			},
			want: "anchors: bundle: ",
		},
	})
}

func TestOutcomesAreSignedAndCopyARegistration(t *testing.T) {
	changeOutcome := func(change func(*receipt.Outcome)) func(*memoryLog) {
		return func(log *memoryLog) {
			payload, _ := log.outcome()
			change(payload)
			log.add("outcome", payload)
		}
	}
	testBrokenRules(t, map[string]brokenRule{
		"another result than the agent signed": {
			spoil: changeOutcome(func(o *receipt.Outcome) { o.Outcome.Result = agent.Failure }),
			want:  "receipts: outcome: .*BAD_SIGNATURE",
		},
		"another owner of the signer": {
			spoil: changeOutcome(func(o *receipt.Outcome) { o.SignerOwner = "other.example" }),
			want:  "chains: outcome: no registration gives buyer the key and the owner that it copies",
		},
		"another owner of the subject": {
			spoil: changeOutcome(func(o *receipt.Outcome) { o.SubjectOwner = "other.example" }),
			want:  "chains: outcome: no registration gives seller the owner other.example",
		},
		"an annulment under a good key": {
			spoil: func(log *memoryLog) {
				payload, _ := log.outcome()
				log.annul(log.add("outcome", payload))
			},
			want: "chains: annulment: what it annuls is not an outcome about its subject under a revoked key",
		},
	})
}

func TestSnapshotsFollowFromTheLog(t *testing.T) {
	testBrokenRules(t, map[string]brokenRule{
		"a missing first snapshot": {
			spoil: func(log *memoryLog) {
				payload, _ := log.outcome()
				log.issue(log.dueSnapshot("seller"))
				log.add("outcome", payload)
				log.issue(log.dueSnapshot("seller"))
				log.snapshots = log.snapshots[1:]
			},
			want: "snapshots: snapshot 2: it is snapshot 2 of seller, but snapshot 1 is missing or is there twice",
		},
		"a missing epoch": {
			spoil: func(log *memoryLog) {
				log.register("seller", "")
				log.issue(log.dueSnapshot("seller"))
				log.epochs = nil
			},
			want: "snapshots: snapshot 1: its epoch, 1, is missing",
		},
		"a snapshot of another log": {
			spoil: func(log *memoryLog) {
				log.register("seller", "")
				log.issue(log.dueSnapshot("seller"))

				// The same key seals a first epoch that has one more leaf.
				log.unsealed = log.epochs[0].Leaves
				log.epochs = nil
				log.tree = merkle.Tree{}
				log.revoke("another", "alpha", nil)
				log.seal()
			},
			want: "snapshots: snapshot 1: ",
		},
		"a snapshot by a stranger": {
			spoil: func(log *memoryLog) {
				log.register("seller", "")
				due := log.dueSnapshot("seller")
				log.key = log.newKey()
				log.issue(due)
			},
			want: "snapshots: snapshot 1: .*key",
		},
	})
}

func names(entries []*ledger.Entry) []string {
	var all []string
	for _, entry := range entries {
		all = append(all, entry.Name)
	}
	return all
}

func wantEntries(t *testing.T, entries []*ledger.Entry, want ...string) {
	t.Helper()
	got := names(entries)
	if !slices.Equal(got, want) {
		t.Errorf("got the entries %q, want %q", got, want)
	}
}

func TestUnsealedReceiptsGoByTimeButNeverBeforeTheirPrevious(t *testing.T) {
	log := newLog(t)
	log.revoke("sealed", "gamma", nil)
	log.seal()
	log.now = log.now.Add(-time.Hour)
	log.revoke("early", "beta", nil)
	parent := log.revoke("parent", "alpha", nil)
	log.revoke("late", "delta", nil)
	log.now = log.now.Add(-time.Hour)
	log.revoke("child", "alpha", parent)

	l := log.valid()
	wantEntries(t, l.Entries, "creation", "sealed", "parent", "child", "early", "late")
	wantEntries(t, l.History("alpha"), "parent", "child")
	if l.SealedSize() != 2 || l.Unsealed() != 4 {
		t.Errorf("got %d sealed and %d unsealed receipts, want 2 and 4", l.SealedSize(), l.Unsealed())
	}
}

func TestATombstoneExcusesItsSubjectsReceipts(t *testing.T) {
	log := newLog(t)
	first := log.revoke("removed", "alpha", nil)
	log.withdraw("alpha", log.revoke("left over", "alpha", first))
	log.seal()
	delete(log.receipts, "removed")

	l := log.valid()
	wantEntries(t, l.History("alpha"), "tombstone")
	wantEntries(t, l.Leftovers, "left over")
	if !l.Withdrawn("alpha") || l.Withdrawn("beta") {
		t.Error("alpha alone should be withdrawn")
	}
}

func TestARotationHandsTheLogToTheNextKey(t *testing.T) {
	log := newLog(t)
	retired := log.key
	log.rotate(log.seal())
	log.revoke("first", "alpha", nil)
	log.seal()

	l := log.valid()
	wantEntries(t, l.KeyEvents(), "creation", "rotation")
	if l.Epochs[0].Key.ID != retired.ID || l.Epochs[1].Key.ID != log.key.ID {
		t.Errorf("the epochs have the keys %s and %s", l.Epochs[0].Key.ID, l.Epochs[1].Key.ID)
	}
}

func TestAnObjectMayBeStoredInAnyLayout(t *testing.T) {
	const canonical = `{"a":1,"b":2}`
	log := newLog(t)
	hash := log.addObject(canonical)
	log.objects[hash] = []byte("{\r\n \"b\": 2, \"a\": 1}")

	got, err := log.valid().Object(hash)
	if err != nil || string(got) != canonical {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAFailedReadIsNoFault(t *testing.T) {
	log := newLog(t)
	log.addObject("{}")
	log.objectErr = errors.New("the disk failed")

	_, faults, err := log.load()
	if !errors.Is(err, log.objectErr) || len(faults) > 0 {
		t.Errorf("got the faults %q and the error %v", faults, err)
	}
}

func TestAnOutcomeOutlastsItsSigner(t *testing.T) {
	log := newLog(t)
	payload, _ := log.outcome()
	log.add("outcome", payload)
	log.withdraw("buyer", nil)
	delete(log.receipts, "buyer")

	l := log.valid()
	wantEntries(t, l.History("seller"), "seller", "outcome")
	wantEntries(t, l.LateOutcomes())
}

func TestAnOutcomeAfterItsKeysRevocationIsLateUntilAnnulled(t *testing.T) {
	log := newLog(t)
	payload, key := log.outcome()
	log.revokeAgentKey("buyer", key)
	outcome := log.add("outcome", payload)
	log.seal()
	wantEntries(t, log.valid().LateOutcomes(), "outcome")

	log.annul(outcome)
	wantEntries(t, log.valid().LateOutcomes())
}

func TestASnapshotIsDueOnlyWhenItsSubjectChanges(t *testing.T) {
	log := newLog(t)
	payload, _ := log.outcome()
	log.issue(log.dueSnapshot("seller"))
	log.revoke("unrelated", "alpha", nil)
	log.seal()

	due, err := log.valid().Composer("seller").Due(reputation.Default, canon.FormatTime(log.now))
	if due != nil || err != nil {
		t.Errorf("after another subject's receipt, got %v, %v", due, err)
	}

	log.add("outcome", payload)
	if _, err := log.valid().Composer("seller").Current(); err == nil {
		t.Error("a snapshot is current although it lacks an outcome")
	}
	log.issue(log.dueSnapshot("seller"))
	current, err := log.valid().Composer("seller").Current()
	log.check(err)
	if current.Sequence != 2 || current.Epoch != 3 {
		t.Errorf("got snapshot %d at epoch %d, want 2 at 3", current.Sequence, current.Epoch)
	}
}

func TestGateGivesEachRefusalItsCode(t *testing.T) {
	log := newLog(t)
	payload, key := log.outcome()
	log.add("outcome", payload)
	revoked := log.register("careless", "")
	log.revokeAgentKey("careless", revoked)
	gate := log.valid().Gate()

	// The order matters, since the gate remembers what it admits.
	for _, test := range []struct {
		what    string
		outcome *agent.SignedOutcome
		want    problem.Code
	}{
		{"a new id", log.signOutcome(key, "buyer", "seller", "job-2"), ""},
		{"an id of this batch", log.signOutcome(key, "buyer", "seller", "job-2"), agent.Replay},
		{"an id in the log", log.signOutcome(key, "buyer", "seller", "job-1"), agent.Replay},
		{"an unknown signer", log.signOutcome(key, "nobody", "seller", "job-3"), agent.UnknownSigner},
		{"another agent's key", log.signOutcome(key, "seller", "buyer", "job-3"), agent.UnknownSigner},
		{"a revoked key", log.signOutcome(revoked, "careless", "seller", "job-3"), agent.RevokedSigner},
		{"an unknown subject", log.signOutcome(key, "buyer", "nobody", "job-3"), agent.UnknownSubject},
		{"the signer itself", log.signOutcome(key, "buyer", "buyer", "job-3"), agent.SelfOutcome},
	} {
		var got problem.Code
		_, err := gate.Admit(test.outcome)
		if err != nil {
			got, _ = problem.CodeOf(err)
		}
		if got != test.want || (err == nil) != (test.want == "") {
			t.Errorf("%s: got %v, want the code %q", test.what, err, test.want)
		}
	}
}
