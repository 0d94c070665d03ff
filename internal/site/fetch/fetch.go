// Package fetch reads the files of a published site, from a folder or over HTTP.
// Nothing that it returns is trusted.
package fetch

import (
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"

	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/base/userfile"
)

// Parallel is how many files to ask of one host at a time.
const Parallel = 8

// A Site is a folder or a base URL. It may be read concurrently.
type Site struct {
	// Either root is set, or base and client are.
	root   *os.Root
	base   *url.URL
	client *http.Client
}

// Open prepares to read the folder or URL target. A URL may be on a private network only if
// allowPrivate is set. The caller must close the result.
func Open(target string, allowPrivate bool) (*Site, error) {
	if !userfile.IsURL(target) {
		root, err := os.OpenRoot(target)
		if err != nil {
			return nil, problem.Usagef("%w", err).Hintf("give a folder, or a URL that begins with https://")
		}
		return &Site{root: root}, nil
	}
	base, err := safehttp.ParseURL(strings.TrimSuffix(target, "index.html"))
	if err != nil {
		return nil, problem.Usagef("%w", err)
	}
	policy := safehttp.Policy{Named: base, AllowPrivate: allowPrivate, Roam: true}
	return &Site{base: base, client: policy.Client()}, nil
}

// Close releases the folder.
func (s *Site) Close() {
	if s.root != nil {
		s.root.Close()
	}
}

// FS returns the folder, or nil if the site is read over HTTP.
func (s *Site) FS() fs.FS {
	if s.root == nil {
		return nil
	}
	return disk.FS(s.root)
}

// Read returns a file's exact bytes. Its errors begin with the file's name, and
// wrap [fs.ErrNotExist] only if the site says that it has no such file.
func (s *Site) Read(ctx context.Context, name string, limit int) ([]byte, error) {
	if s.root != nil {
		return text.ReadRaw(s.root.FS(), name, limit)
	}
	return s.download(ctx, s.base.JoinPath(name), name, limit)
}

// Passport returns the file at the URL target. If that is the URL of a passport's page, it returns
// the passport.json beside the page.
func Passport(ctx context.Context, target string, allowPrivate bool, limit int) ([]byte, error) {
	s, err := Open(target, allowPrivate)
	if err != nil {
		return nil, err
	}
	defer s.Close()

	// The routes of the REST API have no extension either, but they return the file itself.
	u := s.base
	isPage := path.Ext(u.Path) == "" && !strings.Contains(u.Path, "/api/public/")
	if isPage {
		u = u.JoinPath("passport.json")
	}
	return s.download(ctx, u, path.Base(u.Path), limit)
}

// download fetches a URL. Its errors begin with name.
func (s *Site) download(ctx context.Context, u *url.URL, name string, limit int) ([]byte, error) {
	data, err := safehttp.Download(ctx, s.client, u, limit, safehttp.Redact)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", text.Visible(name), err)
	}
	return data, nil
}
