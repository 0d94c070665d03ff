package mcp

import (
	"errors"
	"io"

	"github.com/passport/passport/internal/model/surface"
)

// The limits on what a server may send, counted after decompression.
const (
	MaxReplySize   = 16 << 20
	MaxSessionSize = 64 << 20
)

// A limitedReader enforces [MaxReplySize] and [MaxSessionSize]. It also takes the server's address
// out of errors.
type limitedReader struct {
	source       io.Reader
	replyBytes   int
	sessionBytes *int // shared by all the readers of one session
}

func (r *limitedReader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	r.replyBytes += n
	*r.sessionBytes += n
	if r.replyBytes > MaxReplySize {
		return 0, failf(surface.Truncated, "the reply is larger than %d MiB", MaxReplySize>>20)
	}
	if *r.sessionBytes > MaxSessionSize {
		return 0, failf(surface.Truncated, "the replies come to more than %d MiB", MaxSessionSize>>20)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		failure := Detail(transportError(err))
		failure.broken = true
		return n, failure
	}
	return n, err
}

// startNextReply resets the count for one reply, on a stream that carries many.
func (r *limitedReader) startNextReply() {
	r.replyBytes = 0
}
