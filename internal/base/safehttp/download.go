package safehttp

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

	"github.com/passport/passport/internal/base/text"
)

// DownloadTimeout bounds one file, with its retries.
const DownloadTimeout = 2 * time.Minute

// Download returns the exact bytes of one file on a static host. The error wraps [fs.ErrNotExist]
// only if the host says that it has no such file. Any error of the exchange passes through redact.
func Download(ctx context.Context, client *http.Client, u *url.URL, limit int, redact func(error) error) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, DownloadTimeout)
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
	if resp.StatusCode == http.StatusNotFound || resp.StatusCode == http.StatusGone {
		return nil, fmt.Errorf("%w (HTTP %d)", fs.ErrNotExist, resp.StatusCode)
	}
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("HTTP %d", resp.StatusCode)
	}

	// Some hosts answer every unknown path with their home page, which may be larger than the limit.
	// The media type cannot tell such a page from the file, since hosts get that wrong too.
	const maxHomePageSize = 1 << 20
	data, err := text.ReadAll(resp.Body, max(limit, maxHomePageSize))
	if errors.Is(err, text.ErrTooLarge) {
		return nil, err
	}
	if err != nil {
		return nil, redact(err)
	}
	if path.Ext(u.Path) != ".html" && isHTML(data) {
		return nil, fmt.Errorf("%w (the host sent a web page in its place)", fs.ErrNotExist)
	}

	// The reply is the file, so the file's own limit applies.
	return text.ReadAll(bytes.NewReader(data), limit)
}

func isHTML(data []byte) bool {
	start := bytes.ToLower(bytes.TrimSpace(data[:min(len(data), 256)]))
	return bytes.HasPrefix(start, []byte("<!doctype html")) || bytes.HasPrefix(start, []byte("<html"))
}
