package api

import (
	"context"
	"io"
	"net/http"

	"golang.org/x/sync/semaphore"
)

// usualSize is more than a bundle has with all its proofs.
const usualSize = 500 << 10

// large bounds how many requests hold more than that at once. One on every connection
// would take gigabytes.
var large = semaphore.NewWeighted(8)

// rationed has a request wait for its turn once more than [usualSize] of its body has come.
func rationed(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := &rationedBody{ReadCloser: r.Body, ctx: r.Context()}
		defer func() {
			if body.hasTurn {
				large.Release(1)
			}
		}()
		r = r.WithContext(r.Context())
		r.Body = body
		next.ServeHTTP(w, r)
	})
}

type rationedBody struct {
	io.ReadCloser
	ctx     context.Context
	size    int
	hasTurn bool
}

func (b *rationedBody) Read(p []byte) (int, error) {
	if b.size <= usualSize {
		p = p[:min(len(p), usualSize+1-b.size)] // or the reader's buffer would grow before its turn
	} else if !b.hasTurn {
		if err := large.Acquire(b.ctx, 1); err != nil {
			return 0, err
		}
		b.hasTurn = true
	}
	n, err := b.ReadCloser.Read(p)
	b.size += n
	return n, err
}
