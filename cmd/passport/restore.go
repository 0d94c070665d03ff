package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/operator/publish"
	"github.com/passport/passport/internal/operator/workspace"
)

func (a *app) restoreCommand() *cobra.Command {
	var allowPrivate bool
	cmd := &cobra.Command{
		Use:   "restore DIR|URL",
		Short: "Bring back lost epochs from the registry's own site",
		Long: `Restore is for a log that lost its newest epochs to a reset or a forced push. It
verifies the log of a built or live site, requires it to extend this one, and
commits the evidence that this one lacks. It needs no key.`,
		Example: `  passport restore site
  passport restore https://you.github.io/registry`,
		Args: cobra.ExactArgs(1),
		RunE: a.inRegistry(workspace.Write, func(ctx context.Context, w *workspace.Workspace, args []string) error {
			restored, err := publish.Restore(ctx, w, args[0], allowPrivate)
			if err != nil {
				return err
			}
			return a.result(restored, func() {
				sayf("Restored %s; the newest epoch is %d, and the tree's size is %d",
					text.Count(restored.Files, "file"), restored.Epoch, restored.TreeSize)
				sayf(`Next: "passport publish"`)
			})
		}),
	}
	allowPrivateFlag(cmd, &allowPrivate)
	return cmd
}
