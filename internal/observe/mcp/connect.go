package mcp

import (
	"context"
	"net/http"
	"time"
)

// Dial begins a session in the newest revision and transport that a server has.
//
// The handshake comes first. Stateless servers on Python's mcp 1.9.3 and older stop serving all
// their clients once they are sent server/discover, and they answer the handshake with 2025-03-26.
// So server/discover goes only to a server that refuses the handshake, or agrees on a later revision.
//
// The caller closes the client, even after an error.
func Dial(ctx context.Context, endpoint Endpoint) (*Client, *Hello, error) {
	client := NewClient(endpoint)
	hello, err := client.handshake(ctx)
	agreed := client.Revision != ""
	switch {
	case err == nil && client.Revision >= firstRevisionSafeToDiscover:
		return preferStateless(ctx, endpoint, client, hello)
	case agreed || !allowsAnotherGreeting(err):
		return client, hello, err
	}
	client.Close(ctx)
	return dialAfterRefusal(ctx, endpoint, err)
}

// firstRevisionSafeToDiscover is the earliest whose servers survive a method that they do not know.
const firstRevisionSafeToDiscover = "2025-06-18"

// preferStateless gives up a session that has begun, if the server also speaks the stateless revision.
func preferStateless(ctx context.Context, endpoint Endpoint, session *Client, hello *Hello) (*Client, *Hello, error) {
	stateless := NewClient(endpoint)
	statelessHello, _, err := stateless.discover(ctx)

	// A server that asks us to slow down has not said which revisions it has. To go on with the
	// older one would record a change that never happened.
	if err == nil || Detail(err).HTTPStatus == http.StatusTooManyRequests {
		session.Close(ctx)
		return stateless, statelessHello, err
	}
	stateless.Close(ctx)
	return session, hello, nil
}

// dialAfterRefusal tries server/discover, and then the handshake over legacy SSE.
func dialAfterRefusal(ctx context.Context, endpoint Endpoint, refusal error) (*Client, *Hello, error) {
	client := NewClient(endpoint)
	hello, final, err := client.discover(ctx)
	if err == nil {
		return client, hello, nil
	}
	// A demand for credentials says more than any other failure, and the first says most.
	if !Detail(refusal).refusesCredentials() && (final || Detail(err).refusesCredentials()) {
		refusal = err
	}
	if final {
		return client, nil, refusal
	}

	stream, err := openLegacySSE(ctx, client.conn.(*httpConn), client.timeout)
	if err != nil {
		saysMore := Detail(err).isFinal() || Detail(err).refusesCredentials()
		if saysMore && !Detail(refusal).refusesCredentials() {
			return client, nil, err
		}
		return client, nil, refusal
	}
	client.conn = stream
	client.Transport = LegacySSE
	hello, err = client.handshake(ctx)
	return client, hello, err
}

// allowsAnotherGreeting reports whether the server itself turned the handshake down. After an
// outage it may be one that server/discover would crash.
func allowsAnotherGreeting(handshakeErr error) bool {
	failure := Detail(handshakeErr)
	return !failure.isFinal() && !failure.IsOutage()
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
