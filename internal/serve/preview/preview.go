// Package preview serves a built site as a static host would.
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

// maxConnections bounds a server's memory, since each may hold a request's body.
const maxConnections = 256

// Serve serves until ctx ends.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler: handler, MaxHeaderBytes: 32 << 10,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 30 * time.Second, WriteTimeout: 2 * time.Minute, IdleTimeout: 30 * time.Second,
	}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(netutil.LimitListener(listener, maxConnections)); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Handler lists no folder, and answers an unknown path with 404.html. It opens
// dir anew for each request, since a build replaces the folder.
func Handler(dir string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		root, err := os.OpenRoot(dir)
		if err != nil {
			http.Error(w, "the site is not built", http.StatusServiceUnavailable)
			return
		}
		defer root.Close()
		w.Header().Set("Cache-Control", "no-cache")
		setHeaders(w.Header(), r.URL.Path)
		name := path.Join(".", strings.TrimPrefix(path.Clean(r.URL.Path), "/"))
		info, err := root.Stat(name)
		if err == nil && info.IsDir() {
			_, err = root.Stat(path.Join(name, "index.html"))
		}
		if err == nil {
			// A file's time is to the second, and a site can be built twice in one.
			r.Header.Del("If-Modified-Since")
			http.FileServerFS(root.FS()).ServeHTTP(w, r)
			return
		}
		page, _ := fs.ReadFile(root.FS(), "404.html") // the status says enough without it
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(http.StatusNotFound)
		_, _ = w.Write(page)
	})
}

// setHeaders does what the site's _headers asks.
func setHeaders(h http.Header, name string) {
	for _, rule := range site.HeaderRules {
		prefix, suffix, wild := strings.Cut(rule.Pattern, "*")
		if name != rule.Pattern && (!wild || !strings.HasPrefix(name, prefix) || !strings.HasSuffix(name, suffix)) {
			continue
		}
		for _, header := range rule.Headers {
			// A clone's site is for its owner, and not for other origins' scripts.
			if key, value, _ := strings.Cut(header, ": "); key != "Access-Control-Allow-Origin" {
				h.Set(key, value)
			}
		}
	}
}
