package pages

import (
	"cmp"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/site/sitedata"
)

const keysPage = sitedata.LogDir + "/keys.html"

// shownEpochs is how many the page lists. The packs have all.
const shownEpochs = 100

// A logPage is the epochs and the keys, both newest first.
type logPage struct {
	Epochs         []*ledger.Epoch
	Earlier        int            // epochs that are left out
	Dates          map[int]string // by epoch, the claimed time of its last receipt
	Unsealed       int
	Anchors        int
	Keys           []*keyring.Key
	Events         []*ledger.Entry
	Audit, Rebuild string // commands
}

func (r *Renderer) writeLogPages() error {
	l := r.ledger
	p := logPage{Earlier: max(0, len(l.Epochs)-shownEpochs), Unsealed: int(l.Unsealed()), Keys: slices.Clone(l.Keys.Keys)}
	p.Epochs = slices.Clone(l.Epochs[p.Earlier:])
	p.Anchors, _ = l.Anchors()
	p.Dates = map[int]string{}
	for number, at := range l.EpochTimes() {
		p.Dates[number] = at.Format(canon.TimeLayout)
	}
	slices.Reverse(p.Epochs)
	slices.Reverse(p.Keys)
	p.Events, p.Audit, p.Rebuild = newestFirst(l.KeyEvents(), len(l.KeyEvents())), r.auditCommands(), r.rebuildCommands()
	return cmp.Or(r.page(sitedata.LogDir+"/index.html", "log.html", view{Title: "The log", Page: p}), r.page(keysPage, "keys.html", view{Title: "Keys", Page: p}))
}
