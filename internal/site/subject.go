package site

import (
	"fmt"
	"html/template"
	"slices"

	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/content"
	"github.com/passport/passport/internal/document"
	"github.com/passport/passport/internal/engine"
	"github.com/passport/passport/internal/ledger"
)

// shownHistory is how many receipts or epochs a page lists. The packs have all.
const shownHistory = 100

// A subjectPage is a passport for people.
type subjectPage struct {
	*document.Passport
	Declared *engine.Manifest
	Exams    []examView
	// Unexamined are the declared markets that have no result.
	Unexamined []string
	About      template.HTML
	History    []entryView // newest first
	Earlier    int         // receipts that History leaves out
}

type examView struct {
	*document.Exam
	Proofs    document.Proofs
	Benchmark *engine.Benchmark // nil if the market had none
	Doubt     string            // about the claimed time
}

type entryView struct {
	*ledger.Entry
	DatedBy    *ledger.Anchor
	KeyRevoked bool
}

func (r *renderer) subjects() error {
	for _, slug := range r.ledger.Subjects() {
		if err := r.subject(slug); err != nil {
			return err
		}
	}
	return nil
}

func (r *renderer) subject(slug string) error {
	passport, err := r.ledger.Passport(slug)
	if err != nil {
		return fmt.Errorf("the passport of %s: %w", slug, err)
	}
	if err := r.emitJSON(PassportFile(slug), passport); err != nil {
		return err
	}
	name, p := "e/"+slug+"/index.html", &subjectPage{Passport: passport}
	history := r.ledger.History(slug)
	p.Earlier = max(0, len(history)-shownHistory)
	for _, e := range slices.Backward(history[p.Earlier:]) {
		p.History = append(p.History, entryView{e, r.ledger.DatedBy(e), r.ledger.KeyRevoked(e.KeyID)})
	}
	if r.ledger.Withdrawn(slug) {
		return r.page(name, "withdrawn.html", slug, p)
	}
	if err := r.addEngine(p); err != nil {
		return err
	}
	return r.page(name, "engine.html", slug, p)
}

func (r *renderer) addEngine(p *subjectPage) (err error) {
	if p.Declared, err = engine.RecordedManifest(p.Manifest.Document); err != nil {
		return err
	}
	standing, markets := r.ledger.Standing(p.Subject), p.Declared.Strategy.Markets
	for i, e := range standing.Exams {
		v := examView{Exam: e, Proofs: p.Results[i].Proofs}
		if facts := v.Proofs.Facts(); facts != nil {
			v.Doubt = facts.Doubt(e.Time())
		}
		if v.Benchmark, err = r.benchmarkOf(e); err != nil {
			return err
		}
		p.Exams = append(p.Exams, v)
	}
	// In the manifest's order, with markets that it no longer declares last.
	rank := func(v examView) int { return slices.Index(append(slices.Clip(markets), v.Market), v.Market) }
	slices.SortStableFunc(p.Exams, func(a, b examView) int { return rank(a) - rank(b) })
	p.Unexamined = slices.DeleteFunc(slices.Clone(markets), func(market string) bool { return standing.Headline(market) != nil })

	about, err := r.renderMarkdown(content.AboutFile(p.Subject), "../../", 2)
	p.About = about.HTML
	return err
}

func (r *renderer) benchmarkOf(e *document.Exam) (*engine.Benchmark, error) {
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
