package snapshot_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/model/reputation"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/snapshot"
)

const (
	issuer   = "https://registry.example"
	subject  = "seller"
	issuedAt = "2026-01-02T03:04:05.000Z"
)

type history = []*receipt.Receipt

func hashOf(text string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newKey(t *testing.T) *privatekey.Key {
	t.Helper()
	key, err := privatekey.Generate()
	check(t, err)
	return key
}

// unsigned returns a receipt without a signature, which composing a snapshot does not look at.
func unsigned(body receipt.Payload) *receipt.Receipt {
	body.Head().Subject = subject
	return &receipt.Receipt{Header: body.Head(), Body: body, ID: hashOf("any receipt")}
}

func underRevokedKey(r *receipt.Receipt) *receipt.Receipt {
	r.KeyID = "revoked"
	return r
}

func annulled(r *receipt.Receipt) *receipt.Receipt {
	r.ID = hashOf("annulled")
	return r
}

func registration() *receipt.Receipt {
	profile := agent.Profile{Name: "Seller", Owner: "seller.example", Keys: []agent.Key{{ID: "a"}, {ID: "b"}}}
	return unsigned(&receipt.Registration{Agent: profile})
}

// success returns a signed receipt of an outcome.
func success(t *testing.T, id string) *receipt.Receipt {
	t.Helper()
	signer, err := privatekey.GenerateAgentKey(jws.EdDSA)
	check(t, err)
	outcome := agent.Outcome{
		Context:      agent.OutcomeContext,
		Registry:     issuer,
		Signer:       "buyer",
		Subject:      subject,
		Domain:       "law",
		Result:       agent.Success,
		EvidenceHash: strings.Repeat("0", 64),
		ID:           id,
		SignedAt:     issuedAt,
	}
	compact, err := signer.Sign(jws.Outcome, outcome)
	check(t, err)
	r, err := newKey(t).Sign(&receipt.Outcome{
		Header:    receipt.Header{Type: receipt.TypeOutcome, Version: 1, Issuer: issuer, ObservedAt: issuedAt, Subject: subject},
		Outcome:   outcome,
		JWS:       jws.Detach(compact),
		SignerKey: signer.Key,
	})
	check(t, err)
	return r
}

// stateOf adds up a history, and makes a log that has nothing else.
func stateOf(t *testing.T, receipts history) (*snapshot.State, snapshot.Log) {
	t.Helper()
	keyRevoked := func(id string) bool { return id == "revoked" }
	isAnnulled := func(id string) bool { return id == hashOf("annulled") }
	state := snapshot.NewState(reputation.Default, keyRevoked, isAnnulled)

	tree := new(merkle.Tree)
	for i, r := range receipts {
		var leaf merkle.Leaf
		check(t, leaf.UnmarshalText([]byte(r.ID+" "+hashOf(subject))))
		tree.Append(leaf)
		state.Add(r, int64(i))
	}
	root := snapshot.Root{TreeSize: tree.Size(), Hash: tree.Head(tree.Size()).Root}
	return state, snapshot.Log{Issuer: issuer, Epoch: snapshot.Epoch{ID: 1, Root: root}, Tree: tree}
}

func snapshotOf(t *testing.T, receipts ...*receipt.Receipt) *snapshot.Snapshot {
	t.Helper()
	state, log := stateOf(t, receipts)
	issue := snapshot.Issue{
		Version:  1,
		Subject:  subject,
		Sequence: 1,
		KeyID:    "key",
		IssuedAt: issuedAt,
		Policies: reputation.Default,
	}
	s, err := state.Snapshot(issue, log)
	check(t, err)
	return s
}
