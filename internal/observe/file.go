package observe

import (
	"bytes"
	"errors"

	"github.com/passport/passport/internal/base/localfile"
	"github.com/passport/passport/internal/diff/consistency"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe/discover"
)

// File reads a saved observation, a dump of an MCP server's replies, or a document of any format.
// The type is that of a [target.Source]. If it is "", the content decides.
func File(data []byte, sourceType string) (*surface.Observation, error) {
	return LocalFile(&localfile.File{Data: data}, sourceType)
}

// LocalFile is [File] for a document that may refer to files beside it.
func LocalFile(file *localfile.File, sourceType string) (*surface.Observation, error) {
	protocol, err := known.OfType(sourceType)
	if err != nil {
		return nil, err
	}
	observation, err := parseFile(file, protocol)
	if err != nil {
		return nil, err
	}
	observation.Consistency = consistency.Of(observation)
	return observation, nil
}

func parseFile(file *localfile.File, protocol surface.ProtocolName) (*surface.Observation, error) {
	data := file.Data
	if protocol == surface.MCP {
		return known.Protocols.Parse(data)
	}

	isJSONObject := bytes.HasPrefix(bytes.TrimSpace(data), []byte("{"))
	if protocol == "" && isJSONObject {
		observation, err := known.Protocols.Parse(data)
		if !errors.Is(err, surface.ErrUnrecognized) {
			return observation, err
		}
	}

	sections, err := discover.File(file, protocol)
	if err != nil {
		return nil, err
	}
	return known.Protocols.New(surface.Target{}, surface.Observer{}, sections...), nil
}
