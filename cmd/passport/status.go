package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/operator/status"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/standing"
)

func (a *app) statusCommand() *cobra.Command {
	var join bool
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show each subject, and what awaits the operator",
		Example: "  passport status --json\n  passport status --witnesses",
		Args:    cobra.NoArgs,
		RunE: a.inRegistry(workspace.Read, func(ctx context.Context, w *workspace.Workspace, _ []string) error {
			registry, err := status.Of(ctx, w)
			if err != nil {
				return err
			}
			if join && registry.Witnesses == nil {
				registry.Witnesses, err = status.WitnessesOf(w)
				if err != nil {
					return err
				}
			}
			return a.result(registry, func() { printStatus(registry) })
		}),
	}
	cmd.Flags().BoolVar(&join, "witnesses", false, "print what to send to join a witness, even without a witness policy")
	return cmd
}

func printStatus(registry *status.Registry) {
	printTable(registryRows(registry))
	if len(registry.Subjects) > 0 {
		rows := [][]string{{"SUBJECT", "DECLARED VERSION", "OBSERVED", "RESULT"}}
		for _, subject := range registry.Subjects {
			rows = append(rows, subjectRows(subject)...)
		}
		fmt.Println()
		printTable(rows)
	}
	if registry.Witnesses != nil {
		fmt.Println()
		printJoining(registry.Witnesses)
	}
	printWarnings(registry.Warnings)
}

func printJoining(witnesses *status.Witnesses) {
	sayf("To join a witness, send its operator these, with a way to contact you:")
	printTable([][]string{
		{"", "origin", witnesses.Origin},
		{"", "vkey", cmp.Or(string(witnesses.VKey), "not known without the signing key")},
		{"", "rate", `one checkpoint for each "passport publish"`},
	})
}

func registryRows(registry *status.Registry) [][]string {
	receipts := fmt.Sprintf("%d sealed in %s, %d not yet sealed",
		registry.TreeSize, text.Count(registry.Epochs, "epoch"), registry.Unsealed)
	if registry.UnpushedEpochs > 0 {
		receipts += fmt.Sprintf(", %s not pushed", text.Count(registry.UnpushedEpochs, "epoch"))
	}
	anchors := fmt.Sprintf("%d made, %d pending (%s)", registry.Anchors, registry.PendingAnchors, registry.AnchorLog)
	if registry.AnchorLog == content.NoLog && registry.Anchors == 0 {
		anchors = "not externally anchored"
	}

	rows := [][]string{
		{"Registry", registry.Name},
		{"Issuer", registry.Issuer},
		{"Receipts", receipts},
		{"Anchors", anchors},
	}
	if registry.Witnesses != nil && registry.Witnesses.WitnessResult != nil {
		rows = append(rows, []string{"Witnesses", describeWitnessed(registry.Witnesses.WitnessResult)})
	}
	rows = append(rows, []string{"Key", registry.ActiveKey})
	if registry.KeyProblem != "" {
		rows = append(rows, []string{"Cannot sign", string(registry.KeyProblem)})
	}
	return rows
}

// subjectRows returns one subject's rows, of which the first says what its page leads with.
func subjectRows(subject status.Subject) [][]string {
	var rows [][]string
	add := func(observedAt, words string) {
		rows = append(rows, []string{subject.Subject, "", dateOf(observedAt), words})
	}
	switch {
	case subject.Unobserved != nil:
		add(subject.Unobserved.LastObservedAt, "no longer observed")
	case subject.Service != nil:
		add(subject.Service.ObservedAt, describeService(subject.Service))
	case subject.Agent != nil:
		owner := cmp.Or(subject.Agent.Owner, "not known")
		add("", fmt.Sprintf("agent; owner %s; %s", owner, text.Count(len(subject.Agent.Keys), "key")))
	case len(subject.Results) == 0:
		add("", string(cmp.Or(subject.Lifecycle, "not yet run")))
	}
	return append(rows, resultRows(subject)...)
}

// resultRows returns a row for each of an engine's results, with a leading rejection first.
func resultRows(subject status.Subject) [][]string {
	var rows [][]string
	for _, result := range subject.Results {
		words := describeResult(result)
		switch {
		case result.RejectedSince:
			words += rejectedSince
		case result.Lifecycle == standing.Current && subject.Unobserved != nil:
			words = "was " + words
		case result.Lifecycle == standing.Current:
			words = "CURRENT, " + words
		}

		row := []string{subject.Subject, result.Version, dateOf(result.ObservedAt), words}
		if result.Leads {
			rows = slices.Insert(rows, 0, row)
		} else {
			rows = append(rows, row)
		}
	}
	return rows
}

func describeService(service *status.Service) string {
	if service.KeyRevoked {
		return "signed by a revoked key"
	}
	words := string(service.State)
	if service.Package != nil && service.Package.Status != surface.Listed {
		words = fmt.Sprintf("release %s (%s): %s", service.Package.Version, service.Package.Status, words)
	} else if service.Package != nil {
		words = fmt.Sprintf("release %s: %s", service.Package.Version, words)
	}
	if service.MovedAt != "" {
		words += "; moved on " + dateOf(service.MovedAt)
	}
	if service.ChangedIn != "" {
		words += fmt.Sprintf("; last changed in %s: %s", service.ChangedIn, service.Change)
	} else if service.Change != nil {
		words += fmt.Sprintf("; last changed on %s: %s", dateOf(string(service.ChangedAt)), service.Change)
	}
	switch {
	case service.ChangesUnknownBefore != "":
		return fmt.Sprintf("%s; changes before %s not known", words, dateOf(service.ChangesUnknownBefore))
	case service.Change != nil:
		return words
	case !service.Listed:
		return words + "; changes not known"
	}
	if service.MovedAt != "" {
		return words + "; no change seen since"
	}
	return words + "; no change seen"
}
