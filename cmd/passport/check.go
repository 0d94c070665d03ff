package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/gate"
)

type checkFlags struct {
	gateFlags
	allowPrivate bool
	allowNetwork bool
	policyFile   string
	failOn       string
	sarifFile    string
	summaryFile  string
	registry     registryFlags
}

func (a *app) checkCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check [NAME...]",
		Short: "Compare a project's MCP servers with its lockfile",
		Long: `Check observes the project's servers and compares each with the lockfile. Rules
and waivers are read from passport.policy.toml beside it, if there is one.

It exits 1 if the policy refuses a change, by default one that is breaking,
needs review or brings new text, and 3 if a server could not be observed, which
is never a removal. A changed command or URL always fails, and is not launched.

With --registry it also says whether that public log has seen what this machine
sees. A server that shows you something which the log never saw needs review.`,
		Example: `  passport check --allow-exec
  passport check --registry https://you.github.io/registry --jwks jwks.json
  passport check --fail-on breaking --sarif passport.sarif --summary "$GITHUB_STEP_SUMMARY"`,
		RunE: func(cmd *cobra.Command, names []string) error { return a.check(cmd, names, &f) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.failOn, "fail-on", "",
		"the lowest `class` that fails: breaking, needs-review (default), non-breaking, informational or never")
	flags.StringVar(&f.policyFile, "policy", "", "the `file` of rules and waivers")
	flags.StringVar(&f.sarifFile, "sarif", "", "write the findings to this SARIF `file`")
	flags.StringVar(&f.summaryFile, "summary", a.env.Get("GITHUB_STEP_SUMMARY"),
		"append a Markdown summary to this `file` (default: $GITHUB_STEP_SUMMARY)")
	allowPrivateFlag(cmd, &f.allowPrivate)
	flags.BoolVar(&f.allowNetwork, "allow-network", false, "give the network to the packages that were locked with it")
	f.register(cmd)
	f.registry.registerBesideSources(cmd, "a public `registry` to compare with too: a clone, a built site or a site's URL")
	return cmd
}

func (a *app) check(cmd *cobra.Command, names []string, f *checkFlags) error {
	lockfile, err := gate.Read(f.lockfile, false)
	if err != nil {
		return err
	}
	policy, err := lockfile.ReadPolicy(f.policyFile, f.failOn)
	if err != nil {
		return err
	}
	opts := a.gateOptions(&f.gateFlags, names, f.allowPrivate, f.allowNetwork)
	if f.registry != (registryFlags{}) {
		if f.registry.address == "" {
			return problem.Usagef("--jwks, --issuer, --trusted-root and --witness-policy need --registry")
		}
		f.registry.reader.AllowPrivate = f.allowPrivate
		log, done, err := f.registry.readLog(cmd.Context())
		if err != nil {
			return fmt.Errorf("--registry: %w", err)
		}
		defer done()
		opts.Registry = log
	}
	result, err := lockfile.Check(cmd.Context(), policy, opts)
	if err != nil {
		return err
	}

	hintLockAfterCheck(cmd, result.Servers)
	warnOfServers(result.Servers)
	printWarnings(result.Warnings)
	if f.sarifFile != "" {
		if err := writeSARIF(f.sarifFile, result); err != nil {
			return problem.Usagef("--sarif: %w", err)
		}
	}
	if f.summaryFile != "" {
		if err := appendSummary(f.summaryFile, result); err != nil {
			return problem.Usagef("--summary: %w", err)
		}
	}
	return a.resultWithVerdict(result.Err(), result, func() { fmt.Print(result.Report(f.style)) })
}

func writeSARIF(name string, result *gate.Result) error {
	data, err := result.SARIF()
	if err != nil {
		return err
	}
	return disk.WriteFile(name, data)
}

func appendSummary(name string, result *gate.Result) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(result.Summary())
	return errors.Join(err, file.Close())
}
