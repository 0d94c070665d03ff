package observe

import (
	"bytes"
	"errors"

	"github.com/passport/passport/internal/diff/consistency"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe/discover"
)

// File reads a saved observation, a dump of an MCP server's replies, or a document
// of any format. The type is that of a [target.Source], and may be "".
func File(data []byte, sourceType string) (*surface.Observation, error) {
	protocol, err := known.OfType(sourceType)
	if err != nil {
		return nil, err
	}
	if protocol == surface.MCP || protocol == "" && bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		o, err := known.Protocols.Parse(data)
		if err == nil {
			o.Consistency = consistency.Of(o)
		}
		if protocol == surface.MCP || !errors.Is(err, surface.ErrUnrecognized) {
			return o, err
		}
	}
	sections, err := discover.File(data, protocol)
	if err != nil {
		return nil, err
	}
	o := known.Protocols.New(surface.Target{}, surface.Observer{}, sections...)
	o.Consistency = consistency.Of(o)
	return o, nil
}
