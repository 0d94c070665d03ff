package mcp

import (
	"context"
	"time"

	"github.com/passport/passport/internal/model/surface"
)

// Dial begins a session in the newest revision and transport that a server has. It tries
// server/discover, then the handshake, and then the handshake over legacy SSE.
//
// The caller closes the client, even after an error.
func Dial(ctx context.Context, endpoint Endpoint) (*Client, *Hello, error) {
	client := NewClient(endpoint)
	hello, final, err := client.discover(ctx)
	if final {
		return client, hello, err
	}

	hello, err = client.handshake(ctx)
	agreed := client.Revision != ""
	if agreed || !mayBeLegacySSE(err) {
		return client, hello, err
	}

	stream, streamErr := openLegacySSE(ctx, client.conn.(*httpConn), client.timeout)
	if streamErr != nil {
		if Detail(streamErr).isFinal() {
			return client, nil, streamErr
		}
		// The server has no legacy stream either, so the handshake's failure says more.
		return client, nil, err
	}
	client.conn = stream
	client.Transport = LegacySSE
	hello, err = client.handshake(ctx)
	return client, hello, err
}

// mayBeLegacySSE reports whether a failed handshake leaves room for the older transport.
func mayBeLegacySSE(handshakeErr error) bool {
	failure := Detail(handshakeErr)
	gaveNoAnswer := failure.State == surface.Unreachable && failure.HTTPStatus == 0
	return !failure.isFinal() && !gaveNoAnswer
}

// discoverTimeout is how long a program has to answer server/discover before it is taken for an
// older one that ignores the request. If it was only slow, its late result gives that away.
const discoverTimeout = 2 * time.Second

// Launch is [Dial] for a program. It may start the program twice.
func Launch(ctx context.Context, program Program) (*Client, *Hello, error) {
	client, stream, err := startProgram(ctx, program)
	if err != nil {
		return client, nil, err
	}

	discoverCtx, cancel := context.WithTimeout(ctx, min(discoverTimeout, client.timeout))
	hello, final, err := client.discover(discoverCtx)
	cancel()
	if final {
		return client, hello, err
	}

	hello, err = client.handshake(ctx)
	wasSlow := stream.sawLateResult
	died := err != nil && stream.ended()
	if !wasSlow && !died {
		return client, hello, err
	}

	// A slow program has now seen both ways to begin a session, and one that died may have been
	// killed by server/discover. Either deserves a fresh start.
	client.Close(ctx)
	return relaunch(ctx, program, wasSlow)
}

// relaunch starts a program again. If it is to be asked for server/discover, it has the whole
// timeout to answer.
func relaunch(ctx context.Context, program Program, tryDiscover bool) (*Client, *Hello, error) {
	client, _, err := startProgram(ctx, program)
	if err != nil {
		return client, nil, err
	}
	if tryDiscover {
		hello, final, err := client.discover(ctx)
		if final {
			return client, hello, err
		}
	}
	hello, err := client.handshake(ctx)
	return client, hello, err
}
