package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

func (a *app) revokeCommand() *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use:   "revoke SLUG --reason TEXT",
		Short: "Take back an engine's results",
		Long: `Revoke signs a receipt that marks every result of an engine REVOKED. The old
receipts stay. A new version, or "run --again", earns a new result.`,
		Example:           `  passport revoke example-value --reason "The exam reached a test deployment."`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeSlugs,
		RunE: a.inRegistry(workspace.Write, func(ctx context.Context, w *workspace.Workspace, args []string) error {
			revocation, err := subjects.Revoke(ctx, w, args[0], reason)
			if err != nil {
				return err
			}
			return a.result(map[string]string{"subject": revocation.Subject, "receipt_id": revocation.ID}, func() {
				sayf(`%s is REVOKED by receipt %s. Readers see that after "passport publish".`,
					revocation.Subject, receipt.Short(revocation.ID))
			})
		}),
	}
	reasonFlag(cmd, &reason)
	return cmd
}
