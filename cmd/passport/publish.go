package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/operator/publish"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/site"
)

func (a *app) publishCommand() *cobra.Command {
	var opts publish.Options
	cmd := &cobra.Command{
		Use:   "publish",
		Short: "Seal, push, cosign, anchor and build",
		Long: `Publish seals the new receipts, pushes if there is a remote, asks the witnesses in
keys/witness_policy.txt to cosign, anchors, pushes again and builds the site. If
another clone pushes first, it seals again on top of that; it never forces a push.
If the log or a witness is down, the site is still built, and running it again
finishes what is left. It exits 1 if a witness knows a conflicting tree.

It refuses to seal if git's history or the built site has a checkpoint that the
log does not extend, and prints the commands that restore the log.`,
		Example: "  passport publish",
		Args:    cobra.NoArgs,
		RunE: a.inRegistry(workspace.Write, func(ctx context.Context, w *workspace.Workspace, _ []string) error {
			published, err := publish.Publish(ctx, w, opts)
			if err != nil {
				return err
			}
			return a.result(published, func() {
				printSealed(published.Sealed)
				if published.PushedTo != "" {
					sayf("Pushed to %s", published.PushedTo)
				}
				if published.Witnessed != nil {
					sayf("Witnesses: %s", describeWitnessed(published.Witnessed))
				}
				printAnchored(published.Anchored)
				printBuilt(published.Built)
			})
		}),
	}
	outFlag(cmd, &opts.Out)
	cmd.Flags().BoolVar(&opts.CheckLive, "check-live", false,
		"also refuse to seal unless the log extends the checkpoint that base_url serves")
	return cmd
}

func describeWitnessed(result *publish.WitnessResult) string {
	words := fmt.Sprintf("%d of %d cosigned", len(result.Cosigned), len(result.Cosigned)+len(result.Missing))
	if len(result.Missing) > 0 {
		words += " (not " + strings.Join(result.Missing, ", ") + ")"
	}
	if result.QuorumMet {
		return words + "; the quorum is met"
	}
	return words + "; the quorum is not met"
}

func (a *app) sealCommand() *cobra.Command {
	var fewest, most int64
	cmd := &cobra.Command{
		Use:   "seal",
		Short: "Add the new receipts to the log and sign a checkpoint",
		Long: `Seal makes an epoch: it appends the unsealed receipts to the Merkle tree and
signs a checkpoint. It then signs a snapshot of each subject whose state has
changed. Where there is a remote, both are provisional until they are pushed.`,
		Example: `  passport seal
  passport seal --min 10 --max 1000`,
		Args: cobra.NoArgs,
		RunE: a.inRegistry(workspace.Extend, func(ctx context.Context, w *workspace.Workspace, _ []string) error {
			if fewest < 0 || most < 0 || (most > 0 && most < fewest) {
				return problem.Usagef("--min and --max count receipts, and --max cannot be below --min")
			}
			sealed, err := publish.Seal(ctx, w, fewest, most)
			if err != nil {
				return err
			}
			return a.result(sealed, func() { printSealed(sealed) })
		}),
	}
	cmd.Flags().Int64Var(&fewest, "min", 1, "seal only if at least `N` receipts await it")
	cmd.Flags().Int64Var(&most, "max", 0, "seal at most `N` receipts (default: all)")
	return cmd
}

func printSealed(sealed *publish.SealResult) {
	if sealed.Receipts > 0 {
		sayf("Sealed %s as epoch %d; the tree's size is %d",
			text.Count(sealed.Receipts, "receipt"), sealed.Epoch, sealed.TreeSize)
	} else {
		sayf("Sealed nothing; the tree's size is %d", sealed.TreeSize)
	}
	if sealed.Snapshots > 0 {
		sayf("Issued %s", text.Count(sealed.Snapshots, "snapshot"))
	}
	if sealed.Unsealed > 0 {
		sayf("Not yet sealed: %s", text.Count(sealed.Unsealed, "receipt"))
	}
	if sealed.Provisional {
		sayf(`Epoch %d is provisional until "passport publish" pushes it.`, sealed.Epoch)
	}
}

func (a *app) anchorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "anchor",
		Short: "Enter pending receipts and checkpoints in the transparency log",
		Long: `Anchor sends the hash, signature and public key of each pending receipt and
checkpoint to Rekor, checks the answer and commits it. Repeating it makes no
second entry. It exits 3 if the log left anything pending.`,
		Example: "  passport anchor",
		Args:    cobra.NoArgs,
		RunE: a.inRegistry(workspace.Write, func(ctx context.Context, w *workspace.Workspace, _ []string) error {
			anchored, err := publish.Anchor(ctx, w)
			if err != nil {
				return err
			}
			return a.resultWithVerdict(anchored.Failure, anchored, func() { printAnchored(anchored) })
		}),
	}
}

func printAnchored(anchored *publish.AnchorResult) {
	if anchored.Log == content.NoLog {
		sayf("This registry is not externally anchored.")
		return
	}
	sayf("Made %s; %d pending", text.Count(anchored.Anchored, "anchor"), anchored.Pending)
	if anchored.Held > 0 {
		sayf(`Held back until "passport publish" pushes it: %s`, text.Count(anchored.Held, "checkpoint"))
	}
}

func (a *app) buildCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "build",
		Short: "Verify the receipts and render the site",
		Long: `Build needs no key or network, and gives the same bytes on any machine. If any
evidence fails its checks, it names the file and leaves the old site whole.`,
		Example: `  passport build
  passport build --out ../public`,
		Args: cobra.NoArgs,
		RunE: a.inRegistry(workspace.Build, func(ctx context.Context, w *workspace.Workspace, _ []string) error {
			built, err := publish.Build(ctx, w, out)
			if err != nil {
				return err
			}
			return a.result(built, func() { printBuilt(built) })
		}),
	}
	outFlag(cmd, &out)
	return cmd
}

func outFlag(cmd *cobra.Command, out *string) {
	cmd.Flags().StringVar(out, "out", "", "the `folder` to replace with the site (default: site in the registry)")
}

func printBuilt(built *site.Report) {
	sayf("Built %s, %s in all, in %s", text.Count(built.Subjects, "passport"), text.Count(built.Files, "file"), built.Dir)
	if built.Unsealed > 0 {
		sayf(`Not yet sealed: %s; "passport publish" seals and builds.`, text.Count(built.Unsealed, "receipt"))
	}
}
