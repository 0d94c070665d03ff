package subjects

import (
	"fmt"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/operator/workspace"
)

// MaxOutcomesFileSize bounds a file of signed outcomes. That is enough for some 20,000.
const MaxOutcomesFileSize = 16 << 20

// A Submission is one signed outcome, and what came of it.
type Submission struct {
	// From names the outcome's file, and its line if the file has several.
	From     string `json:"from"`
	Accepted bool   `json:"accepted"`
	// Outcome is set if the submission is accepted.
	Outcome *agent.Outcome `json:"outcome,omitzero"`
	// ReceiptID is empty after a check, which records nothing.
	ReceiptID string `json:"receipt_id,omitempty"`
	// Already is set for a waiting outcome that an earlier command had recorded.
	Already bool `json:"already_recorded,omitzero"`

	// Code, Error and Hint say why the submission was refused.
	Code  problem.Code `json:"code,omitempty"`
	Error string       `json:"error,omitempty"`
	Hint  string       `json:"hint,omitempty"`

	compact     string // the signed outcome, as a compact JWS
	waitingFile string // the file in the registry that it came from, if any
	refusal     error
}

// NewSubmission returns the submission of one signed outcome.
func NewSubmission(from, compact string) *Submission {
	return &Submission{From: from, compact: compact}
}

func (s *Submission) accept(signed *agent.Outcome) {
	s.Accepted = true
	s.Outcome = signed
}

func (s *Submission) refuse(err error) {
	s.refusal = err
	s.Code, s.Error = problem.CodeOf(err)
	s.Hint = problem.HintOf(err)
}

// Submissions are judged one by one, so that a refusal never holds back the others.
type Submissions []*Submission

// Err returns nil if every submission was accepted. Otherwise it returns the refusal of a lone
// submission, or a count of the refusals among several.
func (all Submissions) Err() error {
	refused := 0
	for _, submission := range all {
		if !submission.Accepted {
			refused++
		}
	}
	if refused == 0 {
		return nil
	}
	if len(all) == 1 {
		return all[0].refusal
	}
	return problem.Invalidf("%d of %d outcomes were refused", refused, len(all))
}

// ParseSubmissions splits a file into its outcomes, one on each line. The text is as [text.Read]
// returns it. A file in which no line looks like an outcome is one submission, so that giving the
// wrong kind of file gets one refusal.
func ParseSubmissions(name string, data []byte) Submissions {
	whole := strings.ReplaceAll(string(data), "\r", "\n")
	lines := strings.Split(strings.TrimRight(whole, "\n \t"), "\n")
	if len(lines) == 1 || !slices.ContainsFunc(lines, looksLikeJWS) {
		return Submissions{NewSubmission(name, strings.TrimSpace(string(data)))}
	}

	var all Submissions
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if line != "" {
			all = append(all, NewSubmission(fmt.Sprintf("%s:%d", name, i+1), line))
		}
	}
	return all
}

// looksLikeJWS reports whether a line begins as a JSON object does in base64.
func looksLikeJWS(line string) bool {
	return strings.HasPrefix(line, "ey")
}

// WaitingOutcomes returns the outcomes that wait in the files under content/outcomes. A file that
// cannot be read is a submission that is refused.
func WaitingOutcomes(w *workspace.Workspace) (Submissions, error) {
	names, err := content.WaitingOutcomes(w.FS())
	if err != nil {
		return nil, err
	}
	var all Submissions
	for _, name := range names {
		data, readErr := text.ReadFS(w.FS(), name, MaxOutcomesFileSize)
		for _, submission := range ParseSubmissions(name, data) {
			submission.waitingFile = name
			if readErr != nil {
				submission.refuse(jws.Malformed.Errorf("%w", readErr))
			}
			all = append(all, submission)
		}
	}
	return all, nil
}
