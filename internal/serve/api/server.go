package api

import (
	"context"
	"net"
	"net/http"

	"github.com/passport/passport/internal/operator/liveregistry"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/serve/preview"
)

// A Server serves a clone's site, its REST routes and its MCP tools on one listener.
type Server struct {
	// SiteDir is the folder that the site is built in.
	SiteDir string

	listener net.Listener
	registry *liveregistry.Registry
	routes   http.Handler
}

// NewServer builds the site of the registry that dir is in. The caller must close the server.
func NewServer(ctx context.Context, dir string, listener net.Listener, opts workspace.Options) (*Server, error) {
	registry, err := liveregistry.Open(dir, opts)
	if err != nil {
		return nil, err
	}
	registry.Exposed = preview.IsExposed(listener)
	if registry.Exposed {
		opts.Warnf("other machines can reach %s, over plain HTTP; put TLS in front of it before agents send tokens",
			listener.Addr())
	}

	source := preview.Source{FS: registry.FS(), Build: registry.Build, Now: opts.Now, Notef: opts.Notef, Warnf: opts.Warnf}
	pages, siteDir, err := preview.Live(ctx, source)
	if err != nil {
		registry.Close()
		return nil, err
	}
	handler, err := OverClone(ctx, registry)
	if err != nil {
		registry.Close()
		return nil, err
	}
	return &Server{SiteDir: siteDir, listener: listener, registry: registry, routes: handler.Routes(pages)}, nil
}

// Serve answers requests until ctx ends.
func (s *Server) Serve(ctx context.Context) error {
	return preview.Serve(ctx, s.listener, s.routes)
}

// Close releases the registry's folder.
func (s *Server) Close() {
	s.registry.Close()
}
