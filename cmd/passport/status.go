package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/operator/status"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/standing"
)

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: "Show each subject, and what awaits the operator", Example: "  passport status --json", Args: cobra.NoArgs,
		RunE: a.with(workspace.Read, func(ctx context.Context, r *workspace.Workspace, _ []string) error {
			s, err := status.Of(ctx, r)
			if err != nil {
				return err
			}
			return a.result(s, func() { printStatus(s) })
		}),
	}
}

func printStatus(s *status.Registry) {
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
		rows = append(rows, subjectRows(subject)...)
	}
	if len(rows) > 0 {
		fmt.Println()
		table(append([][]string{{"SUBJECT", "DECLARED VERSION", "OBSERVED", "RESULT"}}, rows...))
	}
	for _, warning := range s.Warnings {
		warnf("%s", warning)
	}
}

// subjectRows returns one subject's rows, of which the first says what its page leads with.
func subjectRows(subject status.Subject) [][]string {
	row := func(version, at, result string) []string {
		return []string{subject.Subject, version, fmt.Sprintf("%.10s", at), result}
	}
	var rows [][]string
	switch {
	case subject.Unobserved != nil:
		rows = append(rows, row("", subject.Unobserved.LastObservedAt, "no longer observed"))
	case subject.Service != nil:
		rows = append(rows, row("", subject.Service.ObservedAt, describeService(subject.Service)))
	case subject.Agent != nil:
		a := subject.Agent
		rows = append(rows, row("", "", fmt.Sprintf("agent; owner %s; %s", cmp.Or(a.Owner, "not known"), text.Count(len(a.Keys), "key"))))
	case len(subject.Results) == 0:
		rows = append(rows, row("", "", string(cmp.Or(subject.Lifecycle, "not yet run"))))
	}
	firstResult := len(rows)
	for _, r := range subject.Results {
		words := describeResult(r)
		switch {
		case r.RejectedSince:
			words += "; REJECTED since"
		case r.Lifecycle == standing.Current && subject.Unobserved != nil:
			words = "was " + words
		case r.Lifecycle == standing.Current:
			words = "CURRENT, " + words
		}
		place := len(rows)
		if r.Leads {
			place = firstResult
		}
		rows = slices.Insert(rows, place, row(r.Version, r.ObservedAt, words))
	}
	return rows
}

func describeService(s *status.Service) string {
	if s.KeyRevoked {
		return "signed by a revoked key"
	}
	words := string(s.State)
	if s.Change != nil {
		words += fmt.Sprintf("; last changed on %.10s: %s", s.ChangedAt, s.Change)
	}
	switch {
	case s.ChangesUnknownBefore != "":
		return fmt.Sprintf("%s; changes before %.10s not known", words, s.ChangesUnknownBefore)
	case s.Change != nil:
		return words
	case !s.Listed:
		return words + "; changes not known"
	}
	return words + "; no change seen"
}

func (a *app) logCommand() *cobra.Command {
	return &cobra.Command{
		Use: "log [SLUG]", Short: "List the receipts, newest first", Example: "  passport log\n  passport log example-value --json",
		Args: cobra.MaximumNArgs(1), ValidArgsFunction: a.completeSlugs,
		RunE: a.with(workspace.Read, func(_ context.Context, r *workspace.Workspace, args []string) error {
			entries, err := status.Log(r, cmp.Or(args...))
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
