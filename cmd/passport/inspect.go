package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/atomicfile"
	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/observe"
	"github.com/passport/passport/internal/problem"
	"github.com/passport/passport/internal/report"
	"github.com/passport/passport/internal/schematree"
	"github.com/passport/passport/internal/surface"
	"github.com/passport/passport/internal/text"
)

func (a *app) inspectCommand() *cobra.Command {
	var src sourceFlags
	var wait time.Duration
	var output, protocol string
	cmd := &cobra.Command{
		Use:   "inspect (URL | -- COMMAND...)",
		Short: "List what an MCP server exposes",
		Long: `Inspect lists a server's tools, resources, templates and prompts, at any revision
from 2024-11-05 to 2026-07-28, over Streamable HTTP, legacy SSE or stdio. It never
calls a tool. A command gets only a few harmless variables and those of --env.

It exits 0 if every list was read whole, and 3 if not. With -o, either is saved.`,
		Example: `  passport inspect https://weather.example/mcp -o before.json
  passport inspect https://weather.example/mcp --token-env WEATHER_TOKEN
  passport inspect -- npx -y @modelcontextprotocol/server-everything`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if args = src.take(cmd, args); len(args)+min(len(src.Command), 1) != 1 || protocol != "mcp" {
				return problem.Usagef("inspect takes the URL of an MCP server, or its command after --").Hintf(`see "passport inspect --help"`)
			}
			src.URL = strings.Join(args, "")
			o, err := src.observe(cmd.Context(), wait)
			if err != nil {
				return err
			}
			if output != "" {
				if err := save(output, o); err != nil {
					return err
				}
			}
			return a.resultThen(incomplete(o, "the server"), o, func() { printObservation(o) })
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "save the observation to this `file`, for diff")
	cmd.Flags().StringVar(&protocol, "type", "mcp", "what the URL speaks")
	src.register(cmd)
	allowLiteralFlag(cmd, &src.AllowLiteral)
	timeoutFlag(cmd, &wait)
	return cmd
}

// observe looks at a server that the user has just named, so its command may run.
func (f *sourceFlags) observe(ctx context.Context, wait time.Duration) (*surface.Observation, error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	job, err := observe.Prepare(f.Source, nil, observe.Options{AllowExec: true, Timeout: wait})
	if err != nil {
		return nil, err
	}
	return job.Run(ctx)
}

func save(file string, v any) error {
	data, err := canon.Format(v)
	if err == nil {
		err = atomicfile.WriteFile(file, []byte(text.VisibleJSON(string(data))))
	}
	if err != nil {
		return problem.Usagef("%w", err)
	}
	return nil
}

// incomplete returns the error for an observation that is not of everything.
func incomplete(o *surface.Observation, who string) error {
	p := o.MCP()
	if p.Status == surface.Valid {
		return nil
	}
	err := problem.Unknownf("%s was not observed in full (%s): %s", who, p.Status, text.Visible(cmp.Or(p.Reason, "a list is incomplete")))
	if p.Status == "auth_required" && !p.Observer.Authenticated {
		return err.Hintf("--token-env names a variable that holds a bearer token")
	}
	return err
}

func printObservation(o *surface.Observation) {
	p := o.MCP()
	rows := [][]string{{"Server", o.Subject.InputURL + text.ShellWords(o.Subject.Command...)}, {"State", p.Status}}
	if p.Answered() {
		identity := o.Server.Identity.Decoded()
		rows = append(rows, []string{"Protocol", p.Revision + " over " + p.Transport}, []string{"Declares", firstLine(identity, "name") + " " + firstLine(identity, "version")})
	}
	if o.Server.Instructions.Value != nil {
		rows = append(rows, []string{"Instructions", firstLine(o.Server.Instructions.Decoded())})
	}
	for _, name := range slices.Sorted(maps.Keys(p.Challenges)) {
		rows = append(rows, []string{name, p.Challenges[name]})
	}
	table(append(rows, []string{"Fingerprint", o.Fingerprints.Passport.Value}))

	for _, l := range o.Lists {
		fmt.Println()
		switch noun := surface.Noun(l.Kind); l.Status {
		case surface.NotAdvertised:
			sayf("No %ss are advertised.", noun)
		case surface.Unsupported:
			sayf("The %ss were not observed: they are advertised, but cannot be listed.", noun)
		case surface.Incomplete:
			sayf("At least %s; the list stopped short (%s)", text.Count(l.Count, noun), l.TruncatedReason)
		default:
			sayf("%s, complete", text.Count(l.Count, noun))
		}
		rows = nil
		for _, c := range o.Of(l.Kind) {
			rows = append(rows, []string{"-", firstLine(c.Key), firstLine(c.Normal(), "description")})
			for _, note := range c.Notes {
				rows = append(rows, []string{"", "", "note: " + note})
			}
		}
		table(rows)
	}
}

// firstLine returns the start of a text within a value.
func firstLine(v any, path ...string) string {
	const most = 70
	found, _ := schematree.At(v, path...)
	whole, _ := found.(string)
	line, _, _ := strings.Cut(strings.TrimSpace(whole), "\n")
	if line = fmt.Sprintf("%.*s", most, line); line != strings.TrimSpace(whole) {
		line += "…"
	}
	return report.Plain(line)
}
