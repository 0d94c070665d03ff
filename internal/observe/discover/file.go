package discover

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/passport/passport/internal/base/localfile"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
)

// errUnrecognized is the error for a local file that is of no known format.
var errUnrecognized = errors.New(`want an observation that "passport inspect -o" saved, ` +
	`an object with a "tools" list, an OpenAPI document, a catalog, a card or a web page`)

// File returns the parts of a local document: the document itself, what it holds inline, and what
// it declares. Nothing is fetched. If the protocol is "", the content decides, and there is an error
// only if that fails. A document that is invalid says so in its status.
func File(file *localfile.File, protocol surface.ProtocolName) ([]*surface.Section, error) {
	data := file.Data
	var decoded format.Object
	if protocol == "" {
		var err error
		protocol, decoded, err = recognize(file)
		if err != nil {
			return nil, err
		}
	}

	c := &crawler{file: file, byID: map[string]*node{}}
	n := c.add(protocol, namedByUser, nil)
	n.inline = decoded
	// The body is never nil, so that even an empty file counts as content. The content type matters
	// only to a page, whose encoding it gives.
	n.reply = reply{body: append([]byte{}, data...), contentType: "text/html; charset=utf-8"}

	maxSize := known.Named(protocol).Traits().MaxSize
	if len(data) > maxSize {
		reason := fmt.Sprintf("too large: the limit is %d MiB", maxSize>>20)
		n.setFailure(&surface.Protocol{Status: surface.TooLarge, Reason: reason})
	}
	return c.run(context.Background())
}

// recognize tells a file's protocol by its content. If it had to decode the file, it returns the
// result too, so that the file is not decoded twice.
func recognize(file *localfile.File) (surface.ProtocolName, format.Object, error) {
	if bytes.HasPrefix(bytes.TrimSpace(file.Data), []byte("<")) {
		return surface.WebMCP, nil, nil
	}
	document := &format.Document{Data: file.Data, Name: file.Name}
	decoded, err := document.JSONOrYAML()
	if err != nil {
		return "", nil, err
	}
	f, ok := known.OfDocument(decoded)
	if !ok {
		return "", nil, errUnrecognized
	}
	return f.Traits().Protocol, decoded, nil
}
