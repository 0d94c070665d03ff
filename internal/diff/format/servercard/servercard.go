// Package servercard reads MCP server cards. A card lists no tools: it names
// endpoints, and what those say outranks it.
package servercard

import (
	"cmp"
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
	schemaURL  = "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json"
	maxRemotes = 100
)

// Format is the [format.Format].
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
}

// Traits implements [format.Format].
func (Format) Traits() format.Traits { return traits }

var name = regexp.MustCompile(`^[a-zA-Z0-9.-]+/[a-zA-Z0-9._-]+$`)

// Read follows the remotes of a valid card only.
func (Format) Read(doc *format.Document) (*format.Reading, error) {
	card, err := doc.Object(false)
	remotes, isList := card["remotes"].([]any)
	switch length := utf8.RuneCountInString(format.As[string](card["description"])); {
	case err != nil:
	case card["$schema"] != nil && card["$schema"] != schemaURL:
		err = errors.New(`$["$schema"]: want ` + schemaURL)
	case format.Need(card, nil, "$schema", "name", "version", "description") != nil:
		err = format.Need(card, nil, "$schema", "name", "version", "description")
	case !name.MatchString(format.As[string](card["name"])):
		err = errors.New("$.name: want a name in reverse DNS with one slash, such as com.example/weather")
	case length < 1 || length > 100:
		err = errors.New("$.description: want 1 to 100 characters")
	case card["remotes"] != nil && !isList:
		err = errors.New("$.remotes: want a list")
	}
	if err = cmp.Or(err, format.TooMany(len(remotes), maxRemotes, "remotes")); err != nil {
		return nil, err
	}
	r := new(format.Reading)
	for i, item := range remotes {
		remote := format.As[format.Object](item)
		if err := format.Need(item, []string{"remotes", strconv.Itoa(i)}, "type", "url"); err != nil {
			return nil, err
		} else if remote["type"] != "streamable-http" && remote["type"] != "sse" {
			return nil, fmt.Errorf("$.remotes[%d].type: want streamable-http or sse", i)
		}
		schematree.Sort(remote["supportedProtocolVersions"])
		schematree.Sort(remote["headers"])
		r.Links = append(r.Links, format.Link{Protocol: surface.MCP, URL: format.As[string](remote["url"])})
	}
	schematree.Sort(remotes)
	r.Keep("v1", card)
	return r, nil
}

// Compare leaves a remote that came or went to the rules for endpoints.
func (Format) Compare(d format.Diff, old, current *surface.Section) {
	before, after := format.As[format.Object](old.Document.Decoded()), format.As[format.Object](current.Document.Decoded())
	d.Members(nil, before, after, "remotes")
	a, b := byURL(before), byURL(after)
	for _, url := range change.Names(a, b) {
		x, y := change.Member(a, url), change.Member(b, url)
		if class := change.Informational; !x.Equal(y) {
			if x.Present && y.Present {
				class = change.Indeterminate
			}
			d.Add(change.CodeMCPServerCardRemoteChanged, class, change.ReasonDeclarationChanged, "what it says of a remote changed").At("remotes").Show(x, y)
		}
	}
}

func byURL(card format.Object) format.Object {
	all := format.Object{}
	for _, remote := range format.As[[]any](card["remotes"]) {
		url := format.As[string](format.As[format.Object](remote)["url"])
		all[url] = append(format.As[[]any](all[url]), remote)
	}
	return all
}
