package pages

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
)

const historyRowsPerPage = 50

// A historyPage is one page of a subject's receipts. The newest is part of the passport's page, and
// the others have the template history.html.
type historyPage struct {
	Rows    []historyRow // newest first
	Earlier string       // the name of the page before, or ""
}

// A historyRow is a receipt, together with those just before it that saw the same. So a site grows
// with changes and not with runs. The packs have every receipt.
type historyRow struct {
	*ledger.Entry
	DatedBy    *ledger.Anchor
	KeyRevoked bool
	ChangePage string // relative to the passport, or ""
	Repeats    int    // how many earlier receipts this row stands for
	Since      string // the time of the first row that was merged into this one, or ""
	// Confirmations counts the rounds that confirm the row's receipts. LastSeen is when the newest
	// receipt was last confirmed, or else its own time.
	Confirmations int
	LastSeen      time.Time
	// BaselineRevoked is set if a revoked key signed the receipt that this one was compared with.
	BaselineRevoked bool
}

// writeEarlierHistory writes every page of a subject's history but the newest, which it returns.
func (r *Renderer) writeEarlierHistory(slug string, rows []historyRow) (historyPage, error) {
	pages := paginateHistory(rows)
	newest := len(pages) - 1
	for i, page := range pages[:newest] {
		name := passport.Dir(slug) + historyPageName(i+1)
		v := view{Title: "Earlier history of " + slug, Subject: slug, Page: page}
		if err := r.writePage(name, "history.html", v); err != nil {
			return historyPage{}, err
		}
	}
	return pages[newest], nil
}

func historyPageName(number int) string {
	return fmt.Sprintf("history-%d.html", number)
}

// paginateHistory takes rows that are oldest first, and returns the oldest page first. The last page is
// the passport's, and always has the newest rows in full. The others are filled from the oldest, so that
// a full page keeps its name.
func paginateHistory(rows []historyRow) []historyPage {
	earlier := countEarlierRows(rows)
	chunks := append(slices.Collect(slices.Chunk(rows[:earlier], historyRowsPerPage)), rows[earlier:])

	var pages []historyPage
	for _, chunk := range chunks {
		page := historyPage{Rows: newestFirst(chunk, len(chunk))}
		if len(pages) > 0 {
			page.Earlier = historyPageName(len(pages))
		}
		pages = append(pages, page)
	}
	return pages
}

// countEarlierRows returns how many rows are not on the passport's own page.
func countEarlierRows(rows []historyRow) int {
	return max(0, len(rows)-historyRowsPerPage)
}

// linksToRows returns, by receipt id, where the rows that have a mark on the timeline lead. That is the
// change's page, or else the row itself.
func linksToRows(rows []historyRow) map[string]string {
	links := map[string]string{}
	for i, row := range rows {
		switch {
		case row.ElementID() == "":
			links[row.ID] = row.ChangePage
		case i < countEarlierRows(rows):
			links[row.ID] = historyPageName(i/historyRowsPerPage+1) + "#" + row.ElementID()
		default:
			links[row.ID] = "#" + row.ElementID()
		}
	}
	return links
}

// ElementID is the id of the row's element, if the timeline links to it.
func (row historyRow) ElementID() string {
	if !getsMark(row.Entry) || row.ChangePage != "" {
		return ""
	}
	return "receipt-" + receipt.Short(row.ID)
}

// historyRows returns the rows for a subject's entries, oldest first.
func (r *Renderer) historyRows(entries []*ledger.Entry) []historyRow {
	var rows []historyRow
	underRevokedKey := map[string]bool{} // by receipt id
	for _, entry := range entries {
		row := historyRow{
			Entry:         entry,
			KeyRevoked:    r.ledger.KeyRevoked(entry.KeyID),
			ChangePage:    changePagePath(entry),
			Confirmations: len(entry.ConfirmedBy),
			LastSeen:      history.LastSeen(entry),
		}
		observation := entry.Observed()
		if row.KeyRevoked {
			underRevokedKey[entry.ID] = true
		} else if observation != nil {
			row.BaselineRevoked = underRevokedKey[string(observation.ComparedWith)]
		}
		rows = appendOrMerge(rows, row)
	}
	for i := range rows {
		rows[i].DatedBy = r.ledger.DatedBy(rows[i].Entry)
	}
	return rows
}

// appendOrMerge adds a row. If the row repeats the last one, it takes that row's place.
func appendOrMerge(rows []historyRow, row historyRow) []historyRow {
	last := len(rows) - 1
	if last < 0 || !row.repeats(rows[last]) {
		return append(rows, row)
	}
	row.Repeats += rows[last].Repeats + 1
	row.Confirmations += rows[last].Confirmations
	row.Since = cmp.Or(rows[last].Since, rows[last].ObservedAt)
	rows[last] = row
	return rows
}

// repeats reports whether both rows are observations that saw the same, and saw no change. Each
// observation of a package keeps its row.
func (row historyRow) repeats(earlier historyRow) bool {
	now := row.Observed()
	before := earlier.Observed()
	if now == nil || before == nil || now.Package != nil {
		return false
	}
	return before.Comparison.State == change.Unchanged &&
		before.Comparison == now.Comparison &&
		before.Fingerprint == now.Fingerprint &&
		earlier.KeyRevoked == row.KeyRevoked
}
