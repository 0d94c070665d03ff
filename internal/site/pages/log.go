package pages

import (
	"slices"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/site/sitedata"
)

const (
	logPagePath  = sitedata.LogDir + "/index.html"
	keysPagePath = sitedata.LogDir + "/keys.html"
)

// maxShownEpochs is how many epochs the page lists. The packs have them all.
const maxShownEpochs = 100

// A logPage shows the epochs and the keys. Its templates are log.html and keys.html. Each list is
// newest first.
type logPage struct {
	Epochs   []*ledger.Epoch
	Earlier  int            // how many epochs are left out
	Dates    map[int]string // by epoch number, the claimed time of the epoch's last receipt
	Unsealed int
	Anchors  int
	HasHeads bool
	// Cosigners has the names, other than the registry's own, in the lines under the newest checkpoint.
	Cosigners []string
	Keys      []*keyring.Key
	Events    []*ledger.Entry // the key events
	Audit     string          // commands
	Rebuild   string          // commands
}

func (r *Renderer) writeLogPages() error {
	l := r.ledger
	anchors, _ := l.Anchors()
	dates := map[int]string{}
	for _, epoch := range l.Epochs {
		last := l.LastEntryOf(epoch)
		if last != nil {
			dates[epoch.Number] = last.ObservedAt
		}
	}
	page := logPage{
		Epochs:    newestFirst(l.Epochs, maxShownEpochs),
		Earlier:   max(0, len(l.Epochs)-maxShownEpochs),
		Dates:     dates,
		Unsealed:  int(l.Unsealed()),
		Anchors:   anchors,
		HasHeads:  l.Keys.HeadsFrom > 0,
		Cosigners: cosigners(l),
		Keys:      reversed(l.Keys.Keys),
		Events:    reversed(l.KeyEvents()),
		Audit:     r.auditCommands(),
		Rebuild:   r.rebuildCommands(),
	}

	if err := r.writePage(logPagePath, "log.html", view{Title: "The log", Page: page}); err != nil {
		return err
	}
	return r.writePage(keysPagePath, "keys.html", view{Title: "Keys", Page: page})
}

func cosigners(l *ledger.Ledger) []string {
	if l.Latest() == nil {
		return nil
	}
	var names []string
	for _, line := range l.Latest().Cosignatures {
		if line.Name() != l.Origin() {
			names = append(names, text.Visible(line.Name()))
		}
	}
	return slices.Compact(names)
}

// newestFirst returns up to limit items from the end of a list, in reverse order.
func newestFirst[T any](oldestFirst []T, limit int) []T {
	return reversed(oldestFirst[max(0, len(oldestFirst)-limit):])
}

func reversed[T any](list []T) []T {
	list = slices.Clone(list)
	slices.Reverse(list)
	return list
}
