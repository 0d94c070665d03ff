package api

import (
	"context"
	"io"
	"net/http"

	"golang.org/x/sync/semaphore"
)

// largeBodySize is more than a bundle has with all its proofs, so no usual request is larger.
const largeBodySize = 500 << 10

// largeBodySlots bounds how many requests hold a large body at once. A large body on
// every connection would take gigabytes.
var largeBodySlots = semaphore.NewWeighted(8)

// throttleLargeBodies makes a request wait for a slot once more than [largeBodySize] of
// its body has been read.
func throttleLargeBodies(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := &throttledBody{ReadCloser: r.Body, ctx: r.Context()}
		defer body.releaseSlot()

		// A handler may not change the request that it was given, so this changes a copy.
		throttled := r.WithContext(r.Context())
		throttled.Body = body
		next.ServeHTTP(w, throttled)
	})
}

type throttledBody struct {
	io.ReadCloser
	ctx       context.Context
	bytesRead int
	hasSlot   bool
}

func (b *throttledBody) Read(p []byte) (int, error) {
	if b.bytesRead <= largeBodySize {
		// Stop one byte past the threshold, or the reader's buffer would grow without a slot.
		p = p[:min(len(p), largeBodySize+1-b.bytesRead)]
	} else if !b.hasSlot {
		if err := largeBodySlots.Acquire(b.ctx, 1); err != nil {
			return 0, err
		}
		b.hasSlot = true
	}
	n, err := b.ReadCloser.Read(p)
	b.bytesRead += n
	return n, err
}

func (b *throttledBody) releaseSlot() {
	if b.hasSlot {
		largeBodySlots.Release(1)
	}
}
