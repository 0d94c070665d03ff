package mcp

import (
	"context"
	"iter"
	"slices"
	"time"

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
	// mayOweError is set while the server may yet refuse a message for which nobody waits. That is
	// a notification, or a request that was given up on.
	mayOweError bool
	changes     announcements
}

func (c *streamConn) announced() announcements { return c.changes }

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
		c.mayOweError = true
		return nil, nil
	}
	return c.await(ctx, &pendingRequest{conn: c, revision: revision, request: m})
}

// strayErrorGrace is how long the real reply has to follow an error without an id, when nothing else
// is known that the error could be about.
const strayErrorGrace = 250 * time.Millisecond

// await reads the stream until the reply comes.
//
// An error without an id may refuse the request, or any earlier message: some servers answer a
// notification so. It is held back, and counts as the reply only if no better one follows.
func (c *streamConn) await(ctx context.Context, pending *pendingRequest) (*message, error) {
	var held *message
	var graceOver <-chan time.Time
	giveUp := func(err error) (*message, error) {
		if held != nil {
			return held, nil
		}
		c.mayOweError = true
		return nil, err
	}

	for {
		var batch []*message
		select {
		case <-ctx.Done():
			return giveUp(transportError(ctx.Err()))
		case <-c.done:
			return giveUp(c.err)
		case <-graceOver:
			return held, nil
		case batch = <-c.incoming:
		}

		if i := slices.IndexFunc(batch, (*message).isErrorWithoutID); i >= 0 {
			held = batch[i]
			batch = slices.DeleteFunc(batch, (*message).isErrorWithoutID)
			if !c.mayOweError {
				graceOver = time.After(strayErrorGrace)
			}
			c.mayOweError = false
		}
		reply, err := pending.receive(ctx, batch)
		if reply != nil || err != nil {
			c.mayOweError = false
			return reply, err
		}
		if len(batch) == 1 && batch[0].Result != nil {
			c.sawLateResult = true
		}
	}
}

func (c *streamConn) close(context.Context) {
	c.stop()
}
