package discover

import (
	"context"
	"errors"
	"fmt"
	"path"

	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
)

// An inclusion reads the files that one document refers to.
type inclusion struct {
	*crawler
	document *node
	// outage is set once the server has failed to answer for a file. What was read of the document
	// then says nothing of the service, and must not be recorded as a change.
	outage *surface.Protocol
}

// name returns what the files beside the document call it.
func (in *inclusion) name() string {
	if in.file != nil {
		return in.file.Name
	}
	return path.Base(in.document.url.EscapedPath())
}

func (in *inclusion) read(ctx context.Context, address string) ([]byte, error) {
	limit := maxIncludedURLs
	if in.file != nil {
		limit = maxIncludedFiles
	}
	switch {
	case in.outage != nil:
		return nil, errors.New(in.outage.Reason)
	case in.used.included == limit:
		return nil, fmt.Errorf("only %d files are read", limit)
	case in.used.bytes > maxBytes:
		return nil, fmt.Errorf("only %d MiB are read", maxBytes>>20)
	}
	in.used.included++

	maxSize := known.Named(in.document.Name).Traits().MaxSize
	var data []byte
	var err error
	if in.file != nil {
		data, err = in.file.Beside(address, maxSize)
	} else {
		data, err = in.fetchBeside(ctx, address, maxSize)
	}
	in.used.bytes += len(data)
	return data, err
}

func (in *inclusion) fetchBeside(ctx context.Context, address string, maxSize int) ([]byte, error) {
	u, err := in.resolve(in.document.url, address)
	if err != nil {
		return nil, err
	}
	fetched, err := in.get(ctx, u, accepting(acceptJSON("application/yaml")), maxSize)
	switch {
	case err != nil:
		return nil, err
	case fetched.failure == nil:
		return fetched.body, nil
	case fetched.failure.Status == surface.Unreachable:
		in.outage = &surface.Protocol{Status: surface.Unreachable, Reason: "a file that it refers to: " + fetched.failure.Reason}
	}
	return nil, errors.New(fetched.failure.Reason)
}
