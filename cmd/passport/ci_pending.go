package main

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/log/pending"
	"github.com/passport/passport/internal/operator/workspace"
)

// A pendingReport is what "passport ci pending" found.
type pendingReport struct {
	pending.Backlog
	Overdue []string `json:"overdue"`
}

func (a *app) ciPendingCommand() *cobra.Command {
	var grace time.Duration
	cmd := &cobra.Command{
		Use:   "pending",
		Short: "Fail if anchors or cosignatures have been pending for too long",
		Long: `Publish goes on when Rekor or a witness is down. Pending exits 1 if that has lasted:
if something sealed over a day ago still lacks its anchor, or if the witnesses' quorum
has cosigned nothing since then. Run it after the deployment. It needs no key or network.`,
		Example: "  passport ci pending",
		Args:    cobra.NoArgs,
		RunE: a.inRegistry(workspace.Read, func(_ context.Context, w *workspace.Workspace, _ []string) error {
			if grace < 0 {
				return problem.Usagef("--max-age cannot be negative")
			}
			backlog, err := pending.Of(w.FS(), w.Ledger, w.Config.Anchor.Enabled())
			if err != nil {
				return err
			}
			report := pendingReport{Backlog: backlog, Overdue: backlog.Overdue(w.Now(), grace)}
			return a.resultWithVerdict(report.verdict(), report, report.print)
		}),
	}
	cmd.Flags().DurationVar(&grace, "max-age", pending.Grace, "the longest `duration` for which something may be pending")
	return cmd
}

func (r pendingReport) verdict() error {
	if len(r.Overdue) == 0 {
		return nil
	}
	return problem.Invalidf("%s", strings.Join(r.Overdue, "\n")).
		Hintf(`"passport publish" tries again, and its warnings say why they stay pending`)
}

func (r pendingReport) print() {
	describe := func(since time.Time) string {
		if since.IsZero() {
			return "none pending"
		}
		return "pending since " + since.Format(time.RFC3339)
	}
	printTable([][]string{{"Anchors", describe(r.AnchorsSince)}, {"Cosignatures", describe(r.CosignaturesSince)}})
}
