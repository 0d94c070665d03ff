package registry

import (
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/secret"
)

// issue signs a snapshot for each subject that is due one at the newest epoch. It
// goes by what the files lack, so it also finishes a seal that was interrupted.
func (r *Registry) issue(key *secret.Key) (issued int, err error) {
	at := r.now()
	for _, slug := range r.Ledger.Subjects() {
		due, err := r.Ledger.Composer(slug).Due(r.Config.Policies, at)
		if err != nil {
			return issued, err
		} else if due == nil {
			continue
		}
		record, err := due.Sign(key.SignFor)
		if err == nil {
			err = r.writer.Snapshot(record)
		}
		if err != nil {
			return issued, err
		}
		r.Ledger.Issue(record, store.SnapshotPath(slug, record.Sequence))
		issued++
	}
	return issued, nil
}

// retirementTime returns now, or later if another machine's clock has dated a
// snapshot after that: a key must not seem to have retired before it signed.
func (r *Registry) retirementTime() string {
	at := max(r.now(), r.Ledger.Keys.Active().CreatedAt)
	for _, s := range r.Ledger.AllSnapshots() {
		at = max(at, s.IssuedAt)
	}
	return at
}
