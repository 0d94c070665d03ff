package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/slug"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

func (a *app) agentCommand() *cobra.Command {
	return parent("agent", "Make, add and revoke an agent's keys, and make its tokens", "  passport agent keygen ~/reviewer.key",
		a.keygenCommand(), a.addKeyCommand(), a.revokeKeyCommand(), a.tokenCommand())
}

func (a *app) keygenCommand() *cobra.Command {
	var algorithm string
	cmd := &cobra.Command{
		Use: "keygen FILE", Short: "Make a key for an agent",
		Long: `Keygen saves a private key as FILE, which stays with the agent, and its public key
as FILE.pub, which goes to the registry. It needs no registry, and never overwrites.`,
		Example: "  passport agent keygen ~/reviewer.key\n  passport agent keygen ~/reviewer.key --alg ES256", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			key, err := privatekey.GenerateAgentKey(algorithm)
			if err != nil {
				return problem.Usagef("--alg: %w", err)
			}
			var place privatekey.Location
			if place.File, err = filepath.Abs(args[0]); err != nil {
				return err
			}
			if top, err := content.FindRoot(filepath.Dir(place.File)); err == nil {
				if err := place.CheckOutside(top); err != nil {
					return err
				}
			}
			public, err := canon.Format(key.Key)
			if err != nil {
				return err
			}
			if err := place.Save(key); err != nil {
				return err
			}
			if err := disk.WriteFile(place.File+".pub", public); err != nil {
				return err
			}
			return a.result(map[string]any{"kid": key.ID, "key_file": place.File, "public_key_file": place.File + ".pub", "public_key": key.Key}, func() {
				sayf("Made the %s key %s, in %s", algorithm, key.ID, args[0])
				sayf(`Next: the registry runs "passport add SLUG --agent --owner ID --public-key %s.pub"`, args[0])
			})
		},
	}
	cmd.Flags().StringVar(&algorithm, "alg", jws.EdDSA, "the `algorithm`: EdDSA or ES256")
	return cmd
}

// agentFlags describe an agent to add.
type agentFlags struct {
	agent.Profile
	is       bool
	keyFiles []string
}

var (
	agentOnly    = []string{"name", "owner", "domain", "public-key"}
	notForAgents = []string{"type", "token-env", "header", "env", "allow-private", "allow-literal", "allow-echo", "publish-authenticated"}
)

func (f *agentFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.is, "agent", false, "register an agent, which can sign outcomes about other subjects")
	flags.StringVar(&f.Name, "name", "", "an agent's display `name`")
	flags.StringVar(&f.Owner, "owner", "", "the `id` of whoever runs an agent; give all of one owner's agents the same (default: not known)")
	flags.StringSliceVar(&f.Domains, "domain", nil, "a `field` that an agent works in, such as code-review; may be repeated")
	flags.StringArrayVar(&f.keyFiles, "public-key", nil, "a `file` with an agent's public key, as JWK or PEM; may be repeated")
}

func (a *app) addAgent(ctx context.Context, r *workspace.Workspace, subject string, f agentFlags, replace bool) error {
	for _, file := range f.keyFiles {
		key, err := parseFile(file, agent.MaxKeySize, agent.ParseKey)
		if err != nil {
			return problem.Usagef("--public-key: %w", err)
		}
		f.Keys = append(f.Keys, key)
	}
	return a.enrolled(subjects.AddAgent(ctx, r, subject, f.Profile, replace))
}

func (a *app) enrolled(e *subjects.RegisteredAgent, err error) error {
	if err != nil {
		return err
	}
	return a.result(e, func() {
		if e.Recorded {
			sayf("Recorded the agent %s, by receipt %s", e.Subject, receipt.Short(string(e.ReceiptID)))
		} else {
			sayf(`Committed the settings of %s. There is no signing key here, so they count once the operator's "passport run" records them.`, e.Subject)
		}
		sayf("  owner: %s", cmp.Or(e.Owner, "not known, so its outcomes share one cap with all such agents' and never count as independent"))
		sayf("  domains: %s", cmp.Or(strings.Join(e.Domains, ", "), "none"))
		for _, k := range e.Keys {
			sayf("  key %s (%s)", k.ID, k.Algorithm())
		}
		for _, id := range e.RevokedKeys {
			sayf("  key %s is revoked for good; the outcomes that it has signed stay counted", id)
		}
		if len(e.Keys) == 0 {
			sayf(`  It has no key, so it signs nothing until "passport agent add-key" gives it one.`)
		}
	})
}

