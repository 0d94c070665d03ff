// Package servercard reads MCP server cards.
//
// A card gives a server's name, version and description, and its "remotes": the URLs of its
// endpoints. It lists no tools, and what the endpoints themselves say outranks it.
package servercard

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"unicode/utf8"

	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

const (
	revision  = "v1"
	schemaURL = "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json"

	maxDescription = 100 // characters
	maxRemotes     = 100
)

var validName = regexp.MustCompile(`^[a-zA-Z0-9.-]+/[a-zA-Z0-9._-]+$`)

// Format is the [format.Format] of server cards.
type Format struct{}

var traits = format.Traits{
	Term: surface.Term{
		Protocol: surface.ServerCard,
		Noun:     "MCP server card",
	},
	Type:       "mcp-server-card",
	Paths:      regexp.MustCompile(`/server-card(\.json)?$`),
	MediaTypes: []string{"application/mcp-server-card+json", "application/mcp-server+json"},
	Marks:      []string{"remotes", "version"},
	MaxSize:    1 << 20,
	Declares:   []surface.ProtocolName{surface.MCP},
	IsIndex:    true,
}

// Traits implements [format.Format].
func (Format) Traits() format.Traits { return traits }

// Read implements [format.Format]. No remote is followed unless the whole card is valid.
func (Format) Read(document *format.Document) (*format.Reading, error) {
	card, err := document.JSON()
	if err != nil {
		return nil, err
	}
	if err := checkCard(card); err != nil {
		return nil, err
	}

	reading := new(format.Reading)
	remotes := format.As[[]any](card["remotes"])
	for i, item := range remotes {
		if err := checkRemote(item, i); err != nil {
			return nil, err
		}
		remote := format.As[format.Object](item)
		schematree.Sort(remote["supportedProtocolVersions"])
		schematree.Sort(remote["headers"])
		reading.Links = append(reading.Links, format.Link{Protocol: surface.MCP, URL: format.As[string](remote["url"])})
	}
	schematree.Sort(remotes)
	reading.Keep(revision, card)
	return reading, nil
}

func checkCard(card format.Object) error {
	if card["$schema"] != nil && card["$schema"] != schemaURL {
		return errors.New(`$["$schema"]: want ` + schemaURL)
	}
	err := format.Require(card, nil,
		format.StringMember("$schema"),
		format.StringMember("name"),
		format.StringMember("version"),
		format.StringMember("description"))
	if err != nil {
		return err
	}

	if !validName.MatchString(format.As[string](card["name"])) {
		return errors.New("$.name: want a name in reverse DNS with one slash, such as com.example/weather")
	}
	length := utf8.RuneCountInString(format.As[string](card["description"]))
	if length < 1 || length > maxDescription {
		return fmt.Errorf("$.description: want 1 to %d characters", maxDescription)
	}
	remotes, isList := card["remotes"].([]any)
	if card["remotes"] != nil && !isList {
		return errors.New("$.remotes: want a list")
	}
	return format.CheckCount(len(remotes), maxRemotes, "remotes")
}

func checkRemote(remote any, index int) error {
	path := []string{"remotes", strconv.Itoa(index)}
	if err := format.Require(remote, path, format.StringMember("type"), format.StringMember("url")); err != nil {
		return err
	}
	transport := format.As[format.Object](remote)["type"]
	if transport != "streamable-http" && transport != "sse" {
		return fmt.Errorf("$.remotes[%d].type: want streamable-http or sse", index)
	}
	return nil
}

// Compare implements [format.Format]. A remote that came or went is only informational here,
// because the endpoint that it names is a part with rules of its own.
func (Format) Compare(d format.Diff, old, current *surface.Section) {
	oldCard := format.As[format.Object](old.Document.Decoded())
	currentCard := format.As[format.Object](current.Document.Decoded())
	d.Members(nil, oldCard, currentCard, "remotes")

	change.EachMember(remotesByURL(oldCard), remotesByURL(currentCard), nil, 1, func(_ []string, before, after change.Value) {
		class := change.Informational
		if before.Present && after.Present {
			class = change.Indeterminate
		}
		d.Add(change.CodeMCPServerCardRemoteChanged, class, change.ReasonDeclarationChanged, "what it says of a remote changed").
			At("remotes").Show(before, after)
	})
}

// remotesByURL returns a list of remotes for each URL, since a card may name one URL twice.
func remotesByURL(card format.Object) format.Object {
	byURL := format.Object{}
	for _, remote := range format.As[[]any](card["remotes"]) {
		address := format.As[string](format.As[format.Object](remote)["url"])
		byURL[address] = append(format.As[[]any](byURL[address]), remote)
	}
	return byURL
}
