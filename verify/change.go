package verify

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/mod/sumdb/tlog"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
)

// A ChangeResult is the outcome of verifying the file of a change. It has the checks of a [Result]. The
// file carries no proofs, so [CheckInclusion], [CheckAnchor] and [CheckComplete] are never passed.
type ChangeResult struct {
	Valid   bool    `json:"valid"` // whether Verdict is [Valid]
	Verdict Verdict `json:"verdict"`
	Checks  []Check `json:"checks"`
	// Claims is nil unless the file is valid.
	Claims *ChangeClaims `json:"claims"`
}

// ChangeClaims is what the issuer signed had changed in a service, under the rules of that day.
type ChangeClaims struct {
	Subject   string `json:"subject"`
	ReceiptID string `json:"receipt_id"`
	// Release is the version of a package, and empty for any other service.
	Release    string    `json:"release"`
	ObservedAt time.Time `json:"observed_at"` // the issuer's claim
	// Highest is the highest class among the changes, such as "breaking".
	Highest string       `json:"highest_classification"`
	Changes []Difference `json:"changes"`
}

// A Difference is one entry of a comparison.
type Difference struct {
	Code   string `json:"code"`
	Class  string `json:"classification"`
	Reason string `json:"reason"`
	// Entity names what changed, such as a tool. It and Path are the service's own text.
	Entity  string `json:"entity"`
	Path    string `json:"path"`
	Message string `json:"message"`
}

// Change checks a file from a site's e/SLUG/changes/. Whatever is wrong with the file is in the result;
// the error is only for incomplete options.
//
// The file has no key events and no proofs. So a key that came after the pinned ones needs
// [Options.ReadPassport], and one that has retired needs [Options.ReadTile].
func Change(data []byte, opts Options) (*ChangeResult, error) {
	if err := opts.normalize(); err != nil {
		return nil, err
	}
	v := &changeVerifier{passportVerifier: newPassportVerifier(opts)}
	v.verify(data)

	result := &ChangeResult{Verdict: v.verdict(), Checks: v.checks()}
	if result.Verdict == Valid {
		result.Valid = true
		result.Claims = v.claims()
	}
	return result, nil
}

type changeVerifier struct {
	// siteErr is why the site's passport was asked for and not read.
	siteErr error
	*passportVerifier
	file struct {
		ReceiptID string           `json:"receipt_id"`
		Receipt   receipt.Envelope `json:"receipt"`
	}
	signed     *receipt.Receipt
	comparison change.Comparison
}

func (v *changeVerifier) verify(saved []byte) {
	if err := v.parse(saved); err != nil {
		v.stop(CheckFormat, err)
		return
	}
	v.pass(CheckFormat, "the file of a change")
	v.skip(CheckInclusion, `the file has no proofs; "passport show -o" saves its receipt with them`)
	v.skip(CheckAnchor, "the file has no proofs, so its time is the issuer's claim")
	v.skipComplete("nothing signs previous_change, or shows that no other change was seen")

	v.doc = &passport.Passport{Subject: passport.Subject{Slug: v.signed.Subject}}
	if err := v.followSiteKeys(); err != nil {
		v.stop(CheckKey, err)
		return
	}
	if v.keys.Find(v.signed.KeyID) == nil && v.keyEvents == nil {
		v.leaveOpen(CheckKey, "key %s is not among the pinned keys; only the site's passport can show that they lead to it", v.signed.KeyID)
		for _, name := range []string{CheckIssuer, CheckSubject, CheckSignature, CheckDisplay} {
			v.skip(name, "the key is not known")
		}
		return
	}
	signed, key := v.checkSignature(v.file.Receipt)
	if signed == nil {
		return
	}
	v.checkSubject(signed)
	v.checkKey(key)
	if v.siteErr != nil && key.Status != keyring.Revoked {
		v.leaveOpen(CheckKey, "the site's key events could not be read, so the key may have been revoked: %v", v.siteErr)
	}
	v.checkWitnesses()
	v.checkDisplay(v.compareWithReceipt)
}

