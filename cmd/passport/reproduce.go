package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/check/reproduce"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/site/fetch"
)

func (a *app) reproduceCommand() *cobra.Command {
	var allowPrivate bool
	cmd := &cobra.Command{
		Use:   "reproduce DIR|URL",
		Short: "Rebuild the site and compare it with a deployed one",
		Long: `Reproduce, run in a clone, rebuilds the site in memory and names each file that
differs from a folder or a live site. It calls a deployment older only if it has
rebuilt an earlier commit to the very same bytes.

It exits 0 if the two are identical, 1 if not, and 3 if another version of
passport built the deployed site; it then prints the command that runs that one.`,
		Example: `  passport reproduce https://you.github.io/registry
  passport reproduce site`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.reproduce(cmd.Context(), args[0], allowPrivate)
		},
	}
	allowPrivateFlag(cmd, &allowPrivate)
	return cmd
}

func (a *app) reproduce(ctx context.Context, address string, allowPrivate bool) error {
	dir, err := content.FindRoot(".")
	if err != nil {
		return err
	}
	deployed, err := fetch.Open(address, allowPrivate)
	if err != nil {
		return err
	}
	defer deployed.Close()

	report, err := reproduce.Run(ctx, dir, deployed)
	if err != nil {
		return err
	}
	return a.resultWithVerdict(report.Err(os.Args[1:]), report, func() {
		for _, difference := range report.Differences {
			sayf("%-7s  %s", difference.Kind, difference.Path)
		}
		if report.Verdict == reproduce.Identical {
			sayf("Identical: %s, byte for byte.", text.Count(report.Files, "file"))
		}
	})
}
