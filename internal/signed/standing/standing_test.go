package standing_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/standing"
)

type history = []*receipt.Receipt

// unsigned returns a receipt without a signature, which a standing does not look at.
func unsigned(body receipt.Payload) *receipt.Receipt {
	return &receipt.Receipt{Header: body.Head(), Body: body}
}

func underRevokedKey(r *receipt.Receipt) *receipt.Receipt {
	r.KeyID = "revoked"
	return r
}

// standingOf gives each receipt its place in the history as its id.
func standingOf(receipts history) *standing.Standing {
	for i, r := range receipts {
		r.ID = strconv.Itoa(i)
	}
	return standing.Of(receipts, func(id string) bool { return id == "revoked" })
}

// ids lists the ids of some receipts, with a dash for one that is nil.
func ids(receipts ...*receipt.Receipt) string {
	var all []string
	for _, r := range receipts {
		if r == nil {
			all = append(all, "-")
		} else {
			all = append(all, r.ID)
		}
	}
	return strings.Join(all, " ")
}

func exam(market, benchmark, manifest string) *receipt.Receipt {
	return unsigned(&receipt.Verification{Result: engine.Result{
		Declaration: engine.Declaration{ManifestHash: manifest},
		Market:      market,
		BenchmarkID: canon.Optional(benchmark),
		Tier:        engine.SchemaOnly,
	}})
}

func manifest(hash string) *receipt.Receipt {
	return unsigned(&receipt.ManifestChange{Declaration: engine.Declaration{ManifestHash: hash}})
}

func revocation() *receipt.Receipt { return unsigned(new(receipt.Revocation)) }

func TestWhichResultsOfAnEngineStand(t *testing.T) {
	tests := map[string]struct {
		history   history
		exams     string // the id and lifecycle of each
		lifecycle standing.Lifecycle
		needed    string
	}{
		"only a manifest":   {history{manifest("m")}, "", "STALE", "0"},
		"a second exam":     {history{exam("US", "a", "m"), exam("US", "a", "m")}, "1=CURRENT", "CURRENT", "1"},
		"another market":    {history{exam("US", "a", "m"), exam("KR", "a", "m")}, "1=CURRENT 0=CURRENT", "CURRENT", "0 1"},
		"a first benchmark": {history{exam("US", "", "m"), exam("US", "a", "m")}, "1=CURRENT", "CURRENT", "1"},
		"a new manifest":    {history{exam("US", "a", "m"), manifest("n")}, "0=STALE", "STALE", "0 1"},
		"the manifest back": {history{exam("US", "a", "m"), manifest("n"), manifest("m")}, "0=CURRENT", "CURRENT", "0 2"},
		"two revocations":   {history{exam("US", "a", "m"), revocation(), revocation()}, "0=REVOKED", "REVOKED", "0 1"},
		"an exam after a revocation": {
			history{exam("KR", "a", "m"), revocation(), exam("US", "a", "m")}, "0=REVOKED 2=CURRENT", "CURRENT", "0 1 2",
		},
		"a good key after a revoked one": {
			history{underRevokedKey(exam("KR", "a", "m")), exam("US", "a", "m")}, "1=CURRENT", "CURRENT", "1",
		},
		"a tombstone": {history{exam("US", "a", "m"), unsigned(new(receipt.Tombstone))}, "", "WITHDRAWN", "1"},
	}
	for name, test := range tests {
		s := standingOf(test.history)
		var exams []string
		for _, exam := range s.Exams {
			exams = append(exams, fmt.Sprintf("%s=%s", exam.Receipt.ID, exam.Lifecycle))
		}
		if strings.Join(exams, " ") != test.exams || s.Lifecycle() != test.lifecycle || ids(s.Receipts...) != test.needed {
			t.Errorf("%s: got %q, %s and %q; want %q, %s and %q",
				name, exams, s.Lifecycle(), ids(s.Receipts...), test.exams, test.lifecycle, test.needed)
		}
	}
}

func TestTheHeadlineIsTheEarliestOfTheMostCurrentResults(t *testing.T) {
	tests := map[string]history{
		"a": {exam("US", "b", "m"), exam("US", "a", "m"), exam("US", "c", "m")},
		"b": {exam("US", "a", "old"), exam("US", "b", "m"), exam("KR", "a", "m")},
	}
	for want, receipts := range tests {
		got := standingOf(receipts).Headline("US").BenchmarkID
		if string(got) != want {
			t.Errorf("got the benchmark %q, want %q", got, want)
		}
	}
}

func TestATierUnderARevokedKeyDoesNotCount(t *testing.T) {
	tests := map[canon.Optional]*receipt.Receipt{
		"SCHEMA_ONLY": exam("US", "a", "m"),
		"":            underRevokedKey(exam("US", "a", "m")),
	}
	for want, r := range tests {
		got := standingOf(history{r}).Exam("US", "a").CountedTier()
		if got != want {
			t.Errorf("got the tier %q, want %q", got, want)
		}
	}
}

func TestWhatAServiceLastShowed(t *testing.T) {
	read := surface.Outline{Conclusive: true, Protocols: []surface.Protocol{{Access: surface.Open}}}
	same := func() *receipt.Receipt { return unsigned(&receipt.Observation{Outline: read, InventoryHash: "i"}) }
	changed := func() *receipt.Receipt {
		return unsigned(&receipt.Observation{Outline: read, InventoryHash: "i", ChangesHash: "c"})
	}
	outage := func() *receipt.Receipt { return unsigned(&receipt.Observation{ChangesHash: "c"}) }

	tests := map[string]struct {
		history    history
		want       string // the latest, the one that answered and the one that changed
		keyRevoked bool
	}{
		"never reached":                  {history{outage()}, "0 - -", false},
		"an outage is no change":         {history{same(), changed(), same(), outage()}, "3 2 1", false},
		"a revoked key":                  {history{underRevokedKey(changed())}, "0 0 0", true},
		"a good key after a revoked one": {history{underRevokedKey(changed()), outage()}, "1 - -", false},
	}
	for name, test := range tests {
		s := standingOf(test.history)
		got := ids(s.Latest, s.Answered, s.Changed)
		if got != test.want || s.KeyRevoked != test.keyRevoked || s.Kind() != "service" {
			t.Errorf("%s: got %q for the %s, with KeyRevoked %t; want %q", name, got, s.Kind(), s.KeyRevoked, test.want)
		}
	}
}

func TestWhichKeysAnAgentHas(t *testing.T) {
	both := []agent.Key{{ID: "a"}, {ID: "b"}}
	registration := func() *receipt.Receipt {
		return unsigned(&receipt.Registration{Agent: agent.Profile{Owner: "owner", Keys: both}})
	}
	tests := map[string]struct {
		history history
		keys    []agent.Key
		owner   string
	}{
		"as registered": {history{registration()}, []agent.Key{{ID: "a"}, {ID: "b"}}, "owner"},
		"a revoked key never returns": {
			history{registration(), unsigned(&receipt.AgentKeyRevocation{Revokes: "a"}), registration()},
			[]agent.Key{{ID: "b"}}, "owner",
		},
		"under a revoked issuer key": {history{underRevokedKey(registration())}, nil, ""},
	}
	for name, test := range tests {
		signer := standingOf(test.history).Signer()
		if !slices.Equal(signer.Keys, test.keys) || signer.Owner != test.owner {
			t.Errorf("%s: got %+v", name, signer)
		}
	}
	if both[0].ID != "a" || both[1].ID != "b" {
		t.Errorf("the receipt's own keys became %+v", both)
	}
}
