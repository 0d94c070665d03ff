package workspace

import (
	"errors"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/signed/receipt"
)

// ErrUnreadable marks evidence that was not stored because a reader would refuse it. It is the
// fault of one subject, and it leaves the registry as it was.
var ErrUnreadable = errors.New("readers would refuse the evidence, so it is not recorded")

// Record completes a payload's header, signs it, reads it back as a reader will, and stores it with
// the objects that it names. The subject is empty for a key event and for a round.
//
// The receipt is not committed, and Ledger lacks it until the log is read again.
func (w *Workspace) Record(
	key *privatekey.Key, receiptType receipt.Type, subject string, payload receipt.Payload, objects ...[]byte,
) (*receipt.Receipt, error) {
	header := payload.Head()
	header.Type = receiptType
	header.Version = receiptType.NewestVersion()
	header.Issuer = w.Config.Issuer
	header.Subject = subject
	if isLinked(receiptType) {
		header.Previous = canon.Optional(w.newestReceipt(subject))
	}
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
	if isLinked(receiptType) {
		w.newestWritten[subject] = signed.ID
	}
	return signed, nil
}

// isLinked reports whether a type of receipt has a previous, and may be another's. A round has its base
// instead. An upgrade is dropped with a seal that loses its race, so nothing may rest on it.
func isLinked(receiptType receipt.Type) bool {
	return receiptType != receipt.TypeRound && receiptType != receipt.TypeUpgrade
}

// newestReceipt returns the id of a subject's newest receipt, or "" if it has none. Without a subject,
// it returns that of the newest key event.
func (w *Workspace) newestReceipt(subject string) string {
	if id, ok := w.newestWritten[subject]; ok {
		return id
	}
	earlier := history.Of(w.Ledger, subject)
	if subject == "" {
		earlier = w.Ledger.KeyEvents()
	}
	for _, entry := range slices.Backward(earlier) {
		if isLinked(entry.Type) {
			return entry.ID
		}
	}
	return ""
}
