package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

func (a *app) withdrawCommand() *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use:   "withdraw SLUG",
		Short: "Delete a subject's content and receipts, leaving a tombstone",
		Long: `Withdraw honours a request to delete. The subject's files and receipts go, a
signed tombstone stays, and the log still verifies. The slug is never used again.
Git's history keeps the deleted files until you purge it; the command says how.`,
		Example:           `  passport withdraw example-value --reason "At the owner's request."`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeSlugs,
		RunE: a.inRegistry(workspace.Write, func(ctx context.Context, w *workspace.Workspace, args []string) error {
			withdrawal, err := subjects.Withdraw(ctx, w, args[0], reason)
			if err != nil {
				return err
			}
			return a.result(withdrawal, func() { printWithdrawal(withdrawal) })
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

func printWithdrawal(withdrawal *subjects.Withdrawal) {
	sayf(`%s is WITHDRAWN by receipt %s. The site drops its content after "passport publish".`,
		withdrawal.Subject, receipt.Short(withdrawal.ReceiptID))
	fmt.Print(whatRemains)
	for _, command := range withdrawal.Purge {
		sayf("  %s", command)
	}
}
