package api

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/site/sitedata"
)

// change reads one change of the subject of a valid passport, and returns it with the
// path of the one before. Its receipt must sign its comparison. The link to the one
// before is not signed, so only an audit shows that none is passed over.
func (c *call) change(ctx context.Context, doc *passport.Passport, path string) (*listedChange, string, error) {
	name := passport.Dir(doc.Subject.Slug) + path
	data, err := c.Read(ctx, name, surface.MaxSize)
	if err != nil {
		return nil, "", err
	}
	var file sitedata.Change
	if err := canon.Unmarshal(data, &file); err != nil || file.Comparison == nil || file.Previous != "" && !changePath.MatchString(string(file.Previous)) {
		return nil, "", NotVerified.Errorf("%s is not the file of a change", name)
	}
	r, key, err := c.signer(doc, file.Receipt)
	if err == nil && (r.Observed() == nil || r.Issuer != doc.Issuer || sitedata.ChangeFile(r) != name) {
		err = errors.New("its receipt is that of another change")
	}
	if comparison, _ := canon.MarshalExact(file.Comparison); err == nil && canon.Hash(comparison) != string(r.Observed().ChangesHash) {
		err = errors.New("its comparison is not the one that its receipt signs")
	}
	if err != nil {
		return nil, "", NotVerified.Errorf("%s: %w", name, err)
	}
	return &listedChange{r.ID, r.ObservedAt, path, key.Status == keyring.Revoked, *file.Comparison, 0}, string(file.Previous), nil
}

// keys returns the trusted keys, as a valid passport has brought them up to date.
func (c *call) keys(doc *passport.Passport) (*keyring.Ring, error) {
	events, err := receipt.OpenAll(doc.KeyEvents)
	if err != nil {
		return nil, err
	}
	return receipt.Follow(c.ring, events)
}

func hasRevokedKey(ring *keyring.Ring) bool {
	return slices.ContainsFunc(ring.Keys, func(k *keyring.Key) bool { return k.Status == keyring.Revoked })
}

// signer checks a receipt under [call.keys].
func (c *call) signer(doc *passport.Passport, e receipt.Envelope) (*receipt.Receipt, *keyring.Key, error) {
	keys, err := c.keys(doc)
	if err != nil {
		return nil, nil, err
	}
	r, err := e.Open()
	if err != nil {
		return nil, nil, err
	}
	key := keys.Find(r.KeyID)
	if key == nil {
		return nil, nil, fmt.Errorf("key %s is not this registry's", r.KeyID)
	}
	return r, key, r.Verify(key.Public)
}
