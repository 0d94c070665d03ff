package pages

import (
	"fmt"
	"path"

	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/budget"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/site/sitedata"
)

// A changePage shows what one observation found changed. Its template is change.html.
type changePage struct {
	*receipt.Receipt
	Comparison *change.Comparison
	Entries    []report.Entry
	File       string // the name of the JSON file beside this page
	Previous   string // the JSON file of the change before, relative to the passport, or ""
	KeyRevoked bool
	abridgement
}

func (r *Renderer) writeChangePage(ref sitedata.ChangeRef) error {
	name := pageOfJSON(sitedata.ChangeFile(ref.Receipt))
	v, err := r.changeView(ref)
	if err != nil {
		return err
	}
	return r.writePage(name, "change.html", v)
}

func (r *Renderer) changeView(ref sitedata.ChangeRef) (view, error) {
	loaded, err := ref.Load()
	if err != nil {
		return view{}, err
	}
	page := &changePage{
		Receipt:     ref.Receipt,
		Comparison:  loaded.Comparison,
		Entries:     report.Group(loaded.Changes),
		File:        path.Base(sitedata.ChangeFile(ref.Receipt)),
		Previous:    string(ref.Previous),
		KeyRevoked:  r.ledger.KeyRevoked(ref.KeyID),
		abridgement: abridgement{budget: max(loaded.StoredSize, 2*budget.SmallFile)},
	}
	return view{
		Title:       "A change to " + ref.Subject,
		Description: fmt.Sprintf("Observed on %s: %s.", day(ref.ObservedAt), loaded.Summary),
		Subject:     ref.Subject,
		Page:        page,
	}, nil
}

func (p *changePage) abridge() {
	p.halveLists(func(limit *rowLimit) {
		p.Entries = firstRows(limit, p.Entries)
		for i := range p.Entries {
			// A word diff is dropped and not cut, because its start would read as all of it.
			entry := &p.Entries[i]
			if len(firstRows(limit, entry.WordDiff)) < len(entry.WordDiff) {
				entry.WordDiff = nil
			}
		}
	})
}

// changePagePath returns the path of an entry's change page, relative to its subject's folder.
// It returns "" for an entry that records no changes.
func changePagePath(entry *ledger.Entry) string {
	observation := entry.Observed()
	if observation == nil || observation.ChangesHash == "" {
		return ""
	}
	return passport.ChangePath(entry.Receipt) + ".html"
}
