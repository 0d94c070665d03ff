package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/check/verifyfile"
	"github.com/passport/passport/internal/serve/api"
)

func (a *app) mcpCommand() *cobra.Command {
	var reader verifyfile.Reader
	cmd := &cobra.Command{
		Use:   "mcp [DIR|URL]",
		Short: "Serve a registry's passports as MCP tools, over stdio",
		Long: `Mcp serves verify_trust_passport, get_reputation_proof, get_network_value,
get_passport, list_target_changes, get_state, compare_states and search_tools, over
a clone or a published site. In a clone with its signing key it adds
submit_signed_outcome. It never contacts a subject, or starts a package or a command.

$PASSPORT_AGENT_TOKEN holds an agent's token, from "passport agent token". If it is
set and does not hold, every call is refused. A message has at most 128 KiB.`,
		Example: `  passport mcp
  passport mcp https://you.github.io/registry --jwks jwks.json --issuer https://you.github.io/registry`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.serveMCP(cmd.Context(), optionalArg(args, "."), reader)
		},
	}
	readerFlags(cmd, &reader)
	return cmd
}

func (a *app) serveMCP(ctx context.Context, address string, reader verifyfile.Reader) error {
	// Standard output belongs to the protocol, so not even --json may print an error there.
	a.printed = true

	handler, closeHandler, err := api.Open(ctx, address, reader, a.workspaceOptions())
	if err != nil {
		return err
	}
	defer closeHandler()
	token, err := handler.TokenFromEnv(ctx, a.env)
	if err != nil {
		return err
	}
	return handler.ServeStdio(ctx, os.Stdin, os.Stdout, token)
}
