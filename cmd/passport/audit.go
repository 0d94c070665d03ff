package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/userfile"
	"github.com/passport/passport/internal/check/audit"
	"github.com/passport/passport/internal/check/verifyfile"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/passport"
)

type auditFlags struct {
	reader    verifyfile.Reader
	sinceFile string
	saveFile  string
	maxAge    time.Duration
}

func (a *app) auditCommand() *cobra.Command {
	var f auditFlags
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
		RunE: func(cmd *cobra.Command, args []string) error {
			opts, err := f.options()
			if err != nil {
				return err
			}
			report, err := audit.Run(cmd.Context(), optionalArg(args, currentRegistry()), opts)
			if err != nil {
				return err
			}
			return a.resultWithVerdict(report.Conclude(f.saveFile), report, func() { printAudit(report) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.sinceFile, "since", "", "a checkpoint or passport.json `file` from before, which the log must extend")
	flags.StringVar(&f.saveFile, "save", "", "write the newest checkpoint to this `file` if the audit passes")
	flags.DurationVar(&f.maxAge, "max-age", 0,
		"fail if the newest receipt is older than this `duration`, such as 72h, or if anchors or cosignatures are overdue")
	readerFlags(cmd, &f.reader)
	return cmd
}

// options reads the files that the flags name.
func (f *auditFlags) options() (audit.Options, error) {
	pin, err := userfile.ParseTrusted("--jwks", f.reader.JWKSFile, keyring.MaxJWKSSize, keyring.ParseJWKS)
	if err != nil {
		return audit.Options{}, err
	}
	since, err := userfile.ParseTrusted("--since", f.sinceFile, passport.MaxSize, audit.ParseSince)
	if err != nil {
		return audit.Options{}, err
	}
	root, err := verifyfile.ReadTrustedRoot(f.reader.RootFile)
	if err != nil {
		return audit.Options{}, err
	}
	witnesses, err := f.reader.ReadWitnessPolicy()
	if err != nil {
		return audit.Options{}, err
	}
	return audit.Options{
		Issuer:       f.reader.Issuer,
		Pin:          pin,
		Since:        since,
		TrustedRoot:  root,
		Witnesses:    witnesses,
		AllowPrivate: f.reader.AllowPrivate,
		MaxAge:       f.maxAge,
		Now:          time.Now(),
	}, nil
}

// currentRegistry returns the top of the registry that the current folder is in. Outside a registry
// it returns the current folder, which may be a built site.
func currentRegistry() string {
	top, err := content.FindRoot(".")
	if err != nil {
		return "."
	}
	return top
}

func printAudit(report *audit.Report) {
	printChecks(report.Checks)
	printWarnings(report.Warnings)
	if len(report.Faults) > 0 || report.Valid {
		fmt.Println()
	}
	for _, fault := range report.Faults {
		sayf("%s: %s", fault.Check, fault.Message)
	}
	if report.Valid {
		sayf("No fault found in %s, at tree size %d.", report.Log.Issuer, report.Log.TreeSize)
	}
}
