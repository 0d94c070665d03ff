package verify_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/passport/passport/verify"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func ExampleTrustPassport() {
	// Get the keys once, by a way that you trust, and keep them.
	keys := must(verify.ParseKeys(must(os.ReadFile("testdata/vectors/registry/keys/jwks.json"))))
	opts := verify.Options{Issuer: "https://registry.example", Keys: keys, Subject: "translator"}

	result := must(verify.TrustPassport(must(os.ReadFile("testdata/vectors/credential.jwt")), opts))
	fmt.Println(result.Valid, result.AggregateVerified, result.Claims.Reputation.Overall.Score)

	result = must(verify.TrustPassport(must(os.ReadFile("testdata/vectors/altered-delta.jwt")), opts))
	fmt.Println(result.Valid, result.Errors[0].Code)
	// Output:
	// true true 13
	// false AGGREGATE_MISMATCH
}

func ExampleProof() {
	result := verify.Proof(must(os.ReadFile("testdata/vectors/bare-proof.json")))
	fmt.Println(result.MerkleProofValid, result.RootAuthentication)
	// Output: true not-established
}

func ExampleProof_merkleProof() {
	var event struct{ MerkleProof json.RawMessage }
	if err := json.Unmarshal(must(os.ReadFile("testdata/vectors/bare-proof.json")), &event); err != nil {
		log.Fatal(err)
	}
	fmt.Println(verify.Proof(event.MerkleProof).MerkleProofValid)
	// Output: true
}

func ExampleOutcome() {
	key := must(verify.ParseAgentKey(must(os.ReadFile("testdata/vectors/reviewer.pub"))))
	signed := must(os.ReadFile("testdata/vectors/outcome-as-credential.jwt"))

	outcome := must(verify.Outcome(signed, "https://registry.example", key))
	fmt.Println(outcome.Signer, outcome.Result, outcome.Subject, outcome.Domain)

	_, err := verify.Outcome(signed, "https://other.example", key)
	fmt.Println(err)
	// Output:
	// reviewer success translator translation
	// WRONG_REGISTRY: it is meant for "https://registry.example", not https://other.example
}

func ExampleClient() {
	host := httptest.NewServer(http.FileServer(http.Dir("testdata/vectors/site")))
	defer host.Close()

	ctx, client := context.Background(), must(verify.NewClient(host.URL, nil))
	value := must(client.NetworkValue(ctx, "translator"))
	fmt.Println(value.Value, value.IndependentValue, value.Policy)

	page := must(client.Proofs(ctx, "translator", 50, 0))
	fmt.Println(verify.Proof(page).MerkleProofValid)

	// Keys from the site itself show only that it agrees with itself.
	opts := verify.Options{Issuer: "https://registry.example", Keys: must(client.Keys(ctx)), Subject: "translator", ReadProofs: client.ReadProofs(ctx)}
	fmt.Println(must(verify.TrustPassport(must(client.Bundle(ctx, "translator")), opts)).SignatureValid)
	// Output:
	// 3 2 passport-network-value-v2
	// true
	// true
}
