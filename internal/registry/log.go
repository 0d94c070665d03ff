package registry

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/passport/passport/internal/receipt"
	"github.com/passport/passport/internal/text"
)

// A LogEntry is a receipt as the log command reports it.
type LogEntry struct {
	ID         string           `json:"receipt_id"`
	Type       receipt.Type     `json:"receipt_type"`
	Subject    receipt.Optional `json:"subject"`
	ObservedAt string           `json:"platform_observed_at"`
	Index      *int64           `json:"index"`      // null until sealed
	ExistedBy  *time.Time       `json:"existed_by"` // null until anchored
	KeyID      string           `json:"kid"`
	KeyRevoked bool             `json:"signed_by_revoked_key"`
	File       string           `json:"file"`
	Summary    string           `json:"summary"` // for people; its wording may change
	Receipt    receipt.Envelope `json:"receipt"`
}

// Log returns the receipts of one subject, or all with "", newest first.
func (r *Registry) Log(subject string) ([]LogEntry, error) {
	l := r.Ledger
	entries := l.Entries
	if subject != "" {
		if err := r.checkKnown(subject); err != nil {
			return nil, err
		}
		entries = l.History(subject)
	}
	var log []LogEntry
	for _, e := range slices.Backward(entries) {
		entry := LogEntry{
			ID: e.ID, Type: e.Type, Subject: receipt.Optional(e.Subject), ObservedAt: e.ObservedAt,
			KeyID: e.KeyID, KeyRevoked: l.KeyRevoked(e.KeyID), File: e.Name, Summary: summary(e.Receipt), Receipt: e.Envelope,
		}
		if entry.KeyRevoked {
			entry.Summary += " (signed by a revoked key)"
		}
		if e.Sealed {
			entry.Index = &e.Index
		}
		if anchor := l.DatedBy(e); anchor != nil {
			entry.ExistedBy = new(anchor.Facts.ExistedBy())
		}
		log = append(log, entry)
	}
	return log, nil
}

func summary(r *receipt.Receipt) string {
	because := func(what, reason string) string { return strings.TrimSuffix(what+": "+reason, ": ") }
	switch p := r.Body.(type) {
	case *receipt.Verification:
		return fmt.Sprintf("%s on %s (%s), declared version %s", p.Tier, p.Market, cmp.Or(p.BenchmarkID, "no benchmark"), p.Attribution.Version)
	case *receipt.Observation:
		return fmt.Sprintf("%s, fingerprint %s, %s", p.Status, receipt.Short(p.Fingerprint.Value), p.Comparison)
	case *receipt.ManifestChange:
		return "new manifest, declared version " + p.Attribution.Version
	case *receipt.Registration:
		return fmt.Sprintf("agent registered, owner %s, %s", cmp.Or(p.Agent.Owner, "not known"), text.Count(len(p.Agent.Keys), "key"))
	case *receipt.AgentKeyRevocation:
		return because("agent's key "+receipt.Short(p.Revokes)+" revoked", p.Reason)
	case *receipt.Outcome:
		return fmt.Sprintf("outcome: %s in %s, signed by %s", p.Outcome.Result, p.Outcome.Domain, p.Outcome.Signer)
	case *receipt.Revocation:
		return because("REVOKED", p.Reason)
	case *receipt.Tombstone:
		return because("WITHDRAWN", p.Reason)
	case *receipt.Creation:
		return "registry created with key " + receipt.Short(p.Key.ID)
	case *receipt.Succession:
		verb := map[receipt.Type]string{receipt.TypeRotation: "retired", receipt.TypeRecovery: "lost"}[r.Type]
		return fmt.Sprintf("key %s %s; its successor is %s", receipt.Short(p.Retires), verb, receipt.Short(p.Key.ID))
	case *receipt.KeyRevocation:
		return because("key "+receipt.Short(p.Revokes)+" revoked", p.Reason)
	}
	return string(r.Type)
}
