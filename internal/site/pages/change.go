package pages

import (
	"fmt"
	"path"
	"strings"

	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/model/budget"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/site/sitedata"
)

func (r *Renderer) change(ref sitedata.ChangeRef) error {
	name := sitedata.ChangeFile(ref.Receipt)
	return r.pageFrom(strings.TrimSuffix(name, ".json")+".html", "change.html", ref.Basis(), func() (view, error) {
		c, err := ref.Load()
		if err != nil {
			return view{}, err
		}
		page := &changePage{
			Receipt: ref.Receipt, Comparison: c.Comparison, Entries: report.Group(c.Changes),
			File: path.Base(name), Previous: string(ref.Previous), KeyRevoked: r.ledger.KeyRevoked(ref.KeyID),
		}
		page.budget = max(c.StoredSize, 2*budget.SmallFile)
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
