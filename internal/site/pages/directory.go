package pages

import (
	"fmt"
	"html/template"
	"maps"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/site/sitedata"
)

// subjectsPerPage keeps the front page light. Search reads search.json, which has all.
const subjectsPerPage = 200

// A directoryPage is some of the subjects, in the order of their slugs.
type directoryPage struct {
	Subjects      []summary
	Total, Number int
	Pages         []pagerLink
	Kinds, States []string // that there are to filter by
	Intro         template.HTML
}

type pagerLink struct {
	Number     int
	Path, From string
}

func summarizeAll(l *ledger.Ledger, index *sitedata.Index) (summaries []summary) {
	for _, listing := range index.Subjects {
		outcomes := 0
		if c := l.Composer(listing.Subject); c.Newest() != nil && slices.ContainsFunc(c.History(listing.Subject), isOutcome) {
			outcomes = len(c.Events(c.Newest()))
		}
		summaries = append(summaries, summarize(listing, l.Standing(listing.Subject), outcomes))
	}
	return summaries
}

func isOutcome(e *ledger.Entry) bool { return e.Type == receipt.TypeOutcome }

func (r *Renderer) writeDirectory() error {
	intro, err := renderMarkdown(r.fsys, content.PageFile(content.IntroPage), "", 1)
	if err != nil {
		return err
	}
	kinds, states := map[string]bool{}, map[string]bool{}
	p := directoryPage{Total: len(r.summaries), Intro: intro.HTML, Pages: []pagerLink{{Number: 1, Path: "index.html"}}}
	for i, s := range r.summaries {
		kinds[string(s.Kind)], states[s.State], states[s.Change] = true, true, true
		if n := i/subjectsPerPage + 1; i == 0 {
			p.Pages[0].From = s.Slug
		} else if n > len(p.Pages) {
			p.Pages = append(p.Pages, pagerLink{n, fmt.Sprintf("subjects.%d.html", n), s.Slug}) // a name that no Markdown page can have
		}
	}
	delete(states, "")
	p.Kinds, p.States = slices.Sorted(maps.Keys(kinds)), slices.Sorted(maps.Keys(states))
	for i, link := range p.Pages {
		p.Number, p.Subjects = link.Number, r.summaries[i*subjectsPerPage:min(p.Total, (i+1)*subjectsPerPage)]
		v := view{Page: p}
		if i > 0 {
			v.Title = fmt.Sprintf("Passports, page %d", link.Number)
		}
		if err := r.page(link.Path, "index.html", v); err != nil {
			return err
		}
	}
	search, err := canon.Marshal(r.summaries)
	if err != nil {
		return err
	}
	return r.out.WriteBytes("search.json", search)
}
