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
)

// Parallel is how many files to ask of one host at a time.
const Parallel = 8

// IsURL reports whether a command's argument is meant as a URL, not a path.
func IsURL(target string) bool { return strings.Contains(target, "://") }

// A Site is a folder or a base URL. It may be read concurrently.
type Site struct {
	root   *os.Root
	base   *url.URL
	client *http.Client
}

// Open prepares to read target. The caller closes the result.
func Open(target string, allowPrivate bool) (*Site, error) {
	if !IsURL(target) {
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
	return &Site{base: base, client: safehttp.Policy{Named: base, AllowPrivate: allowPrivate, Roam: true}.Client()}, nil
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
func (s *Site) Read(ctx context.Context, name string, limit int) (data []byte, err error) {
	if s.root != nil {
		return text.ReadRaw(s.root.FS(), name, limit)
	}
	data, err = s.get(ctx, s.base.JoinPath(name), limit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", text.Visible(name), err)
	}
	return data, nil
}

// Passport returns the file at a URL, or the passport.json beside a page.
func Passport(ctx context.Context, target string, allowPrivate bool, limit int) ([]byte, error) {
	s, err := Open(target, allowPrivate)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	u := s.base
	if path.Ext(u.Path) == "" && !strings.Contains(u.Path, "/api/public/") {
		u = u.JoinPath("passport.json")
	}
	data, err := s.get(ctx, u, limit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", text.Visible(path.Base(u.Path)), err)
	}
	return data, nil
}

func (s *Site) get(ctx context.Context, u *url.URL, limit int) ([]byte, error) {
	return safehttp.Download(ctx, s.client, u, limit, safehttp.Redact)
}
