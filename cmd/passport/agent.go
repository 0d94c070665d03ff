package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/base/userfile"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/operator/signer"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

func (a *app) agentCommand() *cobra.Command {
	parent := &cobra.Command{
		Use:     "agent",
		Short:   "Make, add and revoke an agent's keys, and make its tokens",
		Example: "  passport agent keygen ~/reviewer.key",
	}
	return withSubcommands(parent,
		a.agentKeygenCommand(), a.agentAddKeyCommand(), a.agentRevokeKeyCommand(), a.agentTokenCommand())
}

func (a *app) agentKeygenCommand() *cobra.Command {
	var algorithm string
	cmd := &cobra.Command{
		Use:   "keygen FILE",
		Short: "Make a key for an agent",
		Long: `Keygen saves a private key as FILE, which stays with the agent, and its public key
as FILE.pub, which goes to the registry. It needs no registry, and never overwrites.`,
		Example: `  passport agent keygen ~/reviewer.key
  passport agent keygen ~/reviewer.key --alg ES256`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			file := args[0]
			key, err := signer.GenerateKey(file, algorithm)
			if err != nil {
				return err
			}
			return a.result(key, func() {
				sayf("Made the %s key %s, in %s", algorithm, key.ID, file)
				sayf(`Next: the registry runs "passport add SLUG --agent --owner ID --public-key %s.pub"`, file)
			})
		},
	}
	cmd.Flags().StringVar(&algorithm, "alg", jws.EdDSA, "the `algorithm`: EdDSA or ES256")
	return cmd
}

func (a *app) agentAddKeyCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "add-key SLUG FILE",
		Short:   "Let one more public key sign for an agent",
		Example: "  passport agent add-key reviewer ~/second.key.pub",
		Args:    cobra.ExactArgs(2),
		RunE: a.inRegistry(workspace.Write, func(ctx context.Context, w *workspace.Workspace, args []string) error {
			key, err := userfile.Parse(args[1], agent.MaxKeySize, agent.ParseKey)
			if err != nil {
				return err
			}
			registered, err := subjects.AddAgentKey(ctx, w, args[0], key)
			if err != nil {
				return err
			}
			return a.result(registered, func() { printAgent(registered) })
		}),
	}
}

func (a *app) agentRevokeKeyCommand() *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use:   "revoke-key SLUG KID",
		Short: "End one of an agent's keys for good",
		Long: `Revoke-key ends the key's tokens, and refuses every outcome of that key that is not
yet recorded. Those that are stay counted.`,
		Example: `  passport agent revoke-key reviewer 3f2a9c01 --reason "The laptop was lost."`,
		Args:    cobra.ExactArgs(2),
		RunE: a.inRegistry(workspace.Write, func(ctx context.Context, w *workspace.Workspace, args []string) error {
			registered, err := subjects.RevokeAgentKey(ctx, w, args[0], args[1], reason)
			if err != nil {
				return err
			}
			return a.result(registered, func() { printAgent(registered) })
		}),
	}
	reasonFlag(cmd, &reason)
	return cmd
}

func printAgent(registered *subjects.RegisteredAgent) {
	if registered.Recorded {
		sayf("Recorded the agent %s, by receipt %s", registered.Subject, receipt.Short(string(registered.ReceiptID)))
	} else {
		sayf("Committed the settings of %s. There is no signing key here, "+
			`so they count once the operator's "passport run" records them.`, registered.Subject)
	}

	const noOwner = "not known, so its outcomes share one cap with all such agents' and never count as independent"
	sayf("  owner: %s", cmp.Or(registered.Owner, noOwner))
	sayf("  domains: %s", cmp.Or(strings.Join(registered.Domains, ", "), "none"))
	for _, key := range registered.Keys {
		sayf("  key %s (%s)", key.ID, key.Algorithm())
	}
	for _, id := range registered.RevokedKeys {
		sayf("  key %s is revoked for good; the outcomes that it has signed stay counted", id)
	}
	if len(registered.Keys) == 0 {
		sayf(`  It has no key, so it signs nothing until "passport agent add-key" gives it one.`)
	}
}

func signerFlags(cmd *cobra.Command, opts *signer.Options) {
	flags := cmd.Flags()
	flags.StringVar(&opts.KeyFile, "key", "", "the agent's private key `file`")
	flags.StringVar(&opts.Slug, "signer", "", "the agent's own `slug`")
	flags.StringVar(&opts.Issuer, "issuer", "", "the registry's issuer `URL` (default: that of the registry that you are in)")
	markRequired(cmd, "key", "signer")
}

func (a *app) agentTokenCommand() *cobra.Command {
	var opts signer.Options
	var life time.Duration
	cmd := &cobra.Command{
		Use:   "token --key FILE --signer SLUG",
		Short: "Make the bearer token with which an agent submits outcomes over MCP",
		Long: `Token prints a secret that proves to one registry's MCP server which agent is
calling. It ends when it expires, or when its key is revoked.`,
		Example: "  export PASSPORT_AGENT_TOKEN=$(passport agent token --key ~/reviewer.key --signer reviewer --issuer https://you.github.io/registry)",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			agentSigner, err := signer.Load(opts)
			if err != nil {
				return err
			}
			token, expiresAt, err := agentSigner.Token(time.Now(), life)
			if err != nil {
				return err
			}
			return a.result(map[string]any{"token": token, "expires_at": expiresAt}, func() { fmt.Println(token) })
		},
	}
	signerFlags(cmd, &opts)
	cmd.Flags().DurationVar(&life, "ttl", 24*time.Hour, "how long it lasts, up to 2160h")
	return cmd
}
