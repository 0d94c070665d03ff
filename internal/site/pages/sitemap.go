package pages

import (
	"encoding/xml"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/site/sitedata"
)

// SitemapFile is the path of the site's sitemap.
const SitemapFile = "sitemap.xml"

// These are from the protocol at sitemaps.org.
const (
	sitemapNamespace = "http://www.sitemaps.org/schemas/sitemap/0.9"
	maxSitemapURLs   = 50_000
)

// A sitemap is a list of URLs, or an index of other sitemaps.
type sitemap struct {
	XMLName  xml.Name
	URLs     []sitemapURL `xml:"url"`
	Sitemaps []sitemapURL `xml:"sitemap"`
}

type sitemapURL struct {
	Location string `xml:"loc"`
	Modified string `xml:"lastmod,omitempty"`
}

// sitemapURLs lists the passports and the pages that lead to them.
func (r *Renderer) sitemapURLs() []sitemapURL {
	urls := []sitemapURL{
		{Location: r.url("")},
		{Location: r.url(sitedata.LogDir + "/")},
		{Location: r.url(keysPagePath)},
	}
	for _, page := range r.prosePages {
		urls = append(urls, sitemapURL{Location: r.url(page.Path)})
	}
	for _, subject := range r.summaries {
		urls = append(urls, sitemapURL{Location: r.url(passport.Dir(subject.Slug)), Modified: subject.Day})
	}
	return urls
}

// writeSitemap writes one file or, if there are too many URLs for one, several and their index.
func (r *Renderer) writeSitemap() error {
	urlSet := xml.Name{Space: sitemapNamespace, Local: "urlset"}
	urls := r.sitemapURLs()
	if len(urls) <= maxSitemapURLs {
		return r.writeXML(SitemapFile, sitemap{XMLName: urlSet, URLs: urls})
	}

	index := sitemap{XMLName: xml.Name{Space: sitemapNamespace, Local: "sitemapindex"}}
	for chunk := range slices.Chunk(urls, maxSitemapURLs) {
		name := fmt.Sprintf("sitemap-%d.xml", len(index.Sitemaps)+1)
		if err := r.writeXML(name, sitemap{XMLName: urlSet, URLs: chunk}); err != nil {
			return err
		}
		index.Sitemaps = append(index.Sitemaps, sitemapURL{Location: r.url(name)})
	}
	return r.writeXML(SitemapFile, index)
}

func (r *Renderer) writeXML(name string, value any) error {
	data, err := formatXML(value)
	if err != nil {
		return err
	}
	return r.out.WriteBytes(name, data)
}

func formatXML(value any) ([]byte, error) {
	data, err := xml.MarshalIndent(value, "", " ")
	if err != nil {
		return nil, err
	}
	return slices.Concat([]byte(xml.Header), data, []byte("\n")), nil
}
