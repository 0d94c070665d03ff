package known_test

import (
	"regexp"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/surface"
)

// This file is the whole package of a toy protocol. A menu has dishes, and may name a kitchen, which
// is an MCP endpoint:
//
//	{"dishes": [{"name": "soup", "description": "Hot."}], "kitchen": "/mcp"}

const (
	menuProtocol surface.ProtocolName   = "menu"
	dish         surface.CapabilityKind = "menu.dish"
)

type menuFormat struct{}

var menuTraits = format.Traits{
	Term: surface.Term{
		Protocol:     menuProtocol,
		Noun:         "lunch menu",
		Capabilities: map[surface.CapabilityKind]string{dish: "dish"},
	},
	Type:       "menu",
	WellKnown:  []string{"/.well-known/menu.json"},
	Paths:      regexp.MustCompile(`\.menu$`),
	MediaTypes: []string{"application/menu+json"},
	Marks:      []string{"dishes"},
	MaxSize:    1 << 20,
	Declares:   []surface.ProtocolName{surface.MCP},
}

func (menuFormat) Traits() format.Traits { return menuTraits }

func (menuFormat) Read(document *format.Document) (*format.Reading, error) {
	menu, err := document.JSON()
	if err != nil {
		return nil, err
	}
	if err := format.Require(menu, nil, format.ListMember("dishes")); err != nil {
		return nil, err
	}

	var dishes []surface.Capability
	for _, item := range format.As[[]any](menu["dishes"]) {
		dishes = append(dishes, surface.Define(schematree.Text(item, "name"), item))
	}
	reading := new(format.Reading)
	reading.Add(surface.List{Kind: dish, Status: surface.Complete}, dishes)

	if kitchen, ok := menu["kitchen"].(string); ok {
		reading.Links = []format.Link{{Protocol: surface.MCP, URL: kitchen}}
	}
	delete(menu, "dishes")
	reading.Keep("1", menu)
	return reading, nil
}

func (menuFormat) Compare(d format.Diff, old, current *surface.Section) {
	d.Members(nil, old.Document.Decoded(), current.Document.Decoded(), "kitchen")
	compareDish := func(d format.Diff, old, current surface.Capability) {
		d.Members(nil, old.Normal(), current.Normal())
	}
	d.List(format.List{Kind: dish, Both: compareDish}, old, current)
}
