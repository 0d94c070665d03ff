package subjects

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

// CheckOutcomes judges outcomes as [SubmitOutcomes] would, and notes each verdict in its submission.
// It needs no key, and changes nothing.
func CheckOutcomes(w *workspace.Workspace, all Submissions) {
	judge(w.Ledger, all, false)
}

// SubmitOutcomes records the outcomes that the log admits, in one commit, and notes each verdict in
// its submission.
//
// A waiting file is removed only once all that it holds is recorded. A failure before that leaves
// the file and some of its receipts, and the next command takes those outcomes as done.
func SubmitOutcomes(ctx context.Context, w *workspace.Workspace, all Submissions) error {
	if err := w.RequireKey(); err != nil {
		return err
	}
	payloads := judge(w.Ledger, all, true)

	recorded := map[string]bool{}
	for _, submission := range all {
		payload := payloads[submission]
		if payload == nil {
			continue
		}
		subject := payload.Outcome.Subject
		signed, err := w.Record(w.Key, receipt.TypeOutcome, subject, payload)
		if err != nil {
			return err
		}
		submission.ReceiptID = signed.ID
		recorded[subject] = true
	}

	message := workspace.LeftoversMessage
	if len(recorded) > 0 {
		message = "Record outcomes about " + workspace.NameSubjects(slices.Sorted(maps.Keys(recorded)))
	}
	finished := finishedFiles(all)
	if len(finished) == 0 {
		return w.CommitWritten(ctx, message)
	}

	// The receipts are committed even if a file cannot be removed.
	var failures []error
	for _, name := range finished {
		failures = append(failures, w.Root.Remove(name))
	}
	failures = append(failures, w.Commit(ctx, message, finished...))
	return errors.Join(failures...)
}

// judge accepts or refuses each submission, and returns the payload of each one that is new.
//
// With resume, a waiting outcome that the log has already is taken to be left by an interrupted
// command, and is accepted. Without it, that outcome is refused like any other repeat.
func judge(log *ledger.Ledger, all Submissions, resume bool) map[*Submission]*receipt.Outcome {
	admission := log.Gate()
	payloads := map[*Submission]*receipt.Outcome{}
	for _, submission := range all {
		if submission.refusal != nil {
			continue
		}
		signed, err := agent.ParseOutcome(submission.compact)
		if err != nil {
			submission.refuse(err)
			continue
		}

		if resume && submission.waitingFile != "" {
			earlierID := admission.Holder(signed)
			if earlierID != "" {
				submission.accept(&signed.Outcome)
				submission.ReceiptID = earlierID
				submission.Already = true
				continue
			}
		}

		payload, err := admission.Admit(signed)
		if err != nil {
			submission.refuse(err)
			continue
		}
		submission.accept(&signed.Outcome)
		payloads[submission] = payload
	}
	return payloads
}

// finishedFiles returns the waiting files all of whose outcomes were accepted, sorted.
func finishedFiles(all Submissions) []string {
	finished := map[string]bool{}
	for _, submission := range all {
		if submission.waitingFile != "" {
			finished[submission.waitingFile] = true
		}
	}
	for _, submission := range all {
		if !submission.Accepted {
			delete(finished, submission.waitingFile)
		}
	}
	return slices.Sorted(maps.Keys(finished))
}
