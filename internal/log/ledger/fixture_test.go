package ledger_test

import (
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/model/reputation"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/snapshot"
)

const issuer = "https://registry.example"

// A memoryLog is a [ledger.Source] in memory, in format 1. It signs whatever a test asks, valid or not.
type memoryLog struct {
	t   *testing.T
	key *privatekey.Key // which signs the next receipt, checkpoint or snapshot
	now time.Time

	tree      merkle.Tree
	unsealed  []merkle.Leaf
	epochs    []ledger.EpochFile
	receipts  map[string]ledger.ReceiptFile // by name
	snapshots []ledger.SnapshotFile
	objects   map[string][]byte // by hash
	// objectErr, if it is set, is the result of reading any object.
	objectErr error
}

// belongsAnywhere lets a receipt have any name.
func belongsAnywhere(string, *receipt.Receipt) error { return nil }

// newLog returns a log that holds only its unsealed creation, in a file named "creation".
func newLog(t *testing.T) *memoryLog {
	log := &memoryLog{
		t:        t,
		now:      time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC),
		receipts: map[string]ledger.ReceiptFile{},
		objects:  map[string][]byte{},
	}
	log.key = log.newKey()
	log.add("creation", &receipt.Creation{Header: log.header(receipt.TypeCreation, "", nil), Key: log.key.Public})
	return log
}

func (m *memoryLog) check(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m *memoryLog) newKey() *privatekey.Key {
	key, err := privatekey.Generate()
	m.check(err)
	return key
}

// header returns a header that is dated a minute after the last. The previous receipt may be nil.
func (m *memoryLog) header(receiptType receipt.Type, subject string, previous *receipt.Receipt) receipt.Header {
	m.now = m.now.Add(time.Minute)
	header := receipt.Header{
		Type:       receiptType,
		Version:    1,
		Issuer:     issuer,
		ObservedAt: canon.FormatTime(m.now),
		Subject:    subject,
	}
	if previous != nil {
		header.Previous = canon.Optional(previous.ID)
	}
	return header
}

// add signs a receipt, and stores it under a name.
func (m *memoryLog) add(name string, payload receipt.Payload) *receipt.Receipt {
	m.t.Helper()
	signed, err := m.key.Sign(payload)
	m.check(err)
	data, err := signed.File()
	m.check(err)
	m.receipts[name] = ledger.ReceiptFile{Name: name, Claim: signed.ID, Data: data, Belongs: belongsAnywhere}
	m.unsealed = append(m.unsealed, signed.Leaf())
	return signed
}

// revoke adds the simplest receipt that a subject can have.
func (m *memoryLog) revoke(name, subject string, previous *receipt.Receipt) *receipt.Receipt {
	return m.add(name, &receipt.Revocation{Header: m.header(receipt.TypeRevocation, subject, previous), Reason: "a reason"})
}

// withdraw adds a tombstone, and leaves the subject's files where they are.
func (m *memoryLog) withdraw(subject string, previous *receipt.Receipt) {
	m.add("tombstone", &receipt.Tombstone{Header: m.header(receipt.TypeTombstone, subject, previous)})
}

// rotate retires the key with a final tree, and makes a new key the one that signs.
func (m *memoryLog) rotate(finalTree merkle.Head) {
	next := m.newKey()
	m.add("rotation", &receipt.Succession{
		Header:    m.header(receipt.TypeRotation, "", nil),
		Key:       next.Public,
		Retires:   m.key.ID,
		FinalTree: finalTree,
	})
	m.key = next
}

// addObject adds a receipt that relies on an object, and returns the object's hash.
func (m *memoryLog) addObject(object string) string {
	manifest := &receipt.ManifestChange{Header: m.header(receipt.TypeManifest, "engine", nil)}
	manifest.ManifestHash = canon.Hash([]byte(object))
	m.add("manifest", manifest)
	m.objects[manifest.ManifestHash] = []byte(object)
	return manifest.ManifestHash
}

// register adds an agent with one key, in a file that is named after the agent.
func (m *memoryLog) register(slug, owner string) *privatekey.AgentKey {
	key, err := privatekey.GenerateAgentKey(jws.EdDSA)
	m.check(err)
	m.add(slug, &receipt.Registration{
		Header: m.header(receipt.TypeRegistration, slug, nil),
		Agent:  agent.Profile{Owner: owner, Keys: []agent.Key{key.Key}},
	})
	return key
}

func (m *memoryLog) revokeAgentKey(slug string, key *privatekey.AgentKey) {
	header := m.header(receipt.TypeAgentKeyRevocation, slug, nil)
	m.add("agent key revocation", &receipt.AgentKeyRevocation{Header: header, Revokes: key.ID})
}

