package discover

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
)

// maxKeySetSize bounds a JSON Web Key Set, in bytes.
const maxKeySetSize = 256 << 10

// A reply is the body of a document, or the reason why there is none.
type reply struct {
	body        []byte
	status      int // 0 if no server answered
	contentType string
	finalURL    *url.URL // after redirects; nil if no server answered
	failure     *surface.Protocol
}

func (r reply) isHTML() bool {
	return strings.Contains(strings.ToLower(r.contentType), "html")
}

// fetchAll fetches a batch concurrently. If several fail, it returns the error of the earliest.
func (c *crawler) fetchAll(ctx context.Context, batch []*node) error {
	errs := make([]error, len(batch))
	var fetches sync.WaitGroup
	for i, n := range batch {
		fetches.Go(func() { errs[i] = c.fetch(ctx, n) })
	}
	fetches.Wait()

	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// fetch probes an MCP endpoint, or gets a document for reading later.
func (c *crawler) fetch(ctx context.Context, n *node) error {
	if n.Name == surface.MCP {
		section, err := c.opts.Probe(ctx, n.url)
		if err != nil {
			return err
		}
		n.setResult(*section)
		return nil
	}
	if n.hasContent() {
		return nil
	}

	traits := known.Named(n.Name).Traits()
	accept := acceptJSON(traits.MediaTypes...)
	if n.Name == surface.WebMCP {
		accept = "text/html, */*;q=0.1"
	}
	header := accepting(accept)
	maps.Copy(header, traits.VersionHeader)
	fetched, err := c.get(ctx, n.url, header, traits.MaxSize)
	if err == nil && traits.VersionHeader != nil && fetched.status == http.StatusBadRequest {
		// A server that has only an older version refuses ours, and serves its own if none is named.
		fetched, err = c.get(ctx, n.url, accepting(accept), traits.MaxSize)
	}
	if err != nil {
		return err
	}
	n.reply = fetched
	return nil
}

func accepting(accept string) http.Header {
	return http.Header{"Accept": {accept}}
}

// acceptJSON returns an Accept header that asks for some media types, or for plain JSON.
func acceptJSON(mediaTypes ...string) string {
	fallbacks := []string{"application/json", "*/*;q=0.1"}
	return strings.Join(slices.Concat(mediaTypes, fallbacks), ", ")
}

// get makes one request. It returns an error only if our guard refuses the address; any other
// failure is in the reply. The limit on size applies after decompression.
func (c *crawler) get(ctx context.Context, u *url.URL, header http.Header, maxSize int) (reply, error) {
	ctx, cancel := context.WithTimeout(ctx, c.opts.Timeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return reply{failure: &surface.Protocol{Status: surface.NotFetched, Reason: errNotHTTP.Error()}}, nil
	}
	maps.Copy(req.Header, header)
	maps.Copy(req.Header, c.opts.Header)

	resp, err := c.client.Do(req)
	if errors.Is(err, safehttp.ErrBlocked) {
		return reply{}, safehttp.Redact(err)
	}
	if err != nil {
		return reply{failure: transferFailure(err)}, nil
	}
	defer resp.Body.Close()

	fetched := reply{status: resp.StatusCode, contentType: resp.Header.Get("Content-Type"), finalURL: resp.Request.URL}
	if resp.StatusCode/100 != 2 {
		fetched.failure = statusFailure(resp.StatusCode)
		if resp.StatusCode == http.StatusPaymentRequired && c.opts.Publishable != nil {
			fetched.failure.Challenges = c.opts.Publishable(safehttp.Challenges(resp))
		}
		return fetched, nil
	}
	fetched.body, err = text.ReadAll(resp.Body, maxSize)
	if err != nil {
		fetched.failure = transferFailure(err)
	}
	return fetched, nil
}

// transferFailure gives a status to the error of a request that brought no whole body.
func transferFailure(err error) *surface.Protocol {
	if errors.Is(err, text.ErrTooLarge) {
		return readFailure(err)
	}
	return &surface.Protocol{Status: surface.Unreachable, Reason: safehttp.Redact(err).Error()}
}

// statusFailure says what an HTTP status other than success means.
func statusFailure(code int) *surface.Protocol {
	failure := &surface.Protocol{Reason: fmt.Sprint("HTTP ", code)}
	switch {
	case code/100 == 3:
		failure.Status = surface.NotFetched
		failure.Reason = "it redirects to another origin, or to none"
	case code == http.StatusNotFound, code == http.StatusGone:
		// Only these two are the server's own word that nothing is there.
		failure.Status = surface.NotFound
		failure.Evidence = surface.Observed
	case code == http.StatusUnauthorized:
		failure.Status = surface.AuthRequired
	case code == http.StatusPaymentRequired:
		failure.Status = surface.PaymentRequired
	case code == http.StatusForbidden:
		failure.Status = surface.Forbidden
	case code == http.StatusRequestTimeout, code == http.StatusTooManyRequests, code/100 != 4:
		failure.Status = surface.Unreachable
	default:
		failure.Status = surface.NotFound
	}
	return failure
}

// fetchKeySet fetches the keys that the signature of a card names.
func (c *crawler) fetchKeySet(ctx context.Context, base *url.URL, link string) ([]byte, error) {
	u, err := c.resolve(base, link)
	if err != nil {
		return nil, err
	}
	if c.used.keySets == maxKeySets {
		return nil, fmt.Errorf("only %d key sets are fetched", maxKeySets)
	}
	c.used.keySets++

	fetched, err := c.get(ctx, u, accepting(acceptJSON("application/jwk-set+json")), maxKeySetSize)
	if err != nil {
		return nil, err
	}
	if fetched.failure != nil {
		return nil, errors.New(fetched.failure.Reason)
	}
	return fetched.body, nil
}
