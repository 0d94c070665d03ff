// Package preview serves a built site as a static host would, and keeps it up to date
// with the files that it is built from.
package preview

import (
	"context"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path"
	"strings"
	"time"

	"golang.org/x/net/netutil"

	"github.com/passport/passport/internal/site"
)

// maxConnections bounds a server's memory, since each connection may hold a request's body.
const maxConnections = 256

// Serve answers requests on the listener until ctx ends.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler:           handler,
		MaxHeaderBytes:    32 << 10,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      2 * time.Minute,
		IdleTimeout:       30 * time.Second,
	}
	stop := context.AfterFunc(ctx, func() { server.Close() })
	defer stop()

	err := server.Serve(netutil.LimitListener(listener, maxConnections))
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// IsExposed reports whether other machines can reach a TCP listener.
func IsExposed(listener net.Listener) bool {
	return !listener.Addr().(*net.TCPAddr).IP.IsLoopback()
}

// Handler serves the files in dir. It lists no folder, and answers an unknown path with
// 404.html. It opens dir anew for each request, since a build replaces the folder.
func Handler(dir string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		root, err := os.OpenRoot(dir)
		if err != nil {
			http.Error(w, "the site is not built", http.StatusServiceUnavailable)
			return
		}
		defer root.Close()

		w.Header().Set("Cache-Control", "no-cache")
		setSiteHeaders(w.Header(), r.URL.Path)
		if !hasPage(root, r.URL.Path) {
			serveNotFound(w, root)
			return
		}
		// If-Modified-Since counts whole seconds, and a site can be built twice in one.
		r.Header.Del("If-Modified-Since")
		http.FileServerFS(root.FS()).ServeHTTP(w, r)
	})
}

// hasPage reports whether a URL's path names a file, or a folder with an index.html.
func hasPage(root *os.Root, urlPath string) bool {
	name := path.Join(".", strings.TrimPrefix(path.Clean(urlPath), "/"))
	info, err := root.Stat(name)
	if err == nil && info.IsDir() {
		_, err = root.Stat(path.Join(name, "index.html"))
	}
	return err == nil
}

func serveNotFound(w http.ResponseWriter, root *os.Root) {
	page, _ := fs.ReadFile(root.FS(), "404.html") // Without the page, the status says enough.
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(http.StatusNotFound)
	_, _ = w.Write(page)
}

// setSiteHeaders sets the headers that the site's _headers file asks of a host.
func setSiteHeaders(header http.Header, urlPath string) {
	for _, rule := range site.HeaderRules {
		if !matchesPattern(rule.Pattern, urlPath) {
			continue
		}
		for _, line := range rule.Headers {
			name, value, _ := strings.Cut(line, ": ")
			// A clone's site is for its owner, so the scripts of other origins may not read it.
			if name != "Access-Control-Allow-Origin" {
				header.Set(name, value)
			}
		}
	}
}

// matchesPattern reports whether a path matches a pattern with at most one "*".
func matchesPattern(pattern, urlPath string) bool {
	prefix, suffix, hasWildcard := strings.Cut(pattern, "*")
	if !hasWildcard {
		return urlPath == pattern
	}
	return strings.HasPrefix(urlPath, prefix) && strings.HasSuffix(urlPath, suffix)
}
