package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe"
	"github.com/passport/passport/internal/site/fetch"
)

func (a *app) inspectCommand() *cobra.Command {
	var src sourceFlags
	var wait time.Duration
	var output string
	cmd := &cobra.Command{
		Use:   "inspect (URL | FILE | -- COMMAND...)",
		Short: "List what a service exposes",
		Long: `Inspect reads an origin's root page, ARD catalog and A2A card, and follows what they
declare on that origin: server cards, MCP endpoints and OpenAPI documents. It also
takes one of those by its URL, a local document, or the command of an MCP server.

A URL that ends in /mcp or /sse is an MCP endpoint; for any other, use --type mcp.
Nothing is called, run or paid. A command gets only a few harmless variables and
those of --env.

It exits 0 if all that is there was read, 1 if the named document is invalid, and
otherwise 3. With -o, any of them is saved.`,
		Example: `  passport inspect https://weather.example
  passport inspect https://weather.example/mcp -o before.json
  passport inspect https://weather.example/rpc --type mcp --token-env WEATHER_TOKEN
  passport inspect openapi.yaml
  passport inspect -- npx -y @modelcontextprotocol/server-everything`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if args = src.take(cmd, args); len(args)+min(len(src.Command), 1) != 1 {
				return problem.Usagef("inspect takes a URL, a file, or the command of an MCP server after --").Hintf(`see "passport inspect --help"`)
			}
			address := optionalArg(args, "")
			o, err := src.observe(cmd.Context(), address, wait)
			if err != nil {
				return err
			}
			if output != "" {
				if err := save(output, o); err != nil {
					return err
				}
			}
			verdict := incomplete(o, "the service")
			if o.Echoed != "" {
				verdict = hintInspectAgain(verdict, src.Source, o.Echoed)
			}
			if o.Status == surface.Invalid {
				verdict = problem.Invalidf("%w", unusable(o, cmp.Or(o.Subject.InputURL, address)))
			}
			return a.resultThen(verdict, o, func() { printObservation(o, address) })
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "save the observation to this `file`, for diff")
	src.register(cmd)
	allowLiteralFlag(cmd, &src.AllowLiteral)
	timeoutFlag(cmd, &wait)
	return cmd
}

// observe looks at a URL or a file that the user has just named, or else at their
// command, which may therefore run.
func (f *sourceFlags) observe(ctx context.Context, address string, wait time.Duration) (*surface.Observation, error) {
	if f.URL = address; address != "" && !fetch.IsURL(address) && !strings.HasPrefix(address, "${") {
		if _, err := known.OfType(f.Type); err != nil {
			return nil, problem.Usagef("type: %w", err)
		}
		o, err := parseFile(address, surface.MaxSize, func(data []byte) (*surface.Observation, error) { return observe.File(data, f.Type) })
		if errors.Is(err, fs.ErrNotExist) {
			return nil, problem.Usagef("%w", err).Hintf("a URL begins with https:// or http://")
		}
		return o, err
	}
	if err := f.check(); err != nil {
		return nil, err
	}
	job, err := observe.Prepare(f.Source, nil, observe.Options{Env: os.LookupEnv, Now: time.Now, AllowExec: true, Timeout: wait})
	if err != nil {
		return nil, err
	}
	return job.Run(ctx)
}

func save(file string, v any) error {
	data, err := canon.Format(v)
	if err == nil {
		err = disk.WriteFile(file, []byte(text.VisibleJSON(string(data))))
	}
	if err != nil {
		return problem.Usagef("%w", err)
	}
	return nil
}

// unusable returns the error for a named document that could not be read for what it holds.
func unusable(o *surface.Observation, name string) error {
	if o.Status != surface.Invalid && (o.InspectedAt != "" || o.Status != surface.TooLarge && o.Status != surface.UnsupportedVersion) {
		return nil
	}
	return fmt.Errorf("%s: not a usable %s: %s", text.Visible(name), known.Protocols.PartNoun(o.Protocols[0].Name), text.Visible(o.Reason))
}

// incomplete returns the error for an observation that is not of everything.
func incomplete(o *surface.Observation, who string) error {
	if o.Status == surface.Valid {
		return nil
	}
	err := problem.Unknownf("%s was not observed in full (%s): %s", who, o.Status, text.Visible(o.Reason))
	noPage := slices.ContainsFunc(o.Parts, func(p surface.Part) bool { return p.ID == string(surface.WebMCP) && !p.Answered() })
	switch byPage := len(o.Parts) > 1 && o.InspectedAt != ""; {
	case o.Echoed != "":
		return err.Hintf("if that may be published, add --allow-echo %s", o.Echoed)
	case byPage && (noPage || o.Status != surface.Truncated) && o.Status != surface.Unreachable:
		return err.Hintf("for an MCP endpoint or a document at an unusual path, use --type %s", known.Types())
	case o.Status == surface.AuthRequired && !o.Observer.Authenticated:
		return err.Hintf("--token-env names a variable that holds a bearer token")
	}
	return err
}