func (v *changeVerifier) parse(saved []byte) error {
	var err error
	v.data, err = decodeJSON(saved)
	if err != nil {
		return err
	}
	if err := canon.Extract(v.data, &v.file); err != nil {
		return err
	}
	v.signed, err = v.file.Receipt.Open()
	if err != nil {
		return fmt.Errorf("$.receipt: %w", err)
	}
	return nil
}

// followSiteKeys brings the pinned keys up to date by the key events of the site's passport, if there is
// one. Each event is checked by its own signature, so the rest of that passport does not matter.
func (v *changeVerifier) followSiteKeys() error {
	v.keys = v.opts.Keys.ring
	if v.opts.ReadPassport == nil {
		return nil
	}
	data, err := v.opts.ReadPassport(v.signed.Subject)
	if err != nil {
		v.siteErr = err
		return nil
	}
	site, err := parsePassport(data)
	if err != nil {
		v.siteErr = err
		return nil
	}
	v.doc.KeyEvents = site.doc.KeyEvents
	return v.followKeys()
}

func (v *changeVerifier) checkKey(key *keyring.Key) {
	switch key.Status {
	case keyring.Active:
		v.passActiveKey(key)
	case keyring.Revoked:
		v.failRevokedKey(key)
	case keyring.Retired:
		v.checkRetiredKey(key)
	}
}

// checkRetiredKey looks for the receipt in the key's final tree (keyring rule 2).
func (v *changeVerifier) checkRetiredKey(key *keyring.Key) {
	if v.opts.ReadTile == nil {
		v.leaveOpen(CheckKey, "key %s has retired, and only the site's log can show that this was sealed before", key.ID)
		return
	}
	if err := findLeaf(v.opts.ReadTile, *key.FinalTree, v.signed.Leaf()); err != nil {
		v.leaveOpen(CheckKey, "key %s has retired, and the site's log does not show that this was sealed before: %v", key.ID, err)
		return
	}
	v.passWithinFinalTree(key)
}

// findLeaf proves that a tree has a leaf. The bundles of leaves only say where to look, so a failure to
// find it proves nothing.
func findLeaf(tiles merkle.TileSource, tree merkle.Head, leaf merkle.Leaf) error {
	const bundleWidth = 256
	const maxSearched = 1 << 20
	if tree.Size > maxSearched {
		return fmt.Errorf("at most %d leaves are searched", maxSearched)
	}
	isLeaf := func(entry []byte) bool { return bytes.Equal(entry, leaf.Bytes()) }
	for bundle := int64(0); bundle*bundleWidth < tree.Size; bundle++ {
		entries, err := tiles.Entries(tree.Size, bundle)
		if err != nil {
			return err
		}
		place := slices.IndexFunc(entries, isLeaf)
		if place < 0 {
			continue
		}
		index := bundle*bundleWidth + int64(place)
		proof, err := tlog.ProveRecord(tree.Size, index, tiles.Hashes(tree))
		if err != nil {
			return err
		}
		return tree.Includes(leaf, index, proof)
	}
	return errors.New("it lacks the receipt")
}

func (v *changeVerifier) compareWithReceipt() error {
	observation := v.signed.Observed()
	if observation == nil || observation.ChangesHash == "" {
		return errors.New("$.receipt records no change")
	}
	if v.file.ReceiptID != v.signed.ID {
		return errDoesNotFollow(canon.Path("receipt_id"))
	}
	stored, err := passport.StoredComparison(v.data)
	if err != nil {
		return err
	}
	if canon.Hash(stored) != string(observation.ChangesHash) {
		return errors.New("the comparison is not the one that its receipt signs")
	}
	return canon.Extract(stored, &v.comparison)
}

func (v *changeVerifier) claims() *ChangeClaims {
	observation := v.signed.Observed()
	claims := &ChangeClaims{
		Subject:    v.signed.Subject,
		ReceiptID:  v.signed.ID,
		Release:    observation.ReleaseVersion(),
		ObservedAt: v.signed.Time(),
		Highest:    string(observation.Comparison.Highest),
	}
	for _, c := range v.comparison.Changes {
		claims.Changes = append(claims.Changes, Difference{
			Code:    string(c.Code),
			Class:   string(c.Class),
			Reason:  string(c.Reason),
			Entity:  c.EntityID,
			Path:    c.Path,
			Message: c.Message,
		})
	}
	return claims
}
