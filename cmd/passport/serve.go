package main

import (
	"context"
	"net"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/serve/api"
)

func (a *app) serveCommand() *cobra.Command {
	var address string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the site, its REST routes and its MCP tools",
		Long: `Serve builds the site and serves it, and builds it again once content, templates
or receipts change. It adds the routes under /api/public/, and MCP at /mcp. If it
has the signing key, agents with a token can submit outcomes there.

The site needs none of this: any static host can serve it.`,
		Example: `  passport serve
  passport serve --addr 127.0.0.1:0`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.serve(cmd.Context(), address) },
	}
	cmd.Flags().StringVar(&address, "addr", "127.0.0.1:8080", "the `address` to listen on")
	return cmd
}

func (a *app) serve(ctx context.Context, address string) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return problem.Usagef("%w", err).Hintf("choose another address with --addr")
	}
	defer listener.Close()
	server, err := api.NewServer(ctx, ".", listener, a.workspaceOptions())
	if err != nil {
		return err
	}
	defer server.Close()

	url := "http://" + listener.Addr().String() + "/"
	err = a.result(map[string]string{"url": url}, func() { sayf("Serving %s at %s", server.SiteDir, url) })
	if err != nil {
		return err
	}
	return server.Serve(ctx)
}
