package registry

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
	"github.com/passport/passport/internal/signed/receipt"
)

// MaxOutcomesFile bounds a file of signed outcomes, one on each line: some 20,000.
const MaxOutcomesFile = 16 << 20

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
func (r *Registry) Waiting() (all Submissions, err error) {
	names, err := content.WaitingOutcomes(r.root.FS())
	for _, name := range names {
		data, err := text.ReadFS(r.root.FS(), name, MaxOutcomesFile)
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
func (r *Registry) CheckOutcomes(all Submissions) { r.judge(all, false) }

// judge returns the payload of each new outcome. With resume, one that waits in the
// registry and is in the log already is taken to be left by an interrupted command.
func (r *Registry) judge(all Submissions, resume bool) map[*Submission]*receipt.Outcome {
	gate, admitted := r.Ledger.Gate(), map[*Submission]*receipt.Outcome{}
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
func (r *Registry) Submit(ctx context.Context, all Submissions) (err error) {
	if err := r.needKey(); err != nil {
		return err
	}
	admitted := r.judge(all, true)
	subjects, done := map[string]bool{}, map[string]bool{}
	for _, s := range all {
		if _, seen := done[s.waiting]; !seen || !s.Accepted {
			done[s.waiting] = s.Accepted && s.waiting != ""
		}
		if o := admitted[s]; o != nil {
			signed, err := r.record(r.key, receipt.TypeOutcome, o.Outcome.Subject, o)
			if err != nil {
				return err
			}
			s.ReceiptID, subjects[o.Subject] = signed.ID, true
		}
	}
	var removed []string
	for name, whole := range done {
		if whole {
			removed, err = append(removed, name), cmp.Or(err, r.root.Remove(name))
		}
	}
	message := "Record outcomes about " + listing(slices.Sorted(maps.Keys(subjects)))
	if len(subjects) == 0 {
		message = pickUpMessage
	}
	if len(removed) == 0 {
		return r.commitWritten(ctx, message)
	}
	return cmp.Or(err, r.commit(ctx, message, removed...))
}
