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

// Download returns a file's exact bytes. The error wraps [fs.ErrNotExist] only if the host
// says that it has no such file. Any error of the exchange passes through redact.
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
