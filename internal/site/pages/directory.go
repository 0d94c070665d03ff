package pages

import (
	"fmt"
	"html/template"
	"maps"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/model/change"
)

// subjectsPerPage keeps the front page light. Search reads search.json, which has every subject.
const subjectsPerPage = 200

// A directoryPage is one page of the list of passports. Its template is index.html.
type directoryPage struct {
	Subjects []summary // on this page, in the order of their slugs
	Total    int       // the number of subjects on all pages
	Number   int       // of this page, from 1
	Pages    []pagerLink
	Kinds    []string // the choices of the filter by kind
	States   []string // the choices of the filter by state
	Intro    template.HTML
	// News is empty on every page but the first.
	News news
	// Usage has the commands that search from a terminal.
	Usage string
}

// A pagerLink leads to one page of the list.
type pagerLink struct {
	Number int
	Path   string
	From   string // the first slug on that page
}

// writeDirectory writes the front page, the further pages of its list, and search.json.
func (r *Renderer) writeDirectory() error {
	intro, err := renderMarkdown(r.fsys, content.PageFile(content.IntroPage), markdownOptions{lowerHeadingsBy: 1})
	if err != nil {
		return err
	}
	page := directoryPage{Total: len(r.summaries), Pages: pagerLinks(r.summaries), Intro: intro.HTML}
	page.Kinds, page.States = filterChoices(r.summaries)
	page.Usage = r.searchCommands()
	page.News, err = r.gatherNews()
	if err != nil {
		return err
	}

	for i, link := range page.Pages {
		start := i * subjectsPerPage
		page.Subjects = r.summaries[start:min(start+subjectsPerPage, page.Total)]
		page.Number = link.Number
		var v view
		if link.Number > 1 {
			v.Title = fmt.Sprintf("Passports, page %d", link.Number)
			page.News = news{}
		}
		v.Page = page
		if err := r.writePage(link.Path, "index.html", v); err != nil {
			return err
		}
	}

	search, err := canon.Marshal(r.summaries)
	if err != nil {
		return err
	}
	return r.out.WriteBytes("search.json", search)
}

// pagerLinks returns a link to each page of the list. An empty list still has the front page.
func pagerLinks(summaries []summary) []pagerLink {
	if len(summaries) == 0 {
		return []pagerLink{{Number: 1, Path: "index.html"}}
	}
	var links []pagerLink
	for chunk := range slices.Chunk(summaries, subjectsPerPage) {
		link := pagerLink{Number: len(links) + 1, Path: "index.html", From: chunk[0].Slug}
		if link.Number > 1 {
			// The name has two dots, so that no Markdown page can have the same one.
			link.Path = fmt.Sprintf("subjects.%d.html", link.Number)
		}
		links = append(links, link)
	}
	return links
}

// filterChoices returns the kinds and the states that occur. A service's newest change counts as
// a state too, and so does a break that came before it.
func filterChoices(summaries []summary) (kinds, states []string) {
	kindSet := map[string]bool{}
	stateSet := map[string]bool{}
	for _, s := range summaries {
		kindSet[string(s.Kind)] = true
		stateSet[s.State] = true
		stateSet[s.Change] = true
		if s.Break != "" {
			stateSet[changeWords(change.Breaking)] = true
		}
	}
	delete(stateSet, "")
	return slices.Sorted(maps.Keys(kindSet)), slices.Sorted(maps.Keys(stateSet))
}
