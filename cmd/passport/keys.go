package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/keys"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/keyring"
)

func (a *app) keysCommand() *cobra.Command {
	return parent("keys", "List, rotate and revoke signing keys", "  passport keys list\n  passport keys rotate",
		a.keysListCommand(), a.keysRotateCommand(), a.keysRevokeCommand(), a.keysTrustCommand())
}

// A listedKey is a key as the keys commands report it.
type listedKey struct {
	ID string `json:"kid"`
	keyring.History
}

func (a *app) keysListCommand() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the keys, oldest first", Example: "  passport keys list", Args: cobra.NoArgs,
		RunE: a.with(workspace.Read, func(_ context.Context, r *workspace.Workspace, _ []string) error {
			var keys []listedKey
			rows := [][]string{{"KEY", "STATUS", "CREATED", "RETIRED", "REVOKED"}}
			day := func(at string) string { return fmt.Sprintf("%.10s", at) }
			for _, k := range r.Ledger.Keys.Keys {
				status := string(k.Status)
				if k.Lost {
					status += " (lost)"
				}
				keys = append(keys, listedKey{k.ID, k.History})
				rows = append(rows, []string{k.ID, status, day(k.CreatedAt), day(k.RetiredAt), day(k.RevokedAt)})
			}
			return a.result(map[string]any{"keys": keys}, func() { table(rows) })
		}),
	}
}

func (a *app) keysRotateCommand() *cobra.Command {
	var lost bool
	cmd := &cobra.Command{
		Use:   "rotate",
		Short: "Retire the signing key and make its successor",
		Long: `Rotate seals the log, has the old key sign its successor, and pushes if there is
a remote. Readers who pinned an earlier key follow by themselves. From then on
the old key verifies only what was sealed when it retired.

With --lost the old key is not needed, and every reader must pin again.`,
		Example: "  passport keys rotate\n  passport keys rotate --lost", Args: cobra.NoArgs,
		RunE: a.with(workspace.Write, func(ctx context.Context, r *workspace.Workspace, _ []string) error {
			rotated, err := keys.Rotate(ctx, r, lost)
			if err != nil {
				return err
			}
			if os.Getenv(privatekey.TextVariable) != "" {
				warnf("$%s still holds the old key; set it to the text of %s", privatekey.TextVariable, rotated.KeyFile)
			}
			return a.result(rotated, func() {
				sayf("Key %s is retired. Its successor is %s.", rotated.Retired, rotated.KeyID)
				sayf("The new key is %s. Back it up, and update any copy that CI holds.", rotated.KeyFile)
				if rotated.RetiredFile != "" {
					sayf("The file that it replaces is now %s; this registry no longer needs it.", rotated.RetiredFile)
				}
				if rotated.Lost {
					sayf("The old key did not sign this, so readers need a new pin. Tell them the new key's id by a way that they trust.")
				}
				sayf(`Next: "passport publish"`)
			})
		}),
	}
	cmd.Flags().BoolVar(&lost, "lost", false, "go on without the old key")
	return cmd
}

func (a *app) keysRevokeCommand() *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use:   "revoke KID",
		Short: "Withdraw all trust from a retired key",
		Long: `Revoke says that a key may be in other hands. Every passport under it fails
verification, old ones included, until "passport run" records its subject again.
To revoke the active key, rotate first. KID may be the first eight digits or more.`,
		Example: `  passport keys rotate
  passport keys revoke 3f2a9c1e --reason "It was printed in a build log."`,
		Args: cobra.ExactArgs(1),
		RunE: a.with(workspace.Write, func(ctx context.Context, r *workspace.Workspace, args []string) error {
			k, err := keys.Revoke(ctx, r, args[0], reason)
			if err != nil {
				return err
			}
			return a.result(listedKey{k.ID, k.History}, func() {
				sayf("Key %s is revoked. The tiers, registrations and outcomes that it signed no longer count, and readers who pinned it need a new pin.", k.ID)
				sayf(`Next: "passport run", submit again the outcomes that you still hold to be genuine, and "passport publish".`)
			})
		}),
	}
	reasonFlag(cmd, &reason)
	return cmd
}

func (a *app) keysTrustCommand() *cobra.Command {
	var flags trustFlags
	cmd := &cobra.Command{
		Use:   "trust",
		Short: "Pin a new trusted root for the transparency log",
		Long: `Trust replaces the root that this registry checks its own anchors against, as is
needed when the log or its timestamp authority gets a new key. Every anchor made
so far must verify under the new root.`,
		Example: "  passport keys trust\n  passport keys trust --trusted-root root.json", Args: cobra.NoArgs,
		RunE: a.with(workspace.Write, func(ctx context.Context, r *workspace.Workspace, _ []string) error {
			trust, err := flags.read()
			if err != nil {
				return err
			}
			if err := keys.PinTrustedRoot(ctx, r, trust); err != nil {
				return err
			}
			return a.result(map[string]string{"file": store.RootFile}, func() { sayf("Pinned %s", store.RootFile) })
		}),
	}
	flags.register(cmd)
	return cmd
}
