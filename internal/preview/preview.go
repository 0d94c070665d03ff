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
)

// Serve serves the site in dir until ctx ends.
func Serve(ctx context.Context, listener net.Listener, dir string) error {
	server := &http.Server{Handler: Handler(dir), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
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
		name := path.Join(".", strings.TrimPrefix(path.Clean(r.URL.Path), "/"))
		info, err := root.Stat(name)
		if err == nil && info.IsDir() {
			_, err = root.Stat(path.Join(name, "index.html"))
		}
		if err == nil {
			http.FileServerFS(root.FS()).ServeHTTP(w, r)
			return
		}
		page, _ := fs.ReadFile(root.FS(), "404.html") // the status says enough without it
		w.WriteHeader(http.StatusNotFound)
		_, _ = w.Write(page)
	})
}
