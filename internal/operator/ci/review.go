package ci

import (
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

// A Proposal is a subject that has files but no receipt yet, for a reviewer to look at.
type Proposal struct {
	Subject string    `json:"subject"`
	Kind    kind.Kind `json:"kind"`
	// Caution says what merging the proposal would allow.
	Caution []string `json:"caution"`
}

// Review checks all the files that people edit, as a run and a build would, and changes nothing. It
// reports every faulty subject at once, and fails where a build would only warn.
func Review(w *workspace.Workspace) ([]Proposal, error) {
	slugs, err := content.Slugs(w.FS())
	if err != nil {
		return nil, err
	}

	var faults []error
	if _, err := run.ReadBenchmarks(w); err != nil {
		faults = append(faults, err)
	}
	if err := subjects.CheckImportRecords(w); err != nil {
		faults = append(faults, err)
	}
	var proposals []Proposal
	holders := subjects.NewKeyHolders(w.Ledger)
	for _, slug := range slugs {
		subject, err := reviewSubject(w, holders, slug)
		if err != nil {
			faults = append(faults, err)
			continue
		}
		if !w.Ledger.Has(slug) {
			proposals = append(proposals, Proposal{Subject: slug, Kind: subject.Kind, Caution: cautions(subject)})
		}
	}
	if len(faults) > 0 {
		return nil, problem.Usagef("%w", errors.Join(faults...))
	}

	discard := func(string, []byte) error { return nil }
	built, err := site.New(w.FS(), w.Config, w.Ledger).Render(discard)
	if err != nil {
		return nil, err
	}
	return proposals, errors.Join(built.LeftOut...)
}

// reviewSubject reads and checks one subject's files. It adds an agent's keys to holders, so that two
// proposals cannot share a key.
func reviewSubject(w *workspace.Workspace, holders *subjects.KeyHolders, slug string) (*content.Subject, error) {
	if w.Ledger.Withdrawn(slug) {
		return nil, subjects.ErrWithdrawn(slug)
	}
	subject, err := subjects.Read(w, slug)
	if err != nil {
		return nil, err
	}
	if err := content.CheckAbout(w.FS(), slug); err != nil {
		return nil, err
	}
	if !subjects.CanBe(w, slug, subject.Kind) {
		return nil, subjects.ErrOtherKind(slug)
	}

	profile := subjects.ProfileInForce(w, subject)
	if err := holders.Check(slug, profile); err != nil {
		return nil, fmt.Errorf("%s: %w", content.SubjectFile(slug), err)
	}
	holders.Add(slug, profile)
	return subject, nil
}

// cautions lists what a subject's settings would let it do or claim.
func cautions(subject *content.Subject) []string {
	var all []string
	if len(subject.Command) > 0 {
		all = append(all, "it runs a command")
	}
	if subject.Package != "" {
		all = append(all, "it runs the package "+subject.Package+" in a sandbox")
	}
	if subject.Network {
		all = append(all, "its package is given the network")
	}
	if subject.AllowPrivate {
		all = append(all, "it may be on a private network")
	}

	switch subject.Kind {
	case kind.Service:
		source := subject.Observable()
		variables := source.Variables()
		if len(variables) > 0 {
			all = append(all, "it is sent the variables "+strings.Join(variables, ", "))
		}
		if source.HasClient() {
			all = append(all, "it signs in at "+source.AuthIssuer)
		}
		if subject.PublishAuthenticated && source.MayUseLogin() {
			all = append(all, "it uses any login that is stored for its URL")
		}
	case kind.Engine:
		variables := []string{subject.EndpointVariable()}
		if subject.TokenVariable() != "" {
			variables = append(variables, subject.TokenVariable())
		}
		all = append(all, "it uses the variables "+strings.Join(variables, ", "))
	}

	if subject.Owner != "" {
		all = append(all, "it claims the owner "+subject.Owner)
	}
	return all
}
