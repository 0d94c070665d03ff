package status

import (
	"slices"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

// A LogEntry is a receipt as the log command reports it.
type LogEntry struct {
	ID         string           `json:"receipt_id"`
	Type       receipt.Type     `json:"receipt_type"`
	Subject    canon.Optional   `json:"subject"`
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
func Log(w *workspace.Workspace, subject string) ([]LogEntry, error) {
	l := w.Ledger
	entries := l.Entries
	if subject != "" {
		if err := subjects.CheckKnown(w, subject); err != nil {
			return nil, err
		}
		entries = l.History(subject)
	}
	var log []LogEntry
	for _, e := range slices.Backward(ledger.Unfolded(entries)) {
		entry := LogEntry{
			ID: e.ID, Type: e.Type, Subject: canon.Optional(e.Subject), ObservedAt: e.ObservedAt,
			KeyID: e.KeyID, KeyRevoked: l.KeyRevoked(e.KeyID), File: e.Name, Summary: e.Summary(), Receipt: e.Envelope,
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
