package workspace

import (
	"errors"
	"fmt"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/signed/receipt"
)

// ErrUnreadable marks evidence that was not stored because a reader would refuse it. It is the
// fault of one subject, and it leaves the registry as it was.
var ErrUnreadable = errors.New("readers would refuse the evidence, so it is not recorded")

// Record completes a payload's header, signs it, reads it back as a reader will, and stores it with
// the objects that it names. The subject is empty for a receipt about the registry's own keys.
//
// The receipt is not committed, and Ledger lacks it until the log is read again.
func (w *Workspace) Record(
	key *privatekey.Key, receiptType receipt.Type, subject string, payload receipt.Payload, objects ...[]byte,
) (*receipt.Receipt, error) {
	header := payload.Head()
	header.Type = receiptType
	header.Version = receipt.Version
	header.Issuer = w.Config.Issuer
	header.Subject = subject
	header.Previous = canon.Optional(w.newestReceipt(subject))
	if header.ObservedAt == "" {
		header.ObservedAt = w.Timestamp()
	}

	signed, err := key.Sign(payload)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	if err := w.readBack(signed, objects); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}

	if _, err := w.Writer.Receipt(signed, objects...); err != nil {
		return nil, err
	}
	w.newestWritten[subject] = signed.ID
	return signed, nil
}

// newestReceipt returns the id of a subject's newest receipt, or "" if it has none.
func (w *Workspace) newestReceipt(subject string) string {
	if id, ok := w.newestWritten[subject]; ok {
		return id
	}
	history := w.Ledger.History(subject)
	if len(history) == 0 {
		return ""
	}
	return history[len(history)-1].ID
}
