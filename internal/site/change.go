package site

import (
	"fmt"
	"path"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/budget"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
)

// A Change is the content of a [ChangeFile]. It never changes.
type Change struct {
	ReceiptID string `json:"receipt_id"`
	// Previous is the file of the change before, relative to the passport, whose
	// lastChange is the newest. That chain passes over outages.
	Previous canon.Optional `json:"previous_change"`
	*change.Comparison
	Receipt receipt.Envelope `json:"receipt"`

	storedSize int // of the comparison's object
}

// ChangeFile returns the path of the JSON file of an observation that has changes.
func ChangeFile(r *receipt.Receipt) string {
	return passport.Dir(r.Subject) + passport.ChangePath(r) + ".json"
}

// A changeRef is an observation that has changes, which are not read until needed.
type changeRef struct {
	*ledger.Entry
	ledger   *ledger.Ledger
	previous canon.Optional
}

// changesOf returns a subject's, oldest first.
func changesOf(l *ledger.Ledger, slug string) (all []changeRef) {
	var previous canon.Optional
	for _, e := range l.History(slug) {
		if o := e.Observed(); o != nil && o.ChangesHash != "" {
			if all = append(all, changeRef{e, l, previous}); o.Conclusive {
				previous = canon.Optional(passport.ChangePath(e.Receipt) + ".json")
			}
		}
	}
	return all
}

// load returns the comparison that was signed, which is never made again.
func (ref changeRef) load() (*Change, error) {
	data, err := ref.ledger.Object(string(ref.Observed().ChangesHash))
	if err != nil {
		return nil, err
	}
	c := &Change{ReceiptID: ref.ID, Previous: ref.previous, Comparison: new(change.Comparison), Receipt: ref.Envelope, storedSize: len(data)}
	return c, canon.Unmarshal(data, c.Comparison)
}

func (r *renderer) change(ref changeRef) error {
	name := ChangeFile(ref.Receipt)
	return r.pageFrom(strings.TrimSuffix(name, ".json")+".html", "change.html", changeBasis(ref), func() (view, error) {
		c, err := ref.load()
		if err != nil {
			return view{}, err
		}
		page := &changePage{
			Receipt: ref.Receipt, Comparison: c.Comparison, Entries: report.Group(c.Changes),
			File: path.Base(name), Previous: string(ref.previous), KeyRevoked: r.ledger.KeyRevoked(ref.KeyID),
		}
		page.budget = max(c.storedSize, 2*budget.SmallFile)
		return view{
			Title: "A change to " + ref.Subject, Subject: ref.Subject, Description: fmt.Sprintf("Observed on %s: %s.", day(ref.ObservedAt), c.Summary),
			Page: page,
		}, nil
	})
}

type changePage struct {
	*receipt.Receipt
	Comparison     *change.Comparison
	Entries        []report.Entry
	File, Previous string
	KeyRevoked     bool
	abridgement
}
