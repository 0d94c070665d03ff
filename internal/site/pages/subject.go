package pages

import (
	"cmp"
	"html/template"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/standing"
	"github.com/passport/passport/internal/site/output"
	"github.com/passport/passport/internal/site/sitedata"
)

// A subjectPage is a passport for people.
type subjectPage struct {
	*passport.Passport
	Summary   summary
	First     string // the time of its first receipt
	ReceiptID string // of its newest, whose Proof this is
	Proof     passport.Proofs
	About     template.HTML
	Timeline  timeline
	History   historyPage
	Trust     trustView
	Commands  commands
	// UnknownBefore is the time up to which a revoked key leaves changes unknown, or "".
	UnknownBefore string

	// These are an engine's. Unexamined are the declared markets that have no result.
	Declared   *engine.Manifest
	Exams      []examView
	Headline   *standing.Exam // a newer rejection, or else the result on the first market
	Unexamined []string
	Redeclared *receipt.Receipt // the last to record another manifest than the one before
	// These are a service's.
	Latest             *receipt.Observation
	Parts              []partView
	Counts             []string
	Findings           []surface.Finding
	WithoutDefinitions bool
	abridgement
	// These are an agent's.
	Registered *receipt.Receipt
	Edits      int
}

type examView struct {
	*standing.Exam
	Proofs    passport.Proofs
	Benchmark *engine.Benchmark // nil if the market had none
	Doubt     string            // about the claimed time
	// RejectedSince is set if the rejection that heads the page came after this tier.
	RejectedSince bool
}

// WriteSubject writes the pages, feed and badge of one subject.
func (r *Renderer) WriteSubject(d *sitedata.Subject) (err error) {
	slug, dir := d.Slug, passport.Dir(d.Slug)
	i, _ := slices.BinarySearchFunc(r.summaries, slug, func(s summary, slug string) int { return cmp.Compare(s.Slug, slug) })
	sum := r.summaries[i]
	for _, c := range sitedata.ChangesOf(r.ledger, slug) {
		if err := r.change(c); err != nil {
			return err
		}
	}
	var about prosePage
	if !r.ledger.Withdrawn(slug) {
		about = r.about(slug)
	}
	history := r.ledger.OwnHistory(slug)
	end := timelineEnd(history, r.lastReceiptTime)
	from := r.pageBasis(sum, about.HTML, end)
	p := &subjectPage{Summary: sum, First: history[0].ObservedAt, About: about.HTML}
	if p.History, err = r.history(slug, from); err != nil {
		return err
	}
	page := func() (view, error) {
		p.Timeline = timelineOf(r.ledger, history, end)
		return view{Title: slug, Description: sum.Sentence(), Subject: slug, Page: p}, r.fill(p, d)
	}
	return cmp.Or(
		r.pageFrom(dir+"index.html", string(sum.Kind)+".html", from, page),
		r.out.Write(r.feed(dir, slug+" · "+r.config.Name, history, from)),
		r.out.Write(output.File{Name: dir + "badge.svg", Make: func() ([]byte, error) { return badge(sum), nil }, Basis: from}))
}

// fill gives a page all that takes long to work out.
func (r *Renderer) fill(p *subjectPage, d *sitedata.Subject) (err error) {
	if p.Passport, err = d.Passport(); err != nil {
		return err
	}
	if p.Trust, err = trustOf(d); err != nil {
		return err
	}
	p.Commands, p.ReceiptID = r.commandsFor(p.Passport, p.Trust.Current), p.LogOrder[len(p.LogOrder)-1]
	_, _, p.Proof = newestReceipt(p.Passport)
	p.UnknownBefore = sitedata.ChangesUnknownBefore(r.ledger, d.Slug)
	switch p.Kind {
	case kind.Engine:
		return r.addEngine(p)
	case kind.Service:
		return r.addService(p)
	case kind.Agent:
		p.Registered = r.ledger.Standing(d.Slug).Registered
		p.Edits = max(0, len(r.countedHistory(d.Slug))-1)
	}
	return nil
}

// countedHistory is a subject's own history, less the receipts that a revoked key voids.
func (r *Renderer) countedHistory(slug string) []*ledger.Entry {
	return slices.DeleteFunc(r.ledger.OwnHistory(slug), func(e *ledger.Entry) bool {
		return r.ledger.KeyRevoked(e.KeyID) && !e.Type.TakesBack()
	})
}

func (r *Renderer) addEngine(p *subjectPage) (err error) {
	if p.Declared, err = engine.RecordedManifest(p.Manifest.Document); err != nil {
		return err
	}
	standing, markets := r.ledger.Standing(p.Subject.Slug), p.Declared.Strategy.Markets
	rejection := sitedata.LeadingRejection(standing, markets[0])
	for i, e := range standing.Exams {
		v := examView{Exam: e, Proofs: p.Results[i].Proofs, RejectedSince: sitedata.RejectedSince(standing, e, rejection)}
		if facts := v.Proofs.Facts(); facts != nil {
			v.Doubt = facts.Doubt(e.Time())
		}
		if v.Benchmark, err = r.benchmarkOf(e); err != nil {
			return err
		}
		p.Exams = append(p.Exams, v)
	}
	// A leading rejection comes first. The rest are in the manifest's order, with markets
	// that it no longer declares last.
	rank := func(v examView) int {
		if v.Exam == rejection {
			return -1
		}
		return slices.Index(append(slices.Clip(markets), v.Market), v.Market)
	}
	slices.SortStableFunc(p.Exams, func(a, b examView) int { return rank(a) - rank(b) })
	p.Headline = sitedata.LeadingExam(standing, markets[0])
	var last string
	for _, e := range r.countedHistory(p.Subject.Slug) {
		if d := e.Declared(); d != nil && d.ManifestHash != last {
			if last != "" {
				p.Redeclared = e.Receipt
			}
			last = d.ManifestHash
		}
	}
	p.Unexamined = slices.DeleteFunc(slices.Clone(markets), func(market string) bool { return standing.Headline(market) != nil })
	return nil
}

func (r *Renderer) benchmarkOf(e *standing.Exam) (*engine.Benchmark, error) {
	if e.BenchmarkID == "" {
		return nil, nil
	}
	data, err := r.ledger.Object(string(e.BenchmarkHash))
	if err != nil {
		return nil, err
	}
	b := new(engine.Benchmark)
	return b, canon.Extract(data, b)
}
