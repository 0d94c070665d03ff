package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/gate/uses"
)

func (a *app) usesCommand() *cobra.Command {
	var server string
	cmd := &cobra.Command{
		Use:   "uses NAME",
		Short: "Find the lines of a project that mention a tool",
		Long: `Uses searches the text files in and below this folder, less lockfiles and those
that git ignores. It finds a tool's whole name, alone or in a form such as
mcp__SERVER__TOOL, and prints no more of a line than that.

It exits 0 if the name is mentioned, 1 if it is not, and 3 if it found no
mention but could not search every file.`,
		Example: `  passport uses browser_run_code
  passport uses browser_run_code --server playwright
  passport -C ../project uses mcp__playwright__browser_run_code`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			name := uses.ParseName(args[0])
			name.Server = cmp.Or(server, name.Server)
			return a.findUses(cmd.Context(), name)
		},
	}
	cmd.Flags().StringVar(&server, "server", "", "the `name` of the tool's server, which also finds SERVER_TOOL and leaves out other servers")
	return cmd
}

func (a *app) findUses(ctx context.Context, name uses.Name) error {
	if name.Tool == "" {
		return problem.Usagef("the tool's name is empty")
	}
	found, err := uses.Find(ctx, ".", []uses.Name{name})
	mentions := found[name]
	if err != nil && len(mentions) == 0 {
		return err
	}
	if err != nil {
		warnf("%v", err)
	}
	isCut := len(mentions) == uses.MaxMentions
	if isCut {
		warnf("the search stopped at %s", text.Count(uses.MaxMentions, "line"))
	}

	var verdict error
	if len(mentions) == 0 {
		verdict = problem.Invalidf("no file mentions %s", text.Quote(name.Tool))
	}
	result := map[string]any{"tool": name.Tool, "server": name.Server, "mentions": mentions, "complete": err == nil && !isCut}
	return a.resultWithVerdict(verdict, result, func() {
		for _, mention := range mentions {
			sayf("%s:%d: %s", mention.File, mention.Line, mention.Text)
		}
	})
}
