// Package download gets one file from a static host.
package download

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"time"

	"github.com/passport/passport/internal/text"
)

// Timeout bounds one file, with its retries.
const Timeout = 2 * time.Minute

// Get returns a file's exact bytes. The error wraps [fs.ErrNotExist] only if the host
// says that it has no such file. Any error of the exchange passes through redact.
func Get(ctx context.Context, client *http.Client, u *url.URL, limit int, redact func(error) error) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, redact(err)
	}
	resp, err := client.Do(req)
	if err != nil {
		return nil, redact(err)
	}
	defer resp.Body.Close()
	switch resp.StatusCode {
	case http.StatusOK:
	case http.StatusNotFound, http.StatusGone:
		return nil, fmt.Errorf("%w (HTTP %d)", fs.ErrNotExist, resp.StatusCode)
	default:
		return nil, fmt.Errorf("HTTP %d", resp.StatusCode)
	}

	// Some hosts answer every unknown path with their home page. The media type
	// cannot tell, since hosts get that wrong too.
	const room = 1 << 20
	data, err := text.ReadAll(resp.Body, max(limit, room))
	switch {
	case err != nil && !errors.Is(err, text.ErrTooLarge):
		return nil, redact(err)
	case err != nil:
		return nil, err
	case path.Ext(u.Path) != ".html" && isHTML(data):
		return nil, fmt.Errorf("%w (the host sent a web page in its place)", fs.ErrNotExist)
	}
	return text.ReadAll(bytes.NewReader(data), limit)
}

func isHTML(data []byte) bool {
	start := bytes.ToLower(bytes.TrimSpace(data[:min(len(data), 256)]))
	return bytes.HasPrefix(start, []byte("<!doctype html")) || bytes.HasPrefix(start, []byte("<html"))
}