func (a *app) addKeyCommand() *cobra.Command {
	return &cobra.Command{
		Use: "add-key SLUG FILE", Short: "Let one more public key sign for an agent",
		Example: "  passport agent add-key reviewer ~/second.key.pub", Args: cobra.ExactArgs(2),
		RunE: a.with(workspace.Write, func(ctx context.Context, r *workspace.Workspace, args []string) error {
			key, err := parseFile(args[1], agent.MaxKeySize, agent.ParseKey)
			if err != nil {
				return err
			}
			return a.enrolled(subjects.AddAgentKey(ctx, r, args[0], key))
		}),
	}
}

func (a *app) revokeKeyCommand() *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use: "revoke-key SLUG KID", Short: "End one of an agent's keys for good",
		Long: `Revoke-key ends the key's tokens, and refuses every outcome of that key that is not
yet recorded. Those that are stay counted.`,
		Example: `  passport agent revoke-key reviewer 3f2a9c01 --reason "The laptop was lost."`, Args: cobra.ExactArgs(2),
		RunE: a.with(workspace.Write, func(ctx context.Context, r *workspace.Workspace, args []string) error {
			return a.enrolled(subjects.RevokeAgentKey(ctx, r, args[0], args[1], reason))
		}),
	}
	reasonFlag(cmd, &reason)
	return cmd
}

// signerFlags say who signs, and for which registry.
type signerFlags struct{ keyFile, signer, issuer string }

func (f *signerFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.keyFile, "key", "", "the agent's private key `file`")
	flags.StringVar(&f.signer, "signer", "", "the agent's own `slug`")
	flags.StringVar(&f.issuer, "issuer", "", "the registry's issuer `URL` (default: that of the registry that you are in)")
	required(cmd, "key", "signer")
}

func (f *signerFlags) load() (key *privatekey.AgentKey, err error) {
	if err := slug.Check(f.signer); err != nil {
		return nil, problem.Usagef("--signer: %w", err)
	}
	if f.issuer == "" {
		top, err := content.FindRoot(".")
		if err != nil {
			return nil, problem.Usagef("outside a registry, --issuer must say which one this is for")
		}
		config, err := content.ReadConfig(os.DirFS(top))
		if err != nil {
			return nil, err
		}
		f.issuer = config.Issuer
	}
	if f.issuer, err = content.CleanURL(f.issuer); err != nil {
		return nil, problem.Usagef("--issuer: %w", err)
	}
	if strings.Contains(f.keyFile, "PRIVATE KEY") {
		return nil, problem.Usagef("--key takes a path, not the key itself")
	}
	if key, err = parseFile(f.keyFile, agent.MaxKeySize, privatekey.ParseAgentKey); err != nil {
		return nil, problem.Usagef("--key: %w", err)
	}
	return key, nil
}

func (a *app) tokenCommand() *cobra.Command {
	var f signerFlags
	var life time.Duration
	cmd := &cobra.Command{
		Use: "token --key FILE --signer SLUG", Short: "Make the bearer token with which an agent submits outcomes over MCP",
		Long: `Token prints a secret that proves to one registry's MCP server which agent is
calling. It ends when it expires, or when its key is revoked.`,
		Example: "  export PASSPORT_AGENT_TOKEN=$(passport agent token --key ~/reviewer.key --signer reviewer --issuer https://you.github.io/registry)",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			key, err := f.load()
			if err != nil {
				return err
			} else if life < time.Second || life > agent.MaxTokenLife {
				return problem.Usagef("--ttl: want a time from 1s to 2160h, which is 90 days")
			}
			t := agent.Token{Registry: f.issuer, Agent: f.signer, ExpiresAt: time.Now().UTC().Add(life).Truncate(time.Second)}
			token, err := key.Sign(jws.AgentToken, t)
			if err != nil {
				return err
			}
			return a.result(map[string]any{"token": token, "expires_at": t.ExpiresAt}, func() { fmt.Println(token) })
		},
	}
	f.register(cmd)
	cmd.Flags().DurationVar(&life, "ttl", 24*time.Hour, "how long it lasts, up to 2160h")
	return cmd
}
