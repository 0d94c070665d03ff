package publish

import (
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/operator/workspace"
)

// IssueSnapshots signs a snapshot for each subject that is due one at the newest epoch, and returns
// how many it signed. It goes by what the files lack, so it also finishes an interrupted seal.
func IssueSnapshots(w *workspace.Workspace, key *privatekey.Key) (int, error) {
	issuedAt := w.Timestamp()
	issued := 0
	for _, subject := range w.Ledger.Subjects() {
		due, err := w.Ledger.Composer(subject).Due(w.Config.Policies, issuedAt)
		if err != nil {
			return issued, err
		}
		if due == nil {
			continue
		}

		record, err := due.Sign(key.SignFor)
		if err != nil {
			return issued, err
		}
		if err := w.Writer.Snapshot(record); err != nil {
			return issued, err
		}
		w.Ledger.Issue(record, store.SnapshotPath(subject, record.Sequence))
		issued++
	}
	return issued, nil
}
