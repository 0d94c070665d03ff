package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/document"
	"github.com/passport/passport/internal/mcp"
	"github.com/passport/passport/internal/problem"
	"github.com/passport/passport/internal/receipt"
	"github.com/passport/passport/internal/registry"
)

func (a *app) addCommand() *cobra.Command {
	var add registry.Addition
	cmd := &cobra.Command{
		Use:   "add --manifest FILE",
		Short: "Register an engine",
		Long: `Add checks an engine's manifest against every rule, copies it into the registry
and commits it. The engine's URL and token are never stored, only the names of
the environment variables that hold them.`,
		Example: `  passport add --manifest manifest.json
  passport add --manifest v2.json --replace --endpoint-env VALUE_URL`,
		Args: cobra.NoArgs,
		RunE: a.with(registry.Write, func(ctx context.Context, r *registry.Registry, _ []string) error {
			s, err := r.Add(ctx, add)
			if err != nil {
				return err
			}
			added := map[string]any{"subject": s.Slug, "manifest_hash": s.Manifest.Hash(), "endpoint_env": s.EndpointVariable(), "token_env": receipt.Optional(s.TokenVariable())}
			return a.result(added, func() {
				sayf("Registered %s %s", s.Slug, s.Manifest.Engine.Version)
				if name := s.TokenVariable(); name != "" {
					sayf("Its bearer token is read from $%s.", name)
				}
				sayf(`Next: "passport run %s --endpoint URL", or set $%s`, s.Slug, s.EndpointVariable())
			})
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&add.ManifestFile, "manifest", "", "the engine's manifest `file`")
	flags.StringVar(&add.EndpointEnv, "endpoint-env", "", "the `variable` that holds its URL (default: PASSPORT_ENDPOINT_SLUG)")
	flags.StringVar(&add.TokenEnv, "token-env", "", "the `variable` that holds its bearer token (default: PASSPORT_TOKEN_SLUG)")
	flags.BoolVar(&add.Replace, "replace", false, "this is the new manifest of an engine that is registered")
	allowPrivateFlag(cmd, &add.AllowPrivate)
	cobra.CheckErr(cmd.MarkFlagRequired("manifest"))
	return cmd
}

func (a *app) runCommand() *cobra.Command {
	var opts registry.RunOptions
	var strict bool
	cmd := &cobra.Command{
		Use:   "run [SLUG...]",
		Short: "Examine engines and commit signed receipts",
		Long: `Run examines each engine that is not yet verified at its declared version, signs
what it saw and makes one commit. It also records a changed manifest, which
needs no endpoint and makes the earlier results STALE.

It exits 0 once results are recorded, whatever they say, and 3 if no engine that
it tried could be reached. An engine that is not reached earns no receipt.`,
		Example: `  passport run
  passport run example-value --endpoint https://engine.example/mcp
  passport run example-value --benchmark kr-v1 --again`,
		ValidArgsFunction: a.completeSlugs,
		RunE: a.with(registry.Write, func(ctx context.Context, r *registry.Registry, slugs []string) error {
			if opts.Slugs = slugs; opts.Timeout <= 0 {
				return problem.Usagef("--timeout must be more than zero")
			}
			outcomes, err := r.Run(ctx, opts)
			if err != nil {
				return err
			}
			return a.resultThen(outcomes.Err(strict), map[string]any{"subjects": outcomes}, func() { printOutcomes(outcomes) })
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.Endpoint, "endpoint", "", "the engine's `URL`, in place of its variable")
	flags.StringVar(&opts.Benchmark, "benchmark", "", "the benchmark's `id` (default: the first of each declared market)")
	flags.BoolVar(&opts.Again, "again", false, "examine even a version that has a result")
	flags.BoolVar(&strict, "strict", false, "exit 1 if an engine is REJECTED or not reached")
	flags.DurationVar(&opts.Timeout, "timeout", mcp.DefaultTimeout, "the longest wait for one reply")
	allowPrivateFlag(cmd, &opts.AllowPrivate)
	return cmd
}

func printOutcomes(outcomes registry.Outcomes) {
	if len(outcomes) == 0 {
		sayf(`There are no subjects; "passport add --manifest FILE" registers one.`)
	}
	for _, o := range outcomes {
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
		if o.Error != "" {
			warnf("%s was not examined: %s", o.Subject, o.Error)
		}
		if o.Hint != "" {
			notef("hint: %s", o.Hint)
		}
	}
}

func describeResult(r registry.Result) string {
	s := fmt.Sprintf("%s on %s (%s)", cmp.Or(r.Tier, "signed by a revoked key"), r.Market, cmp.Or(r.BenchmarkID, "no benchmark"))
	if r.Lifecycle != document.Current {
		return fmt.Sprintf("%s, was %s", r.Lifecycle, s)
	}
	return s
}
