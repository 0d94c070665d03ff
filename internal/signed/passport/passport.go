// Package passport is passport.json: a subject's standing, with the receipts and
// proofs that it rests on.
//
// The generator and the verifier both call [Compose]. The verifier calls it on
// the evidence that it has checked and compares the result with the file, so no
// displayed member, present or future, can escape being checked.
package passport

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/mod/sumdb/tlog"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/standing"
)

// Version is the passport_version that this release writes and reads.
const Version = 1

// MaxSize bounds a passport.json.
const MaxSize = surface.MaxSize

// Notice is part of an engine's passport and of a withdrawn subject's, and of every page.
const Notice = "A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance."

// Dir returns the path of a subject's folder in a site, with a slash at its end.
func Dir(slug string) string { return "e/" + slug + "/" }

// File returns the path of a subject's passport.json.
func File(slug string) string { return Dir(slug) + "passport.json" }

// A Passport is the content of passport.json.
type Passport struct {
	Version int       `json:"passport_version"`
	Kind    kind.Kind `json:"kind"`
	Issuer  string    `json:"issuer"`
	Subject Subject   `json:"subject"`
	Notice  string    `json:"notice"`
	// A passport has one of these. That of a withdrawn subject has an Engine without results.
	*Engine
	*Service
	Agent *Agent `json:"agent,omitzero"`
	// LogOrder is the ids of the receipts above, oldest first.
	LogOrder   []string           `json:"log_order"`
	Checkpoint canon.Optional     `json:"checkpoint"`
	KeyEvents  []receipt.Envelope `json:"key_events"`
}

// Engine is the part of a passport that a service's lacks.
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

// A Result is an [standing.Exam] as JSON.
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

// Evidence is a receipt with its proofs.
type Evidence struct {
	ReceiptID string           `json:"receipt_id"`
	Receipt   receipt.Envelope `json:"receipt"`
	Proofs
}

// Proofs place a receipt in the log and in time.
type Proofs struct {
	// Status puts the other members into words.
	Status             string                  `json:"proof_status"`
	Inclusion          *Inclusion              `json:"inclusion"` // null until sealed
	TransparencyAnchor *anchor.Proof           `json:"transparency_anchor"`
	CheckpointAnchor   *anchor.CheckpointProof `json:"checkpoint_anchor"`
}

// An Inclusion proves that a receipt is in the passport's checkpoint.
type Inclusion struct {
	Index  int64       `json:"index"`
	Hashes []tlog.Hash `json:"hashes"`
	// FinalTreeHashes, once the receipt's key has retired, proves the same of
	// that key's final_tree.
	FinalTreeHashes []tlog.Hash `json:"final_tree_hashes,omitzero"`
}

// Facts returns what dates the receipt, or nil.
func (p Proofs) Facts() *anchor.Facts {
	switch {
	case p.TransparencyAnchor != nil:
		return &p.TransparencyAnchor.Facts
	case p.CheckpointAnchor != nil:
		return &p.CheckpointAnchor.Anchor.Facts
	}
	return nil
}

func (p Proofs) described() Proofs {
	p.Status = "sealed"
	if p.Inclusion == nil {
		p.Status = "not yet sealed"
	}
	switch {
	case p.TransparencyAnchor != nil:
		p.Status += "; anchored"
	case p.CheckpointAnchor != nil:
		p.Status += "; anchored through a checkpoint"
	default:
		p.Status += "; not externally anchored"
	}
	return p
}

// Inputs is all that a passport is a function of.
type Inputs struct {
	History    []*receipt.Receipt // of one subject, in the log's order
	KeyEvents  []*receipt.Receipt
	KeyRevoked func(id string) bool
	Checkpoint string
	Proofs     func(*receipt.Receipt) Proofs
	Object     func(hash string) ([]byte, error)
}

func (in Inputs) evidence(receipts []*receipt.Receipt) (all []Evidence) {
	for _, r := range receipts {
		all = append(all, Evidence{r.ID, r.Envelope, in.Proofs(r).described()})
	}
	return all
}

// Compose makes a passport.
func Compose(in Inputs) (*Passport, error) {
	s := standing.Of(in.History, in.KeyRevoked)
	if len(s.Receipts) == 0 {
		return nil, errors.New("no receipt records a manifest, an observation, a registration or a withdrawal")
	}
	p := &Passport{
		Version: Version, Kind: s.Kind(), Issuer: s.Receipts[0].Issuer, Subject: Subject{Slug: s.Receipts[0].Subject}, Notice: Notice,
		Checkpoint: canon.Optional(in.Checkpoint),
	}
	for _, r := range in.KeyEvents {
		p.KeyEvents = append(p.KeyEvents, r.Envelope)
	}
	for _, r := range s.Receipts {
		p.LogOrder = append(p.LogOrder, r.ID)
	}
	switch p.Kind {
	case kind.Agent:
		p.addAgent(s, in)
		return p, nil
	case kind.Service:
		return p, p.addService(s, in)
	}
	p.Engine = &Engine{Result: Result{Lifecycle: s.Lifecycle(), Proofs: Proofs{Status: "no result"}}}
	p.LifecycleReceipts = in.evidence(slices.DeleteFunc(slices.Clone(s.Receipts), func(r *receipt.Receipt) bool { return r.Type == receipt.TypeVerification }))
	if s.Tombstone != nil {
		return p, nil
	}
	return p, p.addEngine(s, in)
}

func (p *Passport) addEngine(s *standing.Standing, in Inputs) error {
	hash := s.Declared.Declared().ManifestHash
	data, err := in.Object(hash)
	if err != nil {
		return err
	}
	m, err := engine.RecordedManifest(data)
	if err != nil {
		return fmt.Errorf("manifest: %w", err)
	}
	if m.Hash() != hash {
		return fmt.Errorf("the manifest hashes to %s, but the signed manifest_hash is %s", receipt.Short(m.Hash()), receipt.Short(hash))
	}
	p.Manifest = &Manifest{engine.SelfDeclared, hash, m.Canonical}
	p.Market = canon.Optional(m.Strategy.Markets[0])
	headline := s.Headline(m.Strategy.Markets[0])
	for _, e := range s.Exams {
		result := Result{
			Market: canon.Optional(e.Market), BenchmarkID: e.BenchmarkID, Lifecycle: e.Lifecycle, SignedByRevokedKey: e.KeyRevoked,
			ReceiptID: canon.Optional(e.Receipt.ID), Receipt: &e.Receipt.Envelope, Proofs: in.Proofs(e.Receipt).described(),
		}
		if !e.KeyRevoked {
			result.Tier, result.TrustLabels = canon.Optional(e.Tier), e.TrustLabels
		}
		p.Results = append(p.Results, result)
		if e == headline {
			p.Result = result
		}
	}
	return nil
}
