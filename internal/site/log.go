package site

import (
	"slices"

	"github.com/passport/passport/internal/keyring"
	"github.com/passport/passport/internal/ledger"
	"github.com/passport/passport/internal/pack"
)

// shownEpochs is how many the page lists. The packs have all.
const shownEpochs = 100

// A logPage is the epochs and the keys, both newest first.
type logPage struct {
	Epochs   []*ledger.Epoch
	Earlier  int // epochs that are left out
	Unsealed int
	Anchors  int
	Keys     []*keyring.Key
}

func (r *renderer) log() error {
	l := r.ledger
	if err := pack.Write(l, r.emit); err != nil {
		return err
	}
	p := logPage{Earlier: max(0, len(l.Epochs)-shownEpochs), Unsealed: int(l.Unsealed()), Keys: slices.Clone(l.Keys.Keys)}
	p.Epochs = slices.Clone(l.Epochs[p.Earlier:])
	p.Anchors, _ = l.Anchors()
	slices.Reverse(p.Epochs)
	slices.Reverse(p.Keys)
	return r.page(pack.Dir+"/index.html", "log.html", "Log and keys", p)
}
