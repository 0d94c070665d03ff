package discover

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
)

// errUnrecognized marks a local file that is of no known format.
var errUnrecognized = errors.New(`want an observation that "passport inspect -o" saved, an object with a "tools" list, an OpenAPI document, a catalog, a card or a web page`)

// File returns the parts of a local document: itself, what it holds inline, and what
// it declares, none of which is fetched. The protocol may be "" to tell it by content.
// There is an error only if that fails; a document that is invalid says so itself.
func File(data []byte, protocol surface.ProtocolName) ([]*surface.Section, error) {
	var value format.Object
	switch {
	case protocol != "":
	case bytes.HasPrefix(bytes.TrimSpace(data), []byte("<")):
		protocol = surface.WebMCP
	default:
		var err error
		if value, err = (&format.Document{Data: data}).Object(true); err != nil {
			return nil, err
		}
		f := known.Find(func(t format.Traits) bool {
			return slices.ContainsFunc(t.Marks, func(mark string) bool { return value[mark] != nil })
		})
		if f == nil {
			return nil, errUnrecognized
		}
		protocol = f.Traits().Protocol
	}
	c := &crawler{byID: map[string]*node{}}
	n := c.add(protocol, "")
	n.inline, n.reply = value, reply{body: append([]byte{}, data...), contentType: "text/html; charset=utf-8"}
	if len(data) > known.Named(protocol).Traits().MaxSize {
		n.fail(surface.Protocol{Status: surface.TooLarge, Reason: fmt.Sprintf("too large: the limit is %d MiB", known.Named(protocol).Traits().MaxSize>>20)})
	}
	return c.run(context.Background())
}
