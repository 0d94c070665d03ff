package pages

import (
	"html/template"
	"slices"
	"strings"

	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/site/sitedata"
)

// A subjectPage is a passport as people read it. Its template is named after the subject's kind:
// service.html, engine.html, agent.html or withdrawn.html. They share the pieces in passport.html.
type subjectPage struct {
	*passport.Passport
	Summary   summary
	First     string          // the time of the subject's first receipt
	ReceiptID string          // the id of its newest receipt
	Proof     passport.Proofs // the proofs of its newest receipt
	About     template.HTML
	Timeline  timeline
	History   historyPage
	Trust     trustView
	Commands  checkCommands
	// UnknownBefore is the time up to which a revoked key leaves changes unknown, or "".
	UnknownBefore string

	// Only the details of the subject's own kind are set.
	serviceDetails
	engineDetails
	agentDetails
}

// agentDetails are the fields of a [subjectPage] that agent.html shows.
type agentDetails struct {
	Registered *receipt.Receipt
	Edits      int // how many receipts follow the first registration
}

// WriteSubject writes the pages, the feed and the badge of one subject.
func (r *Renderer) WriteSubject(subject *sitedata.Subject) error {
	slug := subject.Slug
	entries := history.Own(r.ledger, slug)
	page, err := r.newSubjectPage(subject, entries)
	if err != nil {
		return err
	}
	var changes []*loadedChange
	if page.Kind == kind.Service {
		page.serviceDetails, changes, err = r.writeServicePages(page.Passport)
		if err != nil {
			return err
		}
	}
	rows := r.historyRows(entries)
	page.History, err = r.writeEarlierHistory(slug, rows)
	if err != nil {
		return err
	}
	page.Timeline = timelineOf(r.ledger, entries, history.Sightings(r.ledger, slug), r.lastReceiptTime, linksToRows(rows))

	dir := passport.Dir(slug)
	v := view{Title: slug, Description: page.Summary.Sentence(), Subject: slug, Page: page}
	if err := r.writePage(dir+"index.html", string(page.Summary.Kind)+".html", v); err != nil {
		return err
	}
	if err := r.writeSubjectFeed(slug, entries, changes); err != nil {
		return err
	}
	return r.out.WriteBytes(dir+"badge.svg", badge(page.Summary))
}

func (r *Renderer) summaryOf(slug string) summary {
	compareSlug := func(s summary, slug string) int { return strings.Compare(s.Slug, slug) }
	i, _ := slices.BinarySearchFunc(r.summaries, slug, compareSlug)
	return r.summaries[i]
}

// newSubjectPage fills in every field but History, Timeline and the details of a service. The entries
// are the subject's own.
func (r *Renderer) newSubjectPage(subject *sitedata.Subject, entries []*ledger.Entry) (*subjectPage, error) {
	p, err := subject.Passport()
	if err != nil {
		return nil, err
	}
	trust, err := r.trustViewOf(subject)
	if err != nil {
		return nil, err
	}
	page := &subjectPage{
		Passport:      p,
		Summary:       r.summaryOf(subject.Slug),
		First:         entries[0].ObservedAt,
		About:         r.renderAbout(subject.Slug),
		ReceiptID:     p.LogOrder[len(p.LogOrder)-1],
		Proof:         newestReceiptOf(p).proofs,
		Trust:         trust,
		Commands:      r.checkCommandsFor(p, trust.Current),
		UnknownBefore: sitedata.ChangesUnknownBefore(r.ledger, subject.Slug),
	}

	switch p.Kind {
	case kind.Engine:
		page.engineDetails, err = r.engineDetailsOf(p)
	case kind.Agent:
		page.agentDetails = r.agentDetailsOf(subject.Slug)
	}
	if err != nil {
		return nil, err
	}
	return page, nil
}

func (r *Renderer) agentDetailsOf(slug string) agentDetails {
	return agentDetails{
		Registered: r.ledger.Standing(slug).Registered,
		Edits:      max(0, len(r.countedHistory(slug))-1),
	}
}

// countedHistory returns a subject's own history, without the receipts that a revoked key voids.
// A receipt that takes something back stays in force.
func (r *Renderer) countedHistory(slug string) []*ledger.Entry {
	return slices.DeleteFunc(history.Own(r.ledger, slug), func(entry *ledger.Entry) bool {
		return r.ledger.KeyRevoked(entry.KeyID) && !entry.Type.TakesBack()
	})
}
