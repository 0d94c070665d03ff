package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/content"
	"github.com/passport/passport/internal/document"
	"github.com/passport/passport/internal/receipt"
	"github.com/passport/passport/internal/registry"
	"github.com/passport/passport/internal/text"
)

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: "Show each subject, and what awaits the operator", Example: "  passport status --json", Args: cobra.NoArgs,
		RunE: a.with(registry.Read, func(ctx context.Context, r *registry.Registry, _ []string) error {
			s, err := r.Status(ctx)
			if err != nil {
				return err
			}
			return a.result(s, func() { printStatus(s) })
		}),
	}
}

func printStatus(s *registry.Status) {
	anchors := fmt.Sprintf("%d made, %d pending (%s)", s.Anchors, s.PendingAnchors, s.AnchorLog)
	if s.AnchorLog == content.NoLog && s.Anchors == 0 {
		anchors = "not externally anchored"
	}
	log := fmt.Sprintf("%d sealed in %s, %d not yet sealed", s.TreeSize, text.Count(s.Epochs, "epoch"), s.Unsealed)
	if s.UnpushedEpochs > 0 {
		log += fmt.Sprintf(", %s not pushed", text.Count(s.UnpushedEpochs, "epoch"))
	}
	rows := [][]string{{"Registry", s.Name}, {"Issuer", s.Issuer}, {"Receipts", log}, {"Anchors", anchors}, {"Key", s.ActiveKey}}
	if s.KeyProblem != "" {
		rows = append(rows, []string{"Cannot sign", string(s.KeyProblem)})
	}
	table(rows)

	rows = nil
	for _, subject := range s.Subjects {
		if s := subject.Service; s != nil {
			rows = append(rows, []string{subject.Subject, "", fmt.Sprintf("%.10s", s.ObservedAt), describeService(s)})
		} else if a := subject.Agent; a != nil {
			rows = append(rows, []string{subject.Subject, "", "", fmt.Sprintf("agent; owner %s; %s", cmp.Or(a.Owner, "not known"), text.Count(len(a.Keys), "key"))})
		} else if len(subject.Results) == 0 {
			rows = append(rows, []string{subject.Subject, "", "", string(cmp.Or(subject.Lifecycle, "not yet run"))})
		}
		for _, r := range subject.Results {
			rows = append(rows, []string{subject.Subject, r.Version, fmt.Sprintf("%.10s", r.ObservedAt), describeCurrent(r)})
		}
	}
	if len(rows) > 0 {
		fmt.Println()
		table(append([][]string{{"SUBJECT", "DECLARED VERSION", "OBSERVED", "RESULT"}}, rows...))
	}
	for _, warning := range s.Warnings {
		warnf("%s", warning)
	}
}

func describeService(s *registry.ServiceStatus) string {
	switch {
	case s.KeyRevoked:
		return "signed by a revoked key"
	case s.Change == nil:
		return s.State + "; no change seen"
	}
	return fmt.Sprintf("%s; last changed on %.10s: %s", s.State, s.ChangedAt, s.Change)
}

func describeCurrent(r registry.Result) string {
	if r.Lifecycle == document.Current {
		return "CURRENT, " + describeResult(r)
	}
	return describeResult(r)
}

func (a *app) logCommand() *cobra.Command {
	return &cobra.Command{
		Use: "log [SLUG]", Short: "List the receipts, newest first", Example: "  passport log\n  passport log example-value --json",
		Args: cobra.MaximumNArgs(1), ValidArgsFunction: a.completeSlugs,
		RunE: a.with(registry.Read, func(_ context.Context, r *registry.Registry, args []string) error {
			entries, err := r.Log(cmp.Or(args...))
			if err != nil {
				return err
			}
			return a.result(map[string]any{"receipts": entries}, func() {
				rows := [][]string{{"LEAF", "RECEIPT", "CLAIMED TIME", "ANCHORED", "SUBJECT", "WHAT"}}
				for _, e := range entries {
					leaf, anchored := "unsealed", "no"
					if e.Index != nil {
						leaf = fmt.Sprint(*e.Index)
					}
					if e.ExistedBy != nil {
						anchored = "yes"
					}
					rows = append(rows, []string{leaf, receipt.Short(e.ID), e.ObservedAt, anchored, string(cmp.Or(e.Subject, "-")), e.Summary})
				}
				table(rows)
			})
		}),
	}
}
