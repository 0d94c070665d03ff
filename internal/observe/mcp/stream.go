package mcp

import (
	"context"
	"iter"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/surface"
)

// A streamConn is a transport on which all replies arrive in one stream. That is legacy SSE, or a
// program's standard output.
type streamConn struct {
	write func(ctx context.Context, data []byte) error
	stop  func()

	incoming chan []*message
	done     chan struct{} // closed when the stream has ended
	err      error         // why it ended; read it only after done is closed

	// sawLateResult is set once a result has come for a request that had been given up on.
	sawLateResult bool
}

// listen passes batches to whoever waits in exchange, until they end or ctx does.
func (c *streamConn) listen(ctx context.Context, batches iter.Seq2[[]*message, error]) {
	c.incoming = make(chan []*message)
	c.done = make(chan struct{})
	go func() {
		defer close(c.done)
		c.err = failf(surface.Unreachable, "the server closed its stream")
		for batch, err := range batches {
			if err != nil {
				c.err = err
				return
			}
			select {
			case c.incoming <- batch:
			case <-ctx.Done():
				return
			}
		}
	}()
}

func (c *streamConn) ended() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

func (c *streamConn) exchange(ctx context.Context, revision string, m *message) (*message, error) {
	data, err := canon.MarshalExact(m)
	if err != nil {
		return nil, err
	}
	if err := c.write(ctx, data); err != nil {
		return nil, err
	}
	if !m.isRequest() {
		return nil, nil
	}

	pending := &pendingRequest{conn: c, revision: revision, request: m}
	for {
		select {
		case <-ctx.Done():
			return nil, transportError(ctx.Err())
		case <-c.done:
			return nil, c.err
		case batch := <-c.incoming:
			reply, err := pending.receive(ctx, batch)
			if reply != nil || err != nil {
				return reply, err
			}
			if len(batch) == 1 && batch[0].Result != nil {
				c.sawLateResult = true
			}
		}
	}
}

func (c *streamConn) close(context.Context) {
	c.stop()
}
