package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/keys"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/keyring"
)

func (a *app) keysCommand() *cobra.Command {
	parent := &cobra.Command{
		Use:   "keys",
		Short: "List, rotate and revoke signing keys",
		Example: `  passport keys list
  passport keys rotate`,
	}
	return withSubcommands(parent, a.keysListCommand(), a.keysRotateCommand(), a.keysRevokeCommand(), a.keysTrustCommand())
}

// A listedKey is a key as the keys commands report it.
type listedKey struct {
	ID string `json:"kid"`
	keyring.History
}

func (a *app) keysListCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the keys, oldest first",
		Example: "  passport keys list",
		Args:    cobra.NoArgs,
		RunE: a.inRegistry(workspace.Read, func(_ context.Context, w *workspace.Workspace, _ []string) error {
			var listed []listedKey
			for _, key := range w.Ledger.Keys.Keys {
				listed = append(listed, listedKey{ID: key.ID, History: key.History})
			}
			return a.result(map[string]any{"keys": listed}, func() { printKeys(listed) })
		}),
	}
}

func printKeys(listed []listedKey) {
	rows := [][]string{{"KEY", "STATUS", "CREATED", "RETIRED", "REVOKED"}}
	for _, key := range listed {
		status := string(key.Status)
		if key.Lost {
			status += " (lost)"
		}
		rows = append(rows, []string{key.ID, status, dateOf(key.CreatedAt), dateOf(key.RetiredAt), dateOf(key.RevokedAt)})
	}
	printTable(rows)
}

func (a *app) keysRotateCommand() *cobra.Command {
	var opts keys.RotateOptions
	cmd := &cobra.Command{
		Use:   "rotate",
		Short: "Retire the signing key and make its successor",
		Long: `Rotate seals the log, has the old key sign its successor, and pushes if there is
a remote. Readers who pinned an earlier key follow by themselves. From then on
the old key verifies only what was sealed when it retired.

With --lost the old key is not needed, and every reader must pin again.

Witnesses know the log by a key of their own, which the new key file inherits. With
--lost it inherits that only if you give an earlier key of this registry.`,
		Example: `  passport keys rotate
  passport keys rotate --lost`,
		Args: cobra.NoArgs,
		RunE: a.inRegistry(workspace.Write, func(ctx context.Context, w *workspace.Workspace, _ []string) error {
			rotation, err := keys.Rotate(ctx, w, opts)
			if err != nil {
				return err
			}
			if a.env.Get(privatekey.TextVariable) != "" {
				warnf("$%s still holds the old key; set it to the text of %s", privatekey.TextVariable, rotation.KeyFile)
			}
			return a.result(rotation, func() { printRotation(rotation) })
		}),
	}
	cmd.Flags().BoolVar(&opts.Lost, "lost", false, "go on without the old key")
	cmd.Flags().BoolVar(&opts.NewWitnessKey, "new-witness-key", false,
		"also replace the key that witnesses know the log by, which each of them must then be told")
	return cmd
}

func printRotation(rotation *keys.Rotation) {
	sayf("Key %s is retired. Its successor is %s.", rotation.Retired, rotation.KeyID)
	sayf("The new key is %s. Back it up, and update any copy that CI holds.", rotation.KeyFile)
	if rotation.RetiredFile != "" {
		sayf("The file that it replaces is now %s; this registry no longer needs it.", rotation.RetiredFile)
	}
	if rotation.Lost {
		sayf("The old key did not sign this, so readers need a new pin. " +
			"Tell them the new key's id by a way that they trust.")
	}
	if rotation.NewWitnessKey {
		sayf(`The witness key is new too. Send each witness what "passport status" prints; until it has that, it cosigns nothing.`)
	}
	sayf(`Next: "passport publish"`)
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
		RunE: a.inRegistry(workspace.Write, func(ctx context.Context, w *workspace.Workspace, args []string) error {
			key, err := keys.Revoke(ctx, w, args[0], reason)
			if err != nil {
				return err
			}
			return a.result(listedKey{ID: key.ID, History: key.History}, func() {
				sayf("Key %s is revoked. The tiers, registrations and outcomes that it signed no longer count, "+
					"and readers who pinned it need a new pin.", key.ID)
				sayf(`Next: "passport run", submit again the outcomes that you still hold to be genuine, ` +
					`and "passport publish".`)
			})
		}),
	}
	reasonFlag(cmd, &reason)
	return cmd
}

func (a *app) keysTrustCommand() *cobra.Command {
	var f trustFlags
	cmd := &cobra.Command{
		Use:   "trust",
		Short: "Pin a new trusted root for the transparency log",
		Long: `Trust replaces the root that this registry checks its own anchors against, as is
needed when the log or its timestamp authority gets a new key. Every anchor made
so far must verify under the new root. Through TUF it also pins the signing config,
which has the addresses of a registry whose settings give no anchor.url.`,
		Example: `  passport keys trust
  passport keys trust --trusted-root root.json`,
		Args: cobra.NoArgs,
		RunE: a.inRegistry(workspace.Write, func(ctx context.Context, w *workspace.Workspace, _ []string) error {
			source, err := f.read()
			if err != nil {
				return err
			}
			files, err := keys.PinTrust(ctx, w, source)
			if err != nil {
				return err
			}
			pinned := map[string]any{"file": store.RootFile, "files": files}
			return a.result(pinned, func() { sayf("Pinned %s", strings.Join(files, " and ")) })
		}),
	}
	f.register(cmd)
	return cmd
}
