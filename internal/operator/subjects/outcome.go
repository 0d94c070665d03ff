package subjects

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

// MaxOutcomesFileSize bounds a file of signed outcomes, one on each line: some 20,000.
const MaxOutcomesFileSize = 16 << 20

// A Submission is one signed outcome, and what came of it.
type Submission struct {
	// From is a file, with a line's number if it has several.
	From     string         `json:"from"`
	Accepted bool           `json:"accepted"`
	Outcome  *agent.Outcome `json:"outcome,omitzero"` // if it is accepted
	// ReceiptID is empty after a check, which records nothing.
	ReceiptID string `json:"receipt_id,omitempty"`
	// Already is set for a waiting outcome that an earlier command had recorded.
	Already bool         `json:"already_recorded,omitzero"`
	Code    problem.Code `json:"code,omitempty"`
	Error   string       `json:"error,omitempty"`
	Hint    string       `json:"hint,omitempty"`

	compact string
	waiting string // the file in the registry that it came from, if any
	refusal error
}

// Submissions are judged one by one: a refusal never holds back the others.
type Submissions []*Submission

// ParseSubmissions splits a file's text into its outcomes.
func ParseSubmissions(name string, data []byte) (all Submissions) {
	lines := strings.Split(strings.TrimRight(strings.ReplaceAll(string(data), "\r", "\n"), "\n \t"), "\n")
	if len(lines) == 1 || !slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, "ey") }) {
		return Submissions{{From: name, compact: strings.TrimSpace(string(data))}} // one refusal will do for another kind of file
	}
	for i, line := range lines {
		if line = strings.TrimSpace(line); line != "" {
			all = append(all, &Submission{From: fmt.Sprintf("%s:%d", name, i+1), compact: line})
		}
	}
	return all
}

// Waiting returns the outcomes under content/outcomes.
func WaitingOutcomes(w *workspace.Workspace) (all Submissions, err error) {
	names, err := content.WaitingOutcomes(w.Root.FS())
	for _, name := range names {
		data, err := text.ReadFS(w.Root.FS(), name, MaxOutcomesFileSize)
		for _, s := range ParseSubmissions(name, data) {
			if s.waiting = name; err != nil {
				s.refuse(jws.Malformed.Errorf("%w", err))
			}
			all = append(all, s)
		}
	}
	return all, err
}

func (s *Submission) refuse(err error) {
	s.refusal, s.Hint = err, problem.HintOf(err)
	s.Code, s.Error = problem.CodeOf(err)
}

// Err returns the first refusal, or nil.
func (all Submissions) Err() error {
	refused := slices.DeleteFunc(slices.Clone(all), func(s *Submission) bool { return s.Accepted })
	switch {
	case len(refused) == 0:
		return nil
	case len(all) == 1:
		return refused[0].refusal
	}
	return problem.Invalidf("%d of %d outcomes were refused", len(refused), len(all))
}

// CheckOutcomes judges outcomes as [Registry.Submit] would. It needs no key, and
// changes nothing.
func CheckOutcomes(w *workspace.Workspace, all Submissions) { judge(w, all, false) }

// judge returns the payload of each new outcome. With resume, one that waits in the
// registry and is in the log already is taken to be left by an interrupted command.
func judge(w *workspace.Workspace, all Submissions, resume bool) map[*Submission]*receipt.Outcome {
	gate, admitted := w.Ledger.Gate(), map[*Submission]*receipt.Outcome{}
	for _, s := range all {
		signed, err := agent.ParseOutcome(s.compact)
		if err = cmp.Or(s.refusal, err); err != nil {
			s.refuse(err)
			continue
		}
		if id := gate.Holder(signed); resume && s.waiting != "" && id != "" {
			s.ReceiptID, s.Already = id, true
		} else if admitted[s], err = gate.Admit(signed); err != nil {
			s.refuse(err)
			continue
		}
		s.Accepted, s.Outcome = true, &signed.Outcome
	}
	return admitted
}

// Submit records the outcomes that the log admits, in one commit. A waiting file is
// removed once all that it holds is recorded.
func SubmitOutcomes(ctx context.Context, w *workspace.Workspace, all Submissions) (err error) {
	if err := w.RequireKey(); err != nil {
		return err
	}
	admitted := judge(w, all, true)
	subjects, done := map[string]bool{}, map[string]bool{}
	for _, s := range all {
		if _, seen := done[s.waiting]; !seen || !s.Accepted {
			done[s.waiting] = s.Accepted && s.waiting != ""
		}
		if o := admitted[s]; o != nil {
			signed, err := w.Record(w.Key, receipt.TypeOutcome, o.Outcome.Subject, o)
			if err != nil {
				return err
			}
			s.ReceiptID, subjects[o.Subject] = signed.ID, true
		}
	}
	var removed []string
	for name, whole := range done {
		if whole {
			removed, err = append(removed, name), cmp.Or(err, w.Root.Remove(name))
		}
	}
	message := "Record outcomes about " + workspace.NameSubjects(slices.Sorted(maps.Keys(subjects)))
	if len(subjects) == 0 {
		message = workspace.LeftoversMessage
	}
	if len(removed) == 0 {
		return w.CommitWritten(ctx, message)
	}
	return cmp.Or(err, w.Commit(ctx, message, removed...))
}

// NewSubmission returns the submission of one signed outcome.
func NewSubmission(from, compact string) *Submission {
	return &Submission{From: from, compact: compact}
}
