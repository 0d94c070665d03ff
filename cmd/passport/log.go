package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/operator/status"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

func (a *app) logCommand() *cobra.Command {
	var f registryFlags
	cmd := &cobra.Command{
		Use:   "log [SLUG]",
		Short: "List the receipts, newest first",
		Example: `  passport log
  passport log example-value --json
  passport log weather --registry https://you.github.io/registry --jwks jwks.json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeSlugs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if f == (registryFlags{}) {
				return a.inRegistry(workspace.Read, a.logOwn)(cmd, args)
			}
			return a.logAsReader(cmd.Context(), &f, optionalArg(args, ""))
		},
	}
	f.register(cmd)
	return cmd
}

// logOwn is for the operator, who is told how to mend a log that does not load.
func (a *app) logOwn(_ context.Context, w *workspace.Workspace, args []string) error {
	entries, err := status.Log(w, optionalArg(args, ""))
	if err != nil {
		return err
	}
	return a.result(map[string]any{"receipts": entries}, func() { printLog(entries) })
}

func (a *app) logAsReader(ctx context.Context, f *registryFlags, subject string) error {
	var slugs []string
	if subject != "" {
		slugs = append(slugs, subject)
	}
	log, done, err := f.readLog(ctx, slugs...)
	if err != nil {
		return err
	}
	defer done()
	if subject != "" {
		if err := log.CheckHas(subject); err != nil {
			return err
		}
	}

	_, unchecked := log.Ledger.Anchors()
	if len(unchecked) > 0 {
		warnf("%s could not be checked, and none of those counts here; --trusted-root gives the keys of another transparency log",
			text.Count(len(unchecked), "anchor"))
	}
	entries := status.LogOf(log.Ledger, subject)
	return a.result(map[string]any{"receipts": entries, "log": log.Basis}, func() {
		printLog(entries)
		fmt.Println()
		printTable(basisRows(log.Basis))
	})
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
