package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/userfile"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/operator/run"
	"github.com/passport/passport/internal/operator/status"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/standing"
)

type runFlags struct {
	options run.Options
	strict  bool
	out     string
	shard   string
	envFile string
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [SLUG...]",
		Short: "Observe the subjects and commit signed receipts",
		Long: `Run observes each service, examines each engine that is not yet verified at its
declared version, signs what it saw and makes one commit. It also records an
engine's changed manifest, which makes the earlier results STALE.

Of a package it observes each new release once, and records a release that is
published again, deprecated or pulled. It also resolves the current release anew,
and records it if newer dependencies change what it lists.

It exits 0 once results are recorded, whatever they say, and 3 if no subject that
it tried could be reached.

To keep other people's code away from the key, split it: --out observes without
the key, and --from checks and signs that evidence and contacts nothing.`,
		Example: `  passport run
  passport run browser --backfill 5
  passport run browser --release 0.0.68
  passport run example-value --endpoint https://engine.example/mcp --benchmark kr-v1
  passport run --allow-exec --shard 1/4 --out ../evidence
  passport run --from ../evidence`,
		ValidArgsFunction: a.completeSlugs,
		RunE:              func(cmd *cobra.Command, slugs []string) error { return a.run(cmd.Context(), slugs, &f) },
	}
	opts := &f.options
	flags := cmd.Flags()
	flags.StringVar(&opts.Endpoint, "endpoint", "", "an engine's `URL`, in place of its variable")
	flags.StringVar(&opts.Benchmark, "benchmark", "",
		"an engine's benchmark `id` (default: the first of each declared market)")
	flags.StringVar(&opts.Release, "release", "", "observe only this `version` of a package")
	flags.IntVar(&opts.Backfill, "backfill", 0, "also observe the `N` releases before a package's latest")
	flags.BoolVar(&opts.Again, "again", false,
		"make a receipt even for a version that has one, or a service that has not changed")
	flags.BoolVar(&f.strict, "strict", false,
		"exit 1 if an engine is REJECTED, a change is breaking, or a subject is not reached")
	flags.StringVar(&f.out, "out", "", "write the evidence to this `folder`, and sign nothing")
	flags.StringVar(&f.shard, "shard", "", "take only share `I/N` of the subjects, from 1/N to N/N")
	flags.StringVar(&opts.From, "from", "", "sign the evidence in this `folder`")
	flags.BoolVar(&opts.NoCommands, "no-commands", false, "leave out the stdio subjects and the packages, which have jobs of their own")
	flags.BoolVar(&opts.Packages, "packages", false, "take only the packages")
	flags.StringVar(&f.envFile, "env-file", "", "a `file` of NAME=value lines, with the variables that subjects name")
	timeoutFlag(cmd, &opts.Timeout)
	allowPrivateFlag(cmd, &opts.AllowPrivate)
	allowExecFlag(cmd, &opts.AllowExec)
	cmd.MarkFlagsMutuallyExclusive("from", "out")
	cmd.MarkFlagsMutuallyExclusive("packages", "no-commands")
	cmd.MarkFlagsMutuallyExclusive("from", "endpoint")
	cmd.MarkFlagsMutuallyExclusive("release", "backfill")
	return cmd
}

func (a *app) run(ctx context.Context, slugs []string, f *runFlags) error {
	opts := f.options
	opts.Slugs = slugs
	if f.shard != "" {
		shard, err := run.ParseShard(f.shard)
		if err != nil {
			return err
		}
		opts.Shard = shard
	}
	if f.envFile != "" {
		variables, err := readEnvFile(f.envFile)
		if err != nil {
			return err
		}
		a.env = a.env.With(variables)
	}

	onlyGathers := f.out != ""
	access := workspace.Extend
	if onlyGathers {
		access = workspace.Read
	}
	w, err := a.openRegistry(ctx, access)
	if err != nil {
		return err
	}
	defer w.Close()

	var reports run.Reports
	if onlyGathers {
		reports, err = run.Gather(ctx, w, opts, f.out)
	} else {
		reports, err = run.Run(ctx, w, opts)
	}
	if err != nil {
		return err
	}
	warnOfSubjects(reports)
	return a.resultWithVerdict(reports.Err(f.strict), map[string]any{"subjects": reports}, func() {
		printReports(reports, f.out)
	})
}

