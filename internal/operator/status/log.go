package status

import (
	"slices"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

// A LogEntry is a receipt as the log command reports it.
type LogEntry struct {
	ID         string         `json:"receipt_id"`
	Type       receipt.Type   `json:"receipt_type"`
	Subject    canon.Optional `json:"subject"`
	ObservedAt string         `json:"platform_observed_at"`
	// Index is the receipt's place in the tree. It is null until the receipt is sealed.
	Index *int64 `json:"index"`
	// ExistedBy is null until an anchor dates the receipt.
	ExistedBy  *time.Time `json:"existed_by"`
	KeyID      string     `json:"kid"`
	KeyRevoked bool       `json:"signed_by_revoked_key"`
	File       string     `json:"file"`
	// Confirmations counts the rounds that saw the same as an observation. LastConfirmedAt is the first
	// time of the newest.
	Confirmations   int    `json:"confirmations,omitzero"`
	LastConfirmedAt string `json:"last_confirmed_at,omitzero"`
	// Summary is for people, and its wording may change.
	Summary string           `json:"summary"`
	Receipt receipt.Envelope `json:"receipt"`
}

// Log returns the receipts of one subject, newest first. If subject is empty, it returns them all.
func Log(w *workspace.Workspace, subject string) ([]LogEntry, error) {
	if subject != "" {
		if err := subjects.CheckKnown(w, subject); err != nil {
			return nil, err
		}
	}
	return LogOf(w.Ledger, subject), nil
}

// LogOf is [Log] for any ledger. A subject that it lacks has no receipts.
func LogOf(log *ledger.Ledger, subject string) []LogEntry {
	entries := history.All(log)
	if subject != "" {
		entries = history.Of(log, subject)
	}

	var listed []LogEntry
	for _, entry := range slices.Backward(entries) {
		listed = append(listed, logEntryOf(log, entry))
	}
	return listed
}

func logEntryOf(log *ledger.Ledger, entry *ledger.Entry) LogEntry {
	listed := LogEntry{
		ID:         entry.ID,
		Type:       entry.Type,
		Subject:    canon.Optional(entry.Subject),
		ObservedAt: entry.ObservedAt,
		KeyID:      entry.KeyID,
		KeyRevoked: log.KeyRevoked(entry.KeyID),
		File:       entry.Name,
		Summary:    entry.Summary(),
		Receipt:    entry.Envelope,
	}
	if len(entry.ConfirmedBy) > 0 {
		listed.Confirmations = len(entry.ConfirmedBy)
		listed.LastConfirmedAt = canon.FormatTime(history.LastSeen(entry))
		listed.Summary += "; confirmed by " + text.Count(listed.Confirmations, "later run")
	}
	if listed.KeyRevoked {
		listed.Summary += " (signed by a revoked key)"
	}
	if entry.Sealed {
		listed.Index = &entry.Index
	}
	dating := log.DatedBy(entry)
	if dating != nil && dating.Facts != nil {
		listed.ExistedBy = new(dating.Facts.ExistedBy())
	}
	return listed
}
