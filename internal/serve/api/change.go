package api

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/site/sitedata"
)

// changePath matches the path of a change's file, relative to its subject's passport.
var changePath = regexp.MustCompile(`^changes/[0-9-]{10}-[0-9a-f]{16}\.json$`)

func isChangePathOrEmpty(path string) bool {
	return path == "" || changePath.MatchString(path)
}

// A listedChange is one observation that saw a change.
type listedChange struct {
	ReceiptID  string `json:"receiptId"`
	ObservedAt string `json:"observedAt"`
	Path       string `json:"path"` // It is relative to the passport.
	KeyRevoked bool   `json:"signedByRevokedKey"`
	change.Comparison
	// Omitted counts the changes that did not fit. The file at Path has them all.
	Omitted int `json:"omittedChanges"`
}

// shorten drops the notes and the later half of the changes. It reports whether there
// was anything to drop.
func (l *listedChange) shorten() bool {
	if len(l.Changes) == 0 && len(l.Notes) == 0 {
		return false
	}
	kept := len(l.Changes) / 2
	l.Omitted += len(l.Changes) - kept
	l.Changes = l.Changes[:kept]
	l.Notes = nil
	return true
}

// A changeHistory reads the changes of the subject of a valid passport.
type changeHistory struct {
	view     *view
	passport passport.Passport
	// keys are the trusted keys, as the passport's key events have brought them up to date.
	keys *keyring.Ring
}

func (v *view) changeHistory(ctx context.Context, subject string) (*changeHistory, error) {
	data, _, err := v.validPassport(ctx, subject)
	if err != nil {
		return nil, err
	}
	history := &changeHistory{view: v}
	if err := canon.Extract(data, &history.passport); err != nil {
		return nil, err
	}
	events, err := receipt.OpenAll(history.passport.KeyEvents)
	if err != nil {
		return nil, err
	}
	history.keys, err = receipt.Follow(v.ring, events)
	if err != nil {
		return nil, err
	}
	return history, nil
}

// newest returns the path of the newest change, or "" if there is none.
func (h *changeHistory) newest() string {
	if h.passport.Service == nil || h.passport.LastChange == nil {
		return ""
	}
	return h.passport.LastChange.Path
}

// page answers with up to limit changes, from the one at cursor backwards. It lists fewer
// if that many would not fit in a message, and shortens a change that does not fit alone.
func (h *changeHistory) page(ctx context.Context, cursor string, limit int) (answer, error) {
	var listed []*listedChange
	for cursor != "" && len(listed) < limit {
		item, previous, err := h.read(ctx, cursor)
		if err != nil {
			return nil, err
		}
		longer := append(listed, item)
		for !h.fits(longer, previous) {
			if len(listed) > 0 {
				return h.answer(listed, cursor)
			}
			if !item.shorten() {
				break
			}
		}
		listed = longer
		cursor = previous
	}
	return h.answer(listed, cursor)
}

// fits counts an answer that cannot be made as fitting, so that its error is reported.
func (h *changeHistory) fits(listed []*listedChange, nextCursor string) bool {
	result, err := h.answer(listed, nextCursor)
	return err != nil || result.fits()
}

func (h *changeHistory) answer(listed []*listedChange, nextCursor string) (answer, error) {
	facts := map[string]any{
		"agentPublicId": h.passport.Subject.Slug,
		"kind":          h.passport.Kind,
		"nextCursor":    canon.Optional(nextCursor),
	}
	if h.view.mayMixDeployments() {
		facts["completeness"] = "not checked: the links between changes are not signed, so the site could pass over one; " +
			"get_state and compare_states check the whole log"
	}
	// Nothing was compared across a move, so an empty list must not read as "no change".
	if h.passport.Service != nil && h.passport.LastMove != nil {
		facts["movedAt"] = h.passport.LastMove.InspectedAt
	}
	isRevoked := func(key *keyring.Key) bool { return key.Status == keyring.Revoked }
	if slices.ContainsFunc(h.keys.Keys, isRevoked) {
		facts["caveat"] = "A key of this registry is revoked. " +
			"Changes in a time that only its receipts cover are not known, and may be missing here."
	}
	return h.view.newAnswer(facts, map[string]any{"changes": listed})
}

// read returns the change at a path, and the path of the change before it. That link is
// not signed, so only an audit shows that no change is passed over.
func (h *changeHistory) read(ctx context.Context, path string) (*listedChange, string, error) {
	name := passport.Dir(h.passport.Subject.Slug) + path
	data, err := h.view.client.Read(ctx, name, surface.MaxSize)
	if err != nil {
		return nil, "", err
	}
	var file sitedata.Change
	err = canon.Unmarshal(data, &file)
	if err != nil || file.Comparison == nil || !isChangePathOrEmpty(string(file.Previous)) {
		return nil, "", NotVerified.Errorf("%s is not the file of a change", name)
	}

	signed, key, err := h.verify(name, data, file.Receipt)
	if err != nil {
		return nil, "", NotVerified.Errorf("%s: %w", name, err)
	}
	item := &listedChange{
		ReceiptID:  signed.ID,
		ObservedAt: signed.ObservedAt,
		Path:       path,
		KeyRevoked: key.Status == keyring.Revoked,
		Comparison: *file.Comparison,
	}
	return item, string(file.Previous), nil
}

// verify checks that the file's receipt is the registry's, belongs under the file's
// name, and signs the file's comparison. It returns the receipt and its key.
func (h *changeHistory) verify(name string, data []byte, envelope receipt.Envelope) (*receipt.Receipt, *keyring.Key, error) {
	signed, err := envelope.Open()
	if err != nil {
		return nil, nil, err
	}
	key := h.keys.Find(signed.KeyID)
	if key == nil {
		return nil, nil, fmt.Errorf("key %s is not this registry's", signed.KeyID)
	}
	if err := signed.Verify(key.Public); err != nil {
		return nil, nil, err
	}

	observation := signed.Observed()
	if observation == nil || signed.Issuer != h.passport.Issuer || sitedata.ChangeFile(signed) != name {
		return nil, nil, errors.New("its receipt is that of another change")
	}
	comparison, err := passport.StoredComparison(data)
	if err != nil || canon.Hash(comparison) != string(observation.ChangesHash) {
		return nil, nil, errors.New("its comparison is not the one that its receipt signs")
	}
	return signed, key, nil
}
