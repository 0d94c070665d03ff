package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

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

func (a *app) runCommand() *cobra.Command {
	var opts run.Options
	var strict bool
	var out, shard, envFile string
	cmd := &cobra.Command{
		Use:   "run [SLUG...]",
		Short: "Observe the subjects and commit signed receipts",
		Long: `Run observes each service, examines each engine that is not yet verified at its
declared version, signs what it saw and makes one commit. It also records an
engine's changed manifest, which makes the earlier results STALE.

It exits 0 once results are recorded, whatever they say, and 3 if no subject that
it tried could be reached.

To keep other people's code away from the key, split it: --out observes without
the key, and --from checks and signs that evidence and contacts nothing.`,
		Example: `  passport run
  passport run example-value --endpoint https://engine.example/mcp --benchmark kr-v1
  passport run --allow-exec --shard 1/4 --out ../evidence
  passport run --from ../evidence`,
		ValidArgsFunction: a.completeSlugs,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if opts.Slugs = args; shard != "" {
				if opts.Shard, err = run.ParseShard(shard); err != nil {
					return err
				}
			}
			if err := a.loadEnv(envFile); err != nil {
				return err
			}
			access := workspace.Write
			if out != "" {
				access = workspace.Read
			}
			return a.with(access, func(ctx context.Context, r *workspace.Workspace, _ []string) error {
				var reports run.Reports
				if out != "" {
					reports, err = run.Gather(ctx, r, opts, out)
				} else {
					reports, err = run.Run(ctx, r, opts)
				}
				if err != nil {
					return err
				}
				warnUnobserved(reports)
				return a.resultThen(reports.Err(strict), map[string]any{"subjects": reports}, func() { printReports(reports, out) })
			})(cmd, args)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.Endpoint, "endpoint", "", "an engine's `URL`, in place of its variable")
	flags.StringVar(&opts.Benchmark, "benchmark", "", "an engine's benchmark `id` (default: the first of each declared market)")
	flags.BoolVar(&opts.Again, "again", false, "make a receipt even for a version that has one, or a service that has not changed")
	flags.BoolVar(&strict, "strict", false, "exit 1 if an engine is REJECTED, a change is breaking, or a subject is not reached")
	flags.StringVar(&out, "out", "", "write the evidence to this `folder`, and sign nothing")
	flags.StringVar(&shard, "shard", "", "take only share `I/N` of the subjects, from 1/N to N/N")
	flags.StringVar(&opts.From, "from", "", "sign the evidence in this `folder`")
	flags.BoolVar(&opts.NoCommands, "no-commands", false, "leave out the stdio subjects, which have jobs of their own")
	flags.StringVar(&envFile, "env-file", "", "a `file` of NAME=value lines, with the variables that subjects name")
	timeoutFlag(cmd, &opts.Timeout)
	allowPrivateFlag(cmd, &opts.AllowPrivate)
	allowExecFlag(cmd, &opts.AllowExec)
	cmd.MarkFlagsMutuallyExclusive("from", "out")
	cmd.MarkFlagsMutuallyExclusive("from", "endpoint")
	return cmd
}

// loadEnv adds the variables of a file to those that subjects may name.
func (a *app) loadEnv(file string) error {
	if file == "" {
		return nil
	}
	variables, err := parseFile(file, target.MaxEnvFileSize, target.ParseEnvFile)
	if err != nil {
		return err
	}
	a.env = a.env.With(variables)
	return nil
}

func warnUnobserved(reports run.Reports) {
	for _, o := range reports {
		if o.Error != "" {
			warnf("%s: %s", o.Subject, o.Error)
		}
		if o.Hint != "" {
			notef("hint: %s", o.Hint)
		}
	}
}

func printReports(reports run.Reports, out string) {
	if len(reports) == 0 {
		sayf(`There are no subjects to run, or none in this shard; "passport add" registers one.`)
	}
	for _, o := range reports {
		switch {
		case o.Status == run.NotTried:
			sayf("%s: not tried", o.Subject)
		case o.Status == run.Recorded:
			sayf("%s: recorded its registration, receipt %s", o.Subject, receipt.Short(o.ReceiptID))
			for _, id := range o.RevokedKeys {
				sayf("  key %s is no longer listed, and so is revoked for good", id)
			}
		case o.Kind == kind.Agent:
			sayf("%s: an agent, which is never contacted", o.Subject)
		case out != "" && o.Status != run.Skipped:
			sayf("%s: %s; the evidence is in %s, not yet signed", o.Subject, o.Status, out)
		case o.Kind == kind.Service:
			printObserved(o)
		case o.Status == run.Unreached:
			sayf("%s: not reached (%s)", o.Subject, o.State)
		}
		if o.ManifestRecorded {
			sayf("%s: recorded its changed manifest; results under the old one are STALE", o.Subject)
		}
		for _, r := range o.Results {
			if !r.New {
				sayf("%s: %s since %.10s; --again repeats the exam", o.Subject, describeResult(r), r.ObservedAt)
				continue
			}
			sayf("%s: %s, receipt %s", o.Subject, describeResult(r), receipt.Short(r.ReceiptID))
			for _, reason := range r.Reasons {
				sayf("  %s", reason)
			}
		}
	}
}

func printObserved(o run.Report) {
	what, signed := string(o.State)+", "+o.Comparison.String(), "its last receipt is recent"
	if o.Status == run.Unreached {
		what = "not observed from here (" + string(o.State) + ")"
	}
	if o.ReceiptID != "" {
		signed = "receipt " + receipt.Short(o.ReceiptID)
	}
	sayf("%s: %s; %s", o.Subject, what, signed)
	if o.Status == run.Observed && o.Comparison.State == change.Changed {
		fmt.Print(report.Terminal(o.Comparison.Changes, o.Comparison.Notes))
	}
}

func describeResult(r status.Result) string {
	s := fmt.Sprintf("%s on %s (%s)", cmp.Or(r.Tier, "signed by a revoked key"), r.Market, cmp.Or(r.BenchmarkID, "no benchmark"))
	if r.Lifecycle != standing.Current {
		return fmt.Sprintf("%s, was %s", r.Lifecycle, s)
	}
	return s
}