// signOutcome returns a success that one agent reports of another.
func (m *memoryLog) signOutcome(key *privatekey.AgentKey, signer, subject, id string) *agent.SignedOutcome {
	compact, err := key.Sign(jws.Outcome, agent.Outcome{
		Context:      agent.OutcomeContext,
		Registry:     issuer,
		Signer:       signer,
		Subject:      subject,
		Domain:       "testing",
		Result:       agent.Success,
		EvidenceHash: canon.Hash(nil),
		ID:           id,
		SignedAt:     "2026-01-01T00:00:00Z",
	})
	m.check(err)
	signed, err := agent.ParseOutcome(compact)
	m.check(err)
	return signed
}

// outcome registers the agents "buyer" and "seller". It returns the valid payload of an outcome
// that the buyer signed about the seller, which is not yet added, and the buyer's key.
func (m *memoryLog) outcome() (*receipt.Outcome, *privatekey.AgentKey) {
	key := m.register("buyer", "buyers.example")
	m.register("seller", "sellers.example")
	payload, err := m.valid().Gate().Admit(m.signOutcome(key, "buyer", "seller", "job-1"))
	m.check(err)
	payload.Header = m.header(receipt.TypeOutcome, "seller", nil)
	return payload, key
}

func (m *memoryLog) annul(outcome *receipt.Receipt) {
	header := m.header(receipt.TypeAnnulment, outcome.Subject, outcome)
	m.add("annulment", &receipt.Annulment{Header: header, Annuls: outcome.ID})
}

// seal puts the unsealed leaves in a file named "epoch 1", and so on, and returns the new head.
func (m *memoryLog) seal() merkle.Head {
	for _, leaf := range m.unsealed {
		m.tree.Append(leaf)
	}
	head := m.tree.Head(m.tree.Size())
	checkpoint, err := m.key.SignCheckpoint(merkle.Origin(issuer), head)
	m.check(err)
	m.epochs = append(m.epochs, ledger.EpochFile{
		Name: fmt.Sprint("epoch ", len(m.epochs)+1),
		Seal: ledger.Seal{Checkpoint: checkpoint.Note, Leaves: m.unsealed},
	})
	m.unsealed = nil
	return head
}

// dueSnapshot seals the log, and returns the snapshot of a subject that is then due.
func (m *memoryLog) dueSnapshot(slug string) *snapshot.Snapshot {
	m.seal()
	due, err := m.valid().Composer(slug).Due(reputation.Default, canon.FormatTime(m.now))
	m.check(err)
	if due == nil {
		m.t.Fatalf("no snapshot of %s is due", slug)
	}
	return due
}

// issue signs a snapshot, and stores it in a file named "snapshot 1", and so on.
func (m *memoryLog) issue(s *snapshot.Snapshot) {
	record, err := s.Sign(m.key.SignFor)
	m.check(err)
	data, err := canon.Format(record)
	m.check(err)
	m.snapshots = append(m.snapshots, ledger.SnapshotFile{
		Name:    fmt.Sprint("snapshot ", len(m.snapshots)+1),
		Data:    data,
		Belongs: func(*snapshot.Record) error { return nil },
	})
}

// replace returns data with the first occurrence of some text replaced.
func (m *memoryLog) replace(data []byte, old, changed string) []byte {
	m.t.Helper()
	if !strings.Contains(string(data), old) {
		m.t.Fatalf("%q is not in %s", old, data)
	}
	return []byte(strings.Replace(string(data), old, changed, 1))
}

func (m *memoryLog) load() (*ledger.Ledger, ledger.Faults, error) {
	return ledger.Load(m, anchor.Sigstore())
}

// valid loads the log, which must have no fault.
func (m *memoryLog) valid() *ledger.Ledger {
	m.t.Helper()
	l, faults, err := m.load()
	m.check(err)
	m.check(faults.Err())
	return l
}

func stream[T any](files []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, file := range files {
			if !yield(file, nil) {
				return
			}
		}
	}
}

func (m *memoryLog) Epochs() iter.Seq2[ledger.EpochFile, error] { return stream(m.epochs) }

func (m *memoryLog) Snapshots() iter.Seq2[ledger.SnapshotFile, error] { return stream(m.snapshots) }

func (m *memoryLog) Receipts() []iter.Seq2[ledger.ReceiptFile, error] {
	var files []ledger.ReceiptFile
	for _, name := range slices.Sorted(maps.Keys(m.receipts)) {
		files = append(files, m.receipts[name])
	}
	return []iter.Seq2[ledger.ReceiptFile, error]{stream(files)}
}

func (m *memoryLog) Object(hash string) (string, []byte, error) {
	data, found := m.objects[hash]
	if !found {
		return "object", nil, fmt.Errorf("object: %w", fs.ErrNotExist)
	}
	return "object", data, m.objectErr
}
