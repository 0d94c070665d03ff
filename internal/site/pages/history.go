package pages

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/site/output"
)

// rowsPerPage is how much history a page has, or the passport at most.
const rowsPerPage = 50

// A historyPage is some of a subject's receipts, newest first.
type historyPage struct {
	Rows    []historyRow
	Earlier string // the page before, or ""
}

// A historyRow is a receipt, and those just before it that saw the same. So a
// site grows with changes, and not with runs; the packs have every receipt.
type historyRow struct {
	*ledger.Entry
	DatedBy    *ledger.Anchor
	KeyRevoked bool
	ChangePage string
	Repeats    int
	Since      string
	// BaselineRevoked is set if a revoked key signed the receipt that this was compared with.
	BaselineRevoked bool
}

// history returns the newest page of a subject's history, and emits the others.
// They are numbered from the oldest, so a full one never moves.
func (r *Renderer) history(slug string, from output.Basis) (page historyPage, err error) {
	var rows []historyRow
	revoked := map[string]bool{} // by receipt id
	for _, e := range r.ledger.OwnHistory(slug) {
		row := historyRow{Entry: e, Repeats: e.Repeats(), KeyRevoked: r.ledger.KeyRevoked(e.KeyID)}
		o := e.Observed()
		if row.KeyRevoked {
			revoked[e.ID] = true
		} else if o != nil {
			row.BaselineRevoked = revoked[string(o.ComparedWith)]
		}
		if o != nil && o.ChangesHash != "" {
			row.ChangePage = passport.ChangePath(e.Receipt) + ".html"
		}
		if n := len(rows) - 1; o != nil && n >= 0 && rows[n].continuedBy(row) {
			row.Repeats, row.Since, rows = row.Repeats+rows[n].Repeats+1, cmp.Or(rows[n].Since, rows[n].ObservedAt), rows[:n]
		}
		rows = append(rows, row)
	}
	number := 0
	for chunk := range slices.Chunk(rows, rowsPerPage) {
		earlier := ""
		if number > 0 {
			earlier = fmt.Sprintf("history-%d.html", number)
			v := view{Title: "Earlier history of " + slug, Subject: slug, Page: page}
			if err := r.pageFrom(passport.Dir(slug)+earlier, "history.html", from, func() (view, error) { return v, nil }); err != nil {
				return page, err
			}
		}
		for i := range chunk {
			chunk[i].DatedBy = r.ledger.DatedBy(chunk[i].Entry)
		}
		slices.Reverse(chunk)
		page, number = historyPage{chunk, earlier}, number+1
	}
	return page, nil
}

func (row historyRow) continuedBy(next historyRow) bool {
	a, b := row.Observed(), next.Observed()
	return a != nil && a.Comparison.State == change.Unchanged && a.Comparison == b.Comparison && a.Fingerprint == b.Fingerprint && row.KeyRevoked == next.KeyRevoked
}
