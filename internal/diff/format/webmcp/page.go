package webmcp

import (
	"bytes"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/format"
)

// A page is the elements of an HTML document that matter here. Elements are in document order.
type page struct {
	forms    []*html.Node // only those that declare a tool
	catalogs []string     // links as they were written, sorted and without repeats
	baseURL  string

	// A control belongs to the form that encloses it, unless its "form" attribute names one by id.
	controlsByForm   map[*html.Node][]*html.Node
	controlsByFormID map[string][]*html.Node

	// A label is for the control that its "for" attribute names by id, or else for the first control
	// within it.
	labelsByControlID map[string]*html.Node
	takenLabels       map[*html.Node]bool
}

func parsePage(document *format.Document) (*page, error) {
	encoding, _, _ := charset.DetermineEncoding(document.Data, document.ContentType)
	root, err := html.Parse(encoding.NewDecoder().Reader(bytes.NewReader(document.Data)))
	if err != nil {
		// Any bytes are HTML, so the parser fails only at its limit on depth.
		return nil, fmt.Errorf("%w: its elements nest more than 512 deep", text.ErrTooLarge)
	}

	p := &page{
		controlsByForm:    map[*html.Node][]*html.Node{},
		controlsByFormID:  map[string][]*html.Node{},
		labelsByControlID: map[string]*html.Node{},
		takenLabels:       map[*html.Node]bool{},
	}
	p.collect(root, nil)
	slices.Sort(p.catalogs)
	p.catalogs = slices.Compact(p.catalogs)
	return p, nil
}

// collect records a node and all below it. The form is the one that encloses the node, or nil.
func (p *page) collect(node, form *html.Node) {
	isHTMLElement := node.Type == html.ElementNode && node.Namespace == ""
	if isHTMLElement {
		if isInert(node) {
			return
		}
		if node.Data == "form" {
			form = node
		}
		p.addElement(node, form)
	}
	for child := range node.ChildNodes() {
		p.collect(child, form)
	}
}

// isInert reports whether nothing within an element can be used.
func isInert(element *html.Node) bool {
	isDisabledFieldset := element.Data == "fieldset" && hasAttribute(element, "disabled")
	return isDisabledFieldset || element.Data == "template"
}

func (p *page) addElement(element, form *html.Node) {
	switch element.Data {
	case "form":
		if hasAttribute(element, "toolname") {
			p.forms = append(p.forms, element)
		}
	case "input", "select", "textarea":
		if formID, ok := lookupAttribute(element, "form"); ok {
			p.controlsByFormID[formID] = append(p.controlsByFormID[formID], element)
		} else {
			p.controlsByForm[form] = append(p.controlsByForm[form], element)
		}
	case "label":
		controlID := attribute(element, "for")
		if p.labelsByControlID[controlID] == nil {
			p.labelsByControlID[controlID] = element
		}
	case "base":
		if p.baseURL == "" {
			p.baseURL = attribute(element, "href")
		}
	case "link":
		href := attribute(element, "href")
		if href != "" && linksToCatalog(element) {
			p.catalogs = append(p.catalogs, strings.TrimSpace(href))
		}
	}
}

func linksToCatalog(link *html.Node) bool {
	relations := strings.Fields(strings.ToLower(attribute(link, "rel")))
	return slices.Contains(relations, "ard") || slices.Contains(relations, "ai-catalog")
}

// resolve applies the page's <base> to a link. If either does not parse, the link stays as it is.
func (p *page) resolve(href string) string {
	if p.baseURL == "" {
		return href
	}
	base, err := url.Parse(p.baseURL)
	if err != nil {
		return href
	}
	resolved, err := base.Parse(href)
	if err != nil {
		return href
	}
	return resolved.String()
}

// takeControls returns the controls of a form. Those that name an id go to the first form that has it.
func (p *page) takeControls(form *html.Node) []*html.Node {
	id := attribute(form, "id")
	controls := slices.Concat(p.controlsByForm[form], p.controlsByFormID[id])
	delete(p.controlsByFormID, id)
	return controls
}

// takeLabel returns the text of a control's label, or "". Each label goes to the first control that
// asks for it.
func (p *page) takeLabel(control *html.Node) string {
	id := attribute(control, "id")
	if label, ok := p.labelsByControlID[id]; ok && id != "" {
		delete(p.labelsByControlID, id)
		return textOf(label)
	}
	for ancestor := range control.Ancestors() {
		isWrappingLabel := ancestor.Data == "label" && !hasAttribute(ancestor, "for")
		if isWrappingLabel && !p.takenLabels[ancestor] {
			p.takenLabels[ancestor] = true
			return textOf(ancestor)
		}
	}
	return ""
}
