package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/gate"
)

func gateFlags(cmd *cobra.Command, lockfile *string, opts *gate.Options) {
	opts.Observe.Env = os.LookupEnv
	opts.Observe.Now = time.Now
	cmd.Flags().StringVar(lockfile, "lockfile", gate.LockfileName, "the lockfile's `path`; commands run in its folder")
	allowExecFlag(cmd, &opts.Observe.AllowExec)
	timeoutFlag(cmd, &opts.Observe.Timeout)
	strictFlag(cmd, &opts.Compare)
	opts.Progress = func(name string, done, of int) { notef("[%d/%d] %s", done, of, report.Plain(name)) }
}

func warnUnknown(servers []*gate.Server) {
	for _, s := range servers {
		if s.Unknown != "" {
			warnf("%s: %s", report.Plain(s.Name), report.Plain(s.Unknown))
		}
		if s.Hint != "" {
			notef("hint: %s", s.Hint)
		}
	}
}

func (a *app) checkCommand() *cobra.Command {
	var opts gate.Options
	var lockfile, policyFile, failOn, sarifFile, summaryFile string
	cmd := &cobra.Command{
		Use:   "check [NAME...]",
		Short: "Compare a project's MCP servers with its lockfile",
		Long: `Check observes the project's servers and compares each with the lockfile. Rules
and waivers are read from passport.policy.toml beside it, if there is one.

It exits 1 if the policy refuses a change, by default one that is breaking or
needs review, and 3 if a server could not be observed, which is never a removal.`,
		Example: `  passport check --allow-exec
  passport check --fail-on breaking --sarif passport.sarif --summary "$GITHUB_STEP_SUMMARY"`,
		RunE: func(cmd *cobra.Command, names []string) error {
			l, err := gate.Read(lockfile, false)
			if err != nil {
				return err
			}
			policy, err := l.ReadPolicy(policyFile, failOn)
			if err != nil {
				return err
			}
			opts.Names = names
			result, err := l.Check(cmd.Context(), policy, opts)
			if err != nil {
				return err
			}
			hintLockAfterCheck(cmd, result.Servers)
			warnUnknown(result.Servers)
			for _, warning := range result.Warnings {
				warnf("%s", warning)
			}
			if err := writeReports(result, sarifFile, summaryFile); err != nil {
				return problem.Usagef("%w", err)
			}
			return a.resultThen(result.Err(), result, func() { fmt.Print(result.Terminal()) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&failOn, "fail-on", "", "the lowest `class` that fails: breaking, needs-review (default), non-breaking, informational or never")
	flags.StringVar(&policyFile, "policy", "", "the `file` of rules and waivers")
	flags.StringVar(&sarifFile, "sarif", "", "write the findings to this SARIF `file`")
	flags.StringVar(&summaryFile, "summary", os.Getenv("GITHUB_STEP_SUMMARY"), "append a Markdown summary to this `file` (default: $GITHUB_STEP_SUMMARY)")
	allowPrivateFlag(cmd, &opts.Observe.AllowPrivate)
	gateFlags(cmd, &lockfile, &opts)
	return cmd
}

func writeReports(result *gate.Result, sarifFile, summaryFile string) error {
	if sarifFile != "" {
		data, err := result.SARIF()
		if err == nil {
			err = disk.WriteFile(sarifFile, data)
		}
		if err != nil {
			return fmt.Errorf("--sarif: %w", err)
		}
	}
	if summaryFile == "" {
		return nil
	}
	f, err := os.OpenFile(summaryFile, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return fmt.Errorf("--summary: %w", err)
	}
	_, err = f.WriteString(result.Markdown())
	return errors.Join(err, f.Close())
}
