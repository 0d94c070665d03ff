package passport

import (
	"encoding/json"
	"fmt"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/standing"
)

// Engine is the part of a passport that only an engine or a withdrawn subject has.
type Engine struct {
	// The result for the first declared market is repeated at the top level.
	Result
	Manifest *Manifest `json:"manifest"`
	Results  []Result  `json:"results"`
	// LifecycleReceipts are the manifest change, revocations or tombstone that apply.
	LifecycleReceipts []Evidence `json:"lifecycle_receipts"`
}

// A Manifest is an engine's newest recorded manifest.
type Manifest struct {
	Label    string          `json:"label"`
	Hash     string          `json:"hash"`
	Document json.RawMessage `json:"document"`
}

// A Result is a [standing.Exam] as JSON.
type Result struct {
	Market             canon.Optional     `json:"market"`
	BenchmarkID        canon.Optional     `json:"benchmark_id"`
	Tier               canon.Optional     `json:"tier"`
	TrustLabels        []string           `json:"trust_labels"`
	Lifecycle          standing.Lifecycle `json:"lifecycle"`
	SignedByRevokedKey bool               `json:"signed_by_revoked_key"`
	ReceiptID          canon.Optional     `json:"receipt_id"`
	Receipt            *receipt.Envelope  `json:"connection_receipt"`
	Proofs
}

// engineWithoutResults returns the lifecycle and its receipts, which is all that a withdrawn
// subject has.
func engineWithoutResults(s *standing.Standing, in Inputs) *Engine {
	var lifecycleReceipts []*receipt.Receipt
	for _, r := range s.Receipts {
		if r.Type != receipt.TypeVerification {
			lifecycleReceipts = append(lifecycleReceipts, r)
		}
	}
	return &Engine{
		Result:            Result{Lifecycle: s.Lifecycle(), Proofs: Proofs{Status: "no result"}},
		LifecycleReceipts: in.evidence(lifecycleReceipts),
	}
}

func (p *Passport) addEngine(s *standing.Standing, in Inputs) error {
	hash := s.Declared.Declared().ManifestHash
	manifest, err := in.manifest(hash)
	if err != nil {
		return err
	}
	firstMarket := manifest.Strategy.Markets[0]

	p.Engine = engineWithoutResults(s, in)
	p.Manifest = &Manifest{Label: engine.SelfDeclared, Hash: hash, Document: manifest.Canonical}
	p.Market = canon.Optional(firstMarket)
	headline := s.Headline(firstMarket)
	for _, exam := range s.Exams {
		result := in.result(exam)
		p.Results = append(p.Results, result)
		if exam == headline {
			p.Result = result
		}
	}
	return nil
}

// manifest returns the manifest that has a signed hash.
func (in Inputs) manifest(hash string) (*engine.Manifest, error) {
	data, err := in.Manifest(hash)
	if err != nil {
		return nil, err
	}
	manifest, err := engine.RecordedManifest(data)
	if err != nil {
		return nil, fmt.Errorf("manifest: %w", err)
	}
	if manifest.Hash() != hash {
		return nil, fmt.Errorf("the manifest hashes to %s, but the signed manifest_hash is %s",
			receipt.Short(manifest.Hash()), receipt.Short(hash))
	}
	return manifest, nil
}

// result returns an exam with its proofs. Under a revoked key it has no tier and no labels.
func (in Inputs) result(exam *standing.Exam) Result {
	result := Result{
		Market:             canon.Optional(exam.Market),
		BenchmarkID:        exam.BenchmarkID,
		Tier:               exam.CountedTier(),
		Lifecycle:          exam.Lifecycle,
		SignedByRevokedKey: exam.KeyRevoked,
		ReceiptID:          canon.Optional(exam.Receipt.ID),
		Receipt:            &exam.Receipt.Envelope,
		Proofs:             in.Proofs(exam.Receipt).withStatus(),
	}
	if !exam.KeyRevoked {
		result.TrustLabels = exam.TrustLabels
	}
	return result
}
