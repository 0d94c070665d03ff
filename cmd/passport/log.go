package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/operator/status"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

func (a *app) logCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "log [SLUG]",
		Short: "List the receipts, newest first",
		Example: `  passport log
  passport log example-value --json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeSlugs,
		RunE: a.inRegistry(workspace.Read, func(_ context.Context, w *workspace.Workspace, args []string) error {
			entries, err := status.Log(w, optionalArg(args, ""))
			if err != nil {
				return err
			}
			return a.result(map[string]any{"receipts": entries}, func() { printLog(entries) })
		}),
	}
}

func printLog(entries []status.LogEntry) {
	rows := [][]string{{"LEAF", "RECEIPT", "CLAIMED TIME", "ANCHORED", "SUBJECT", "WHAT"}}
	for _, entry := range entries {
		leaf := "unsealed"
		if entry.Index != nil {
			leaf = fmt.Sprint(*entry.Index)
		}
		anchored := "no"
		if entry.ExistedBy != nil {
			anchored = "yes"
		}
		subject := string(cmp.Or(entry.Subject, "-"))
		rows = append(rows, []string{leaf, receipt.Short(entry.ID), entry.ObservedAt, anchored, subject, entry.Summary})
	}
	printTable(rows)
}
