package site

import (
	"fmt"
	"html/template"
	"slices"

	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/content"
	"github.com/passport/passport/internal/document"
	"github.com/passport/passport/internal/engine"
	"github.com/passport/passport/internal/receipt"
)

// A subjectPage is a passport for people.
type subjectPage struct {
	*document.Passport
	Declared *engine.Manifest
	Exams    []examView
	// Unexamined are the declared markets that have no result.
	Unexamined []string
	About      template.HTML
	// These three are a service's.
	Latest     *receipt.Observation
	Proof      document.Proofs
	Parts      []partView
	Registered *receipt.Receipt // an agent's
	History    historyPage
	Trust      trustView
}

type examView struct {
	*document.Exam
	Proofs    document.Proofs
	Benchmark *engine.Benchmark // nil if the market had none
	Doubt     string            // about the claimed time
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
	for name, content := range Data(r.ledger, slug) {
		data, err := content()
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if err := r.emit(name, data); err != nil {
			return err
		}
	}
	passport, err := r.ledger.Passport(slug)
	if err != nil {
		return err
	}
	name, p := "e/"+slug+"/index.html", &subjectPage{Passport: passport}
	if p.History, err = r.history(slug); err != nil {
		return err
	}
	if r.ledger.Withdrawn(slug) {
		return r.page(name, "withdrawn.html", slug, p)
	}
	about, err := r.renderMarkdown(content.AboutFile(slug), "../../", 2)
	if p.About = about.HTML; err != nil {
		return err
	}
	if p.Trust, err = r.trust(slug); err != nil {
		return err
	}
	switch p.Kind {
	case document.KindEngine:
		err = r.addEngine(p)
	case document.KindService:
		err = r.addService(p)
	case document.KindAgent:
		p.Registered = r.ledger.Standing(slug).Registered
	}
	if err != nil {
		return err
	}
	return r.page(name, p.Kind+".html", slug, p)
}

func (r *renderer) addEngine(p *subjectPage) (err error) {
	if p.Declared, err = engine.RecordedManifest(p.Manifest.Document); err != nil {
		return err
	}
	standing, markets := r.ledger.Standing(p.Subject.Slug), p.Declared.Strategy.Markets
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
	return nil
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
