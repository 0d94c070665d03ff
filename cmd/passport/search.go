package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/check/search"
)

func (a *app) searchCommand() *cobra.Command {
	var f registryFlags
	var limit int
	cmd := &cobra.Command{
		Use:   "search WORDS...",
		Short: "Find tools across all the services of a registry",
		Long: `Search looks through the newest signed inventory of every service, for tools that
have all the words in their name, description, parameters or hints, or in the slug
of their service. API operations, agents' skills and forms count as tools.

A word matches whole words, with any common English ending. The hints are
read-only, destructive, idempotent and open-world, and their opposites, such as
"not destructive". They match what a tool declares, which may be false or absent.

It exits 0 if a tool matches, 1 if none does, and 3 if none does but some service's
tools are not all known.`,
		Example: `  passport search who can delete things
  passport search destructive file
  passport search screenshot --registry https://you.github.io/registry --jwks jwks.json`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, words []string) error {
			return a.search(cmd.Context(), strings.Join(words, " "), limit, &f)
		},
	}
	cmd.Flags().IntVar(&limit, "limit", 50, "the most tools to list, or 0 for all")
	f.register(cmd)
	return cmd
}

func (a *app) search(ctx context.Context, words string, limit int, f *registryFlags) error {
	if limit < 0 {
		return problem.Usagef("--limit: want a number of tools, or 0 for all")
	}
	query, err := search.ParseQuery(words)
	if err != nil {
		return err
	}
	log, done, err := f.readLog(ctx)
	if err != nil {
		return err
	}
	defer done()
	result, err := search.Run(ctx, log, query, limit)
	if err != nil {
		return err
	}
	return a.resultWithVerdict(result.Err(), result, func() { printSearch(result) })
}

func printSearch(result *search.Result) {
	if len(result.Matches) > 0 {
		rows := [][]string{{"SERVICE", "TOOL", "FOUND IN", "DECLARES", "DESCRIPTION"}}
		for _, match := range result.Matches {
			rows = append(rows, matchRow(match))
		}
		printTable(rows)
		fmt.Println()
	}

	found := text.Count(result.Total, "tool") + " in the " + text.Count(result.Searched, "service") + " searched"
	if len(result.Matches) < result.Total {
		found += fmt.Sprintf("; --limit 0 lists the other %d", result.Total-len(result.Matches))
	}
	rows := [][]string{{"Found", found}}
	const maxGapsShown = 10
	for i, gap := range result.Gaps {
		if i == maxGapsShown {
			rows = append(rows, []string{"Not known", fmt.Sprintf("%d more, which --json lists", len(result.Gaps)-i)})
			break
		}
		rows = append(rows, []string{"Not known", gap.Slug + ": " + gap.Reason})
	}
	printTable(append(rows, basisRows(result.Log)...))
}

func matchRow(match search.Match) []string {
	var fields []string
	for _, field := range match.FoundIn {
		fields = append(fields, string(field))
	}
	service := strings.TrimSuffix(match.Slug+"@"+firstLine(match.Release), "@")
	return []string{service, firstLine(match.Name), strings.Join(fields, ", "), strings.Join(match.Hints, ", "), firstLine(match.Description)}
}
