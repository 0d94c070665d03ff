package ci

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/operator/run"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/site"
)

// A Proposal is a subject that has files and no receipt, for a reviewer to look at.
type Proposal struct {
	Subject string    `json:"subject"`
	Kind    kind.Kind `json:"kind"`
	// Caution says what merging it would allow.
	Caution []string `json:"caution"`
}

// Review checks all that people edit, as a run and a build would, and changes nothing.
// Where a build only warns of a faulty subject, this fails.
func Review(w *workspace.Workspace) (proposals []Proposal, err error) {
	slugs, err := content.Slugs(w.Root.FS())
	if err != nil {
		return nil, err
	}
	holders := subjects.NewKeyHolders(w.Ledger)
	_, err = run.ReadBenchmarks(w)
	for _, slug := range slugs {
		s, fault := reviewSubject(w, holders, slug)
		if err = errors.Join(err, fault); fault == nil && len(w.Ledger.History(slug)) == 0 {
			proposals = append(proposals, Proposal{slug, s.Kind, cautions(s)})
		}
	}
	if err != nil {
		return nil, problem.Usagef("%w", err)
	}
	built, err := site.New(w.Root.FS(), w.Config, w.Ledger).Render(func(string, []byte) error { return nil })
	if err != nil {
		return nil, err
	}
	return proposals, errors.Join(built.LeftOut...)
}

func reviewSubject(w *workspace.Workspace, holders *subjects.KeyHolders, slug string) (*content.Subject, error) {
	s, err := content.ReadSubject(w.Root.FS(), slug)
	switch err = cmp.Or(err, content.CheckAbout(w.Root.FS(), slug)); {
	case w.Ledger.Withdrawn(slug):
		return nil, subjects.ErrWithdrawn(slug)
	case err != nil:
		return nil, err
	case !subjects.CanBe(w, slug, s.Kind):
		return nil, subjects.ErrOtherKind(slug)
	}
	p := subjects.ProfileInForce(w, s)
	if err := holders.Check(slug, p); err != nil {
		return nil, fmt.Errorf("%s: %w", content.SubjectFile(slug), err)
	}
	holders.Add(slug, p)
	return s, nil
}

func cautions(s *content.Subject) (all []string) {
	if len(s.Command) > 0 {
		all = append(all, "it runs a command")
	}
	if s.AllowPrivate {
		all = append(all, "it may be on a private network")
	}
	if observable := s.Observable(); s.Kind == kind.Service && len(observable.Variables()) > 0 {
		all = append(all, "it is sent the variables "+strings.Join(observable.Variables(), ", "))
	} else if s.Kind == kind.Engine {
		all = append(all, strings.TrimSuffix("it uses the variables "+s.EndpointVariable()+", "+s.TokenVariable(), ", "))
	}
	if s.Owner != "" {
		all = append(all, "it claims the owner "+s.Owner)
	}
	return all
}
