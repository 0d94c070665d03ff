package anchor

import (
	"encoding/json"

	"github.com/passport/passport/internal/signed/merkle"
)

// A Proof is an anchor as a passport or a snapshot's bundle carries it: the Sigstore bundle,
// and beside it the facts that the bundle is said to prove. A verifier derives the facts anew.
type Proof struct {
	Facts
	Bundle json.RawMessage `json:"bundle"`
}

// A CheckpointProof dates a receipt or an epoch by the anchor of a checkpoint that covers it.
type CheckpointProof struct {
	// Checkpoint is the three anchored lines, without signatures.
	Checkpoint string `json:"checkpoint"`
	// KeyID names the issuer key that signed the anchor.
	KeyID string `json:"kid"`
	// Hashes lead to the checkpoint's root. They are an inclusion proof for a receipt, and a
	// consistency proof for an epoch.
	Hashes []merkle.Hash `json:"hashes"`
	Anchor Proof         `json:"anchor"`
}
