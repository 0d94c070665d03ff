package main

import (
	"context"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/liveregistry"
	"github.com/passport/passport/internal/serve/api"
	"github.com/passport/passport/internal/serve/preview"
	"github.com/passport/passport/internal/serve/watch"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/site"
	"github.com/passport/passport/internal/site/fetch"
	"github.com/passport/passport/verify"
)

func (a *app) serveCommand() *cobra.Command {
	var addr string
	cmd := &cobra.Command{
		Use: "serve", Short: "Serve the site, its REST routes and its MCP tools",
		Long: `Serve builds the site and serves it, and builds it again once content, templates
or receipts change. It adds the routes under /api/public/, and MCP at /mcp. If it
has the signing key, agents with a token can submit outcomes there.

The site needs none of this: any static host can serve it.`,
		Example: "  passport serve\n  passport serve --addr 127.0.0.1:0", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			listener, err := net.Listen("tcp", addr)
			if err != nil {
				return problem.Usagef("%w", err).Hintf("choose another address with --addr")
			}
			defer listener.Close()
			live, err := liveregistry.Open(".", a.options())
			if err != nil {
				return err
			}
			defer live.Close()
			if live.Exposed = !listener.Addr().(*net.TCPAddr).IP.IsLoopback(); live.Exposed {
				warnf("other machines can reach %s, over plain HTTP; put TLS in front of it before agents send tokens", listener.Addr())
			}
			pages, dir, err := livePages(ctx, live)
			if err != nil {
				return err
			}
			desk, err := api.OverClone(ctx, live)
			if err != nil {
				return err
			}
			url := "http://" + listener.Addr().String() + "/"
			if err := a.result(map[string]string{"url": url}, func() { sayf("Serving %s at %s", dir, url) }); err != nil {
				return err
			}
			return preview.Serve(ctx, listener, desk.Handler(pages))
		},
	}
	cmd.Flags().StringVar(&addr, "addr", "127.0.0.1:8080", "the `address` to listen on")
	return cmd
}

// livePages builds the site now, and again before a request that follows a change. A
// build that fails leaves the last site to be served.
func livePages(ctx context.Context, live *liveregistry.Registry) (pages http.Handler, dir string, err error) {
	var said string
	built := &watch.Value[*site.Report]{FS: live.FS(), Edited: site.EditableInputs, Appended: []string{store.Dir}}
	built.Make = func(ctx context.Context) (*site.Report, error) {
		b, err := live.Build(ctx)
		switch {
		case pages == nil:
		case err == nil:
			said = ""
			notef("built the site again")
		case err.Error() != said:
			said = err.Error()
			warnf("serving the last site that could be built: %v", err)
		}
		return b, err
	}
	first, err := built.Get(ctx)
	if err != nil {
		return nil, "", err
	}
	files := preview.Handler(first.Dir)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = built.Get(r.Context()) // Make has reported any error
		files.ServeHTTP(w, r)
	}), first.Dir, nil
}

// tokenVariable holds the token of the agent that runs "passport mcp".
const tokenVariable = "PASSPORT_AGENT_TOKEN"

func (a *app) mcpCommand() *cobra.Command {
	var reader readerFlags
	cmd := &cobra.Command{
		Use: "mcp [DIR|URL]", Short: "Serve a registry's passports as MCP tools, over stdio",
		Long: `Mcp serves verify_trust_passport, get_reputation_proof, get_network_value,
get_passport and list_target_changes, over a clone or a published site. In a clone
with its signing key it adds submit_signed_outcome.

$PASSPORT_AGENT_TOKEN holds an agent's token, from "passport agent token". If it is
set and does not hold, every call is refused. A message has at most 128 KiB.`,
		Example: "  passport mcp\n  passport mcp https://you.github.io/registry --jwks jwks.json --issuer https://you.github.io/registry",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			a.printed = true // standard output is the protocol's
			desk, done, err := a.desk(ctx, optionalArg(args, "."), reader)
			if err != nil {
				return err
			}
			defer done()
			var token *string
			if value, set := os.LookupEnv(tokenVariable); set {
				token = new(strings.TrimSpace(value))
			}
			if err := desk.Check(ctx, token); err != nil {
				if code, _ := problem.CodeOf(err); code == api.BadCredential {
					return problem.Usagef("%s: %w", tokenVariable, err).Hintf(`make another with "passport agent token", or unset it to read anonymously`)
				}
				return err
			}
			return desk.ServeStdio(ctx, os.Stdin, os.Stdout, token)
		},
	}
	reader.register(cmd)
	return cmd
}

func (a *app) desk(ctx context.Context, target string, reader readerFlags) (desk *api.Desk, done func(), err error) {
	if _, err := os.Stat(filepath.Join(target, site.BuildFile)); err != nil && !fetch.IsURL(target) {
		if reader.jwksFile+reader.issuer+reader.rootFile != "" {
			return nil, nil, problem.Usagef("--jwks, --issuer and --trusted-root are for a site; a clone is checked by its own keys").Hintf(`"passport audit --jwks FILE" ties those to yours`)
		}
		live, err := liveregistry.Open(target, a.options())
		if err != nil {
			return nil, nil, err
		}
		desk, err = api.OverClone(ctx, live)
		return desk, live.Close, err
	}
	trust := api.Trust{Issuer: reader.issuer}
	if reader.jwksFile == "" {
		warnf("without --jwks, answers show only that the site agrees with itself")
	} else if reader.issuer == "" {
		return nil, nil, problem.Usagef("--jwks needs --issuer")
	}
	_, err = parseFlagFile("--jwks", reader.jwksFile, keyring.MaxJWKSSize, func(data []byte) (*verify.Keys, error) {
		trust.JWKS = data
		return verify.ParseKeys(data)
	})
	if err != nil {
		return nil, nil, err
	}
	if trust.Root, err = readTrustedRoot(reader.rootFile); err != nil {
		return nil, nil, err
	}
	src, err := fetch.Open(target, reader.allowPrivate)
	if err != nil {
		return nil, nil, err
	}
	return api.OverSite(src, trust, warnf), src.Close, nil
}
