package pages

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/site/output"
)

const (
	feedFile    = "feed.xml"
	feedEntries = 50
	// feedShare is how many of one subject's newest entries the registry's feed has.
	feedShare = 3
)

// An atomFeed follows RFC 4287, in which an element without a type is plain text.
type atomFeed struct {
	XMLName xml.Name    `xml:"http://www.w3.org/2005/Atom feed"`
	ID      string      `xml:"id"`
	Title   string      `xml:"title"`
	Notice  string      `xml:"subtitle"`
	Updated string      `xml:"updated"`
	Author  string      `xml:"author>name"`
	Links   []atomLink  `xml:"link"`
	Entries []atomEntry `xml:"entry"`
}

type atomLink struct {
	Rel  string `xml:"rel,attr"`
	Href string `xml:"href,attr"`
}

type atomEntry struct {
	ID      string   `xml:"id"`
	Title   string   `xml:"title"`
	Updated string   `xml:"updated"`
	Link    atomLink `xml:"link"`
	Summary string   `xml:"summary"`
}

// isNews leaves out outcomes, and observations that saw what the last one did.
func isNews(e *ledger.Entry) bool {
	o := e.Observed()
	return e.Type != receipt.TypeOutcome && (o == nil || o.Comparison.State != change.Unchanged)
}

// isAdverse reports whether an entry is a breaking change or a rejection that counts, or
// takes something back.
func (r *Renderer) isAdverse(e *ledger.Entry) bool {
	if e.Type.TakesBack() {
		return true
	}
	if r.ledger.KeyRevoked(e.KeyID) {
		return false
	}
	switch body := e.Body.(type) {
	case *receipt.Observation:
		return body.Comparison.Highest == change.Breaking
	case *receipt.Verification:
		return body.Tier == engine.Rejected
	}
	return false
}

// news returns the entries of a feed, newest first. In a shared feed no subject can crowd
// out the others: each has its newest few, and its newest adverse entry, which its own
// later changes must not bury. Key events are the registry's own, and all are kept.
func (r *Renderer) news(entries []*ledger.Entry, shared bool) []*ledger.Entry {
	var chosen []*ledger.Entry
	taken := map[string]int{}
	hasAdverse := map[string]bool{}
	for _, e := range slices.Backward(entries) {
		if len(chosen) == feedEntries {
			break
		}
		if !isNews(e) {
			continue
		}
		newestAdverse := r.isAdverse(e) && !hasAdverse[e.Subject]
		if shared && e.Subject != "" && taken[e.Subject] >= feedShare && !newestAdverse {
			continue
		}
		chosen = append(chosen, e)
		taken[e.Subject]++
		if newestAdverse {
			hasAdverse[e.Subject] = true
		}
	}
	return chosen
}

// feed has the newest of some entries, as the feed of the folder dir. Ids are made from
// the issuer, so that moving the site repeats nothing.
func (r *Renderer) feed(dir, title string, entries []*ledger.Entry, from output.Basis) output.File {
	return output.File{Name: dir + feedFile, Make: func() ([]byte, error) { return formatXML(r.atom(dir, title, entries)) }, Basis: from}
}

func (r *Renderer) atom(dir, title string, entries []*ledger.Entry) atomFeed {
	base := r.config.BaseURL + "/"
	f := atomFeed{
		ID: r.ledger.Issuer + "/" + dir + feedFile, Title: text.Visible(title), Notice: passport.Notice, Author: text.Visible(r.config.Name),
		Updated: entries[0].ObservedAt, Links: []atomLink{{"self", base + dir + feedFile}, {"alternate", base + dir}},
	}
	for _, e := range r.news(entries, dir == "") {
		page, what := passport.Dir(e.Subject), describe(e.Receipt)
		if o := e.Observed(); e.Subject == "" {
			page = keysPage
		} else if o != nil && o.ChangesHash != "" {
			page += passport.ChangePath(e.Receipt) + ".html"
		}
		if e.Subject != "" && r.ledger.KeyRevoked(e.KeyID) {
			what = "signed by a revoked key"
		}
		f.Updated, f.Entries = max(f.Updated, e.ObservedAt), append(f.Entries, atomEntry{
			ID: r.ledger.Issuer + "/log/#" + e.ID, Title: cmp.Or(e.Subject, "keys") + ": " + text.Visible(fmt.Sprintf("%.200s", what)), Updated: e.ObservedAt,
			Link: atomLink{"alternate", base + page}, Summary: fmt.Sprintf("Receipt %s, dated %s by the registry's clock.", receipt.Short(e.ID), day(e.ObservedAt)),
		})
	}
	return f
}

// describe is [receipt.Receipt.Summary] in the words of the pages.
func describe(r *receipt.Receipt) string {
	switch o := r.Observed(); {
	case o == nil:
		return r.Summary()
	case !o.Conclusive:
		return observedWords(o)
	case o.Comparison.State == change.Baseline && o.Previous != "":
		return observedWords(o) + "; no earlier listing to compare with"
	case o.Comparison.State == change.Baseline:
		return observedWords(o) + "; first observation"
	default:
		return observedWords(o) + "; " + o.Comparison.String()
	}
}

func formatXML(v any) ([]byte, error) {
	data, err := xml.MarshalIndent(v, "", " ")
	return slices.Concat([]byte(xml.Header), data, []byte("\n")), err
}

func (r *Renderer) writeRegistryFeed() error {
	return r.out.Write(r.feed("", r.config.Name, r.ledger.Entries, ""))
}
