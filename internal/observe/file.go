package observe

import (
	"bytes"
	"errors"

	"github.com/passport/passport/internal/consistency"
	"github.com/passport/passport/internal/discover"
	"github.com/passport/passport/internal/source"
	"github.com/passport/passport/internal/surface"
)

// File reads a saved observation, a dump of an MCP server's replies, or a document
// of any format. The type is that of a [source.Source], and may be "".
func File(data []byte, sourceType string) (*surface.Observation, error) {
	protocol := source.Types[sourceType]
	if protocol == surface.MCP || protocol == "" && bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		o, err := surface.Parse(data)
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
	o := surface.New(surface.Target{}, surface.Observer{}, sections...)
	o.Consistency = consistency.Of(o)
	return o, nil
}
