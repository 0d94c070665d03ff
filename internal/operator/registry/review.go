package registry

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/model/kind"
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
func (r *Registry) Review() (proposals []Proposal, err error) {
	slugs, err := content.Slugs(r.root.FS())
	if err != nil {
		return nil, err
	}
	_, err = r.benchmarks()
	for _, slug := range slugs {
		s, fault := r.reviewSubject(slug)
		if err = errors.Join(err, fault); fault == nil && len(r.Ledger.History(slug)) == 0 {
			proposals = append(proposals, Proposal{slug, s.Kind, cautions(s)})
		}
	}
	if err != nil {
		return nil, problem.Usagef("%w", err)
	}
	built, err := site.New(r.root.FS(), r.Config, r.Ledger).Render(func(string, []byte) error { return nil })
	if err != nil {
		return nil, err
	}
	return proposals, errors.Join(built.LeftOut...)
}

func (r *Registry) reviewSubject(slug string) (*content.Subject, error) {
	s, err := content.ReadSubject(r.root.FS(), slug)
	switch err = cmp.Or(err, content.CheckAbout(r.root.FS(), slug)); {
	case r.Ledger.Withdrawn(slug):
		return nil, errWithdrawn(slug)
	case err != nil:
		return nil, err
	case !r.canBe(slug, s.Kind):
		return nil, errOtherKind(slug)
	}
	p := r.withoutRevoked(s)
	if err := r.checkKeys(slug, p); err != nil {
		return nil, fmt.Errorf("%s: %w", content.SubjectFile(slug), err)
	}
	for _, k := range p.Keys {
		r.keyHolders()[k.ID] = slug
	}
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