func readEnvFile(name string) (map[string]string, error) {
	return userfile.Parse(name, target.MaxEnvFileSize, target.ParseEnvFile)
}

func warnOfSubjects(reports run.Reports) {
	for _, r := range reports {
		if r.Error != "" {
			warnf("%s: %s", r.Subject, r.Error)
		}
		printStderr(r.Subject, r.Stderr)
		if r.Hint != "" {
			notef("hint: %s", r.Hint)
		}
		for _, release := range r.Releases {
			warnOfRelease(release)
		}
	}
}

// printReports takes the folder of --out, or "" if the evidence was signed.
func printReports(reports run.Reports, out string) {
	if len(reports) == 0 {
		sayf(`There are no subjects to run, or none in this shard; "passport add" registers one.`)
	}
	for _, r := range reports {
		printRunStatus(r, out)
		if r.ManifestRecorded {
			sayf("%s: recorded its changed manifest; results under the old one are STALE", r.Subject)
		}
		for _, result := range r.Results {
			printExamResult(r.Subject, result)
		}
	}
}

// printRunStatus prints nothing for an engine that has results, which speak for themselves.
func printRunStatus(r run.Report, out string) {
	switch {
	case r.Status == run.NotTried:
		sayf("%s: not tried", r.Subject)
	case r.Status == run.Recorded:
		sayf("%s: recorded its registration, receipt %s", r.Subject, receipt.Short(r.ReceiptID))
		for _, id := range r.RevokedKeys {
			sayf("  key %s is no longer listed, and so is revoked for good", id)
		}
	case r.Kind == kind.Agent:
		sayf("%s: an agent, which is never contacted", r.Subject)
	case out != "" && r.Status != run.Skipped:
		sayf("%s: %s; the evidence is in %s, not yet signed", r.Subject, r.Status, out)
	case r.Kind == kind.Service && (r.Package != nil || r.Comparison == nil):
		printFollowedPackage(r)
	case r.Kind == kind.Service:
		printObservedService(r)
	case r.Status == run.Unreached:
		sayf("%s: not reached (%s)", r.Subject, r.State)
	}
}

func printObservedService(r run.Report) {
	seen := fmt.Sprintf("%s, %s", r.State, r.Comparison.String())
	if r.Status == run.Unreached {
		seen = fmt.Sprintf("could not be read (%s)", r.State)
	}
	if r.MovedFrom != nil {
		seen += "; its address has changed, so it is not compared with the last"
	}
	signed := "its last receipt is recent"
	if r.Confirms != "" {
		signed = "confirmed by round " + receipt.Short(r.ReceiptID)
	} else if r.ReceiptID != "" {
		signed = "receipt " + receipt.Short(r.ReceiptID)
	}
	sayf("%s: %s; %s", r.Subject, seen, signed)

	if r.Status == run.Observed && r.Comparison.State == change.Changed {
		fmt.Print(report.Style{}.Changes(r.Comparison.Changes, r.Comparison.Notes))
	}
}

func printExamResult(slug string, result status.Result) {
	if !result.New {
		sayf("%s: %s since %s; --again repeats the exam", slug, describeResult(result), dateOf(result.ObservedAt))
		return
	}
	sayf("%s: %s, receipt %s", slug, describeResult(result), receipt.Short(result.ReceiptID))
	for _, reason := range result.Reasons {
		sayf("  %s", reason)
	}
}

func describeResult(result status.Result) string {
	tier := cmp.Or(result.Tier, "signed by a revoked key")
	words := fmt.Sprintf("%s on %s (%s)", tier, result.Market, cmp.Or(result.BenchmarkID, "no benchmark"))
	if result.Lifecycle != standing.Current && result.Tier == "" {
		return fmt.Sprintf("%s; its exam was %s", result.Lifecycle, words)
	}
	if result.Lifecycle != standing.Current {
		return fmt.Sprintf("%s, was %s", result.Lifecycle, words)
	}
	return words
}
