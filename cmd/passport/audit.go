package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/check/audit"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/passport"
)

func (a *app) auditCommand() *cobra.Command {
	var opts audit.Options
	var reader readerFlags
	var sinceFile, saveFile string
	cmd := &cobra.Command{
		Use:   "audit [DIR|URL]",
		Short: "Check a whole registry: a clone, a built site or a live one",
		Long: `Audit checks every receipt, object, link, key event, checkpoint and anchor. In a
full clone it also reports each commit that changed or removed evidence; in a
site, each passport that does not follow from the log.

A log that was cut short or forked still agrees with itself. To catch that, keep
a checkpoint with --save, and give it to later audits with --since.`,
		Example: `  passport audit
  passport audit https://you.github.io/registry --jwks jwks.json --save checkpoint.txt
  passport audit https://you.github.io/registry --jwks jwks.json --since checkpoint.txt`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if opts.Pin, err = parseFlagFile("--jwks", reader.jwksFile, keyring.MaxJWKSSize, keyring.ParseJWKS); err != nil {
				return err
			}
			if opts.Since, err = parseFlagFile("--since", sinceFile, passport.MaxSize, audit.ParseSince); err != nil {
				return err
			}
			if opts.TrustedRoot, err = readTrustedRoot(reader.rootFile); err != nil {
				return err
			}
			target := optionalArg(args, "")
			if target == "" {
				if target, err = content.FindRoot("."); err != nil {
					target = "."
				}
			}
			opts.Issuer, opts.AllowPrivate, opts.Now = reader.issuer, reader.allowPrivate, time.Now()
			report, err := audit.Run(cmd.Context(), target, opts)
			if err != nil {
				return err
			}
			verdict := verdictError(report.Verdict, "registry")
			if verdict == nil && saveFile != "" {
				verdict = saveCheckpoint(saveFile, report.Log.Checkpoint)
			}
			return a.resultThen(verdict, report, func() { printAudit(report) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&sinceFile, "since", "", "a checkpoint or passport.json `file` from before, which the log must extend")
	flags.StringVar(&saveFile, "save", "", "write the newest checkpoint to this `file` if the audit passes")
	flags.DurationVar(&opts.MaxAge, "max-age", 0, "fail if the newest receipt is older than this `duration`, such as 72h")
	reader.register(cmd)
	return cmd
}

func saveCheckpoint(file string, checkpoint canon.Optional) error {
	if checkpoint == "" {
		return problem.Unknownf("--save: nothing is sealed yet, so there is no checkpoint")
	}
	return disk.WriteFile(file, []byte(checkpoint))
}

func printAudit(r *audit.Report) {
	printChecks(r.Checks)
	for _, warning := range r.Warnings {
		warnf("%s", warning)
	}
	if len(r.Faults) > 0 || r.Valid {
		fmt.Println()
	}
	for _, f := range r.Faults {
		sayf("%s: %s", f.Check, f.Message)
	}
	if r.Valid {
		sayf("No fault found in %s, at tree size %d.", r.Log.Issuer, r.Log.TreeSize)
	}
}
