package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

func (a *app) revokeCommand() *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use:   "revoke SLUG --reason TEXT",
		Short: "Take back a subject's results",
		Long: `Revoke signs a receipt that marks every result of a subject REVOKED. The old
receipts stay. A new version, or "run --again", earns a new result.`,
		Example: `  passport revoke example-value --reason "The exam reached a test deployment."`,
		Args:    cobra.ExactArgs(1), ValidArgsFunction: a.completeSlugs,
		RunE: a.with(workspace.Write, func(ctx context.Context, r *workspace.Workspace, args []string) error {
			signed, err := subjects.Revoke(ctx, r, args[0], reason)
			if err != nil {
				return err
			}
			return a.result(map[string]string{"subject": signed.Subject, "receipt_id": signed.ID}, func() {
				sayf(`%s is REVOKED by receipt %s. Readers see that after "passport publish".`, signed.Subject, receipt.Short(signed.ID))
			})
		}),
	}
	reasonFlag(cmd, &reason)
	return cmd
}

func reasonFlag(cmd *cobra.Command, reason *string) {
	cmd.Flags().StringVar(reason, "reason", "", "why; this `text` is public and permanent")
}

func (a *app) withdrawCommand() *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use:   "withdraw SLUG",
		Short: "Delete a subject's content and receipts, leaving a tombstone",
		Long: `Withdraw honours a request to delete. The subject's files and receipts go, a
signed tombstone stays, and the log still verifies. The slug is never used again.
Git's history keeps the deleted files until you purge it; the command says how.`,
		Example: `  passport withdraw example-value --reason "At the owner's request."`,
		Args:    cobra.ExactArgs(1), ValidArgsFunction: a.completeSlugs,
		RunE: a.with(workspace.Write, func(ctx context.Context, r *workspace.Workspace, args []string) error {
			w, err := subjects.Withdraw(ctx, r, args[0], reason)
			if err != nil {
				return err
			}
			return a.result(w, func() {
				sayf(`%s is WITHDRAWN by receipt %s. The site drops its content after "passport publish".`, w.Subject, receipt.Short(w.ReceiptID))
				fmt.Print(whatRemains)
				for _, command := range w.Purge {
					sayf("  %s", command)
				}
			})
		}),
	}
	reasonFlag(cmd, &reason)
	return cmd
}

const whatRemains = `
What remains:
- For good: the slug, the tombstone, and hashes in this log and in any anchors.
- In other people's clones, forks and caches: everything.
- In the remote's other branches and tags: what they had, until you replace them.
- In git history: every deleted file, until you purge it. Publish first, then run
  these commands. They rewrite history, so every other clone must be made afresh.

`
