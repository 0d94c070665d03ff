package main

import (
	"os"
	"path"
	"slices"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/base/version"
	"github.com/passport/passport/internal/check/reproduce"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/signed/receipt"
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
		Example: "  passport reproduce https://you.github.io/registry\n  passport reproduce site",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := content.FindRoot(".")
			if err != nil {
				return err
			}
			deployed, err := fetch.Open(args[0], allowPrivate)
			if err != nil {
				return err
			}
			defer deployed.Close()
			report, err := reproduce.Run(cmd.Context(), dir, deployed)
			if err != nil {
				return err
			}
			return a.resultThen(reproduceError(report), report, func() {
				for _, d := range report.Differences {
					sayf("%-7s  %s", d.Kind, d.Path)
				}
				if report.Verdict == reproduce.Identical {
					sayf("Identical: %s, byte for byte.", text.Count(report.Files, "file"))
				}
			})
		},
	}
	allowPrivateFlag(cmd, &allowPrivate)
	return cmd
}

func reproduceError(r *reproduce.Report) error {
	differ := problem.Invalidf("the deployed site differs in %s", text.Count(len(r.Differences), "file"))
	switch {
	case r.Verdict == reproduce.Identical:
		return nil
	case r.Verdict == reproduce.OtherGenerator:
		return problem.Unknownf("passport %s built that site, and this is %s", r.Generator, version.Number).
			Hintf("run: go run %s/cmd/passport@v%s %s", version.Module, r.Generator, text.ShellWords(os.Args[1:]...))
	case r.Verdict == reproduce.Older:
		return problem.Invalidf("the deployed site is older: it is exactly the site of commit %s", receipt.Short(string(r.Commit)))
	case r.Ahead:
		return differ.Hintf(`it claims a longer log than this clone has; "git pull", and try again`)
	case !slices.ContainsFunc(r.Differences, func(d reproduce.Difference) bool { return d.Kind != reproduce.Changed || path.Ext(d.Path) != ".html" }):
		return differ.Hintf("only HTML differs, and the signed files are intact; some hosts rewrite pages, so go by passport.json")
	}
	return differ
}
