package publish

import (
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/operator/workspace"
)

// issue signs a snapshot for each subject that is due one at the newest epoch. It
// goes by what the files lack, so it also finishes a seal that was interrupted.
func IssueSnapshots(w *workspace.Workspace, key *privatekey.Key) (issued int, err error) {
	at := w.Timestamp()
	for _, slug := range w.Ledger.Subjects() {
		due, err := w.Ledger.Composer(slug).Due(w.Config.Policies, at)
		if err != nil {
			return issued, err
		} else if due == nil {
			continue
		}
		record, err := due.Sign(key.SignFor)
		if err == nil {
			err = w.Writer.Snapshot(record)
		}
		if err != nil {
			return issued, err
		}
		w.Ledger.Issue(record, store.SnapshotPath(slug, record.Sequence))
		issued++
	}
	return issued, nil
}
