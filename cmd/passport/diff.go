package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/base/userfile"
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/diff/contain"
	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/diff/schemadiff"
	"github.com/passport/passport/internal/gate"
	"github.com/passport/passport/internal/model/surface"
)

type diffFlags struct {
	sourceFlags
	compare   compare.Options
	timeout   time.Duration
	markdown  bool
	failOn    string
	direction string
	dialect   string
}

func (a *app) diffCommand() *cobra.Command {
	var f diffFlags
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Say what changed between two observations, and what breaks",
		Long: `Diff compares two saved observations, passports, live URLs or local documents
such as OpenAPI. Inputs must still accept every old request, and outputs stay
valid for old consumers. A breaking schema change comes with an example that a
validator has confirmed.

It exits 1 if something breaks, 3 if a side was not observed in full or only one
had credentials, and else 0.
With --schema it compares two bare JSON Schemas by pure containment, and exits 0
if they are compatible, 1 if not, and 3 if there is neither a proof nor an example.`,
		Example: `  passport diff before.json after.json
  passport diff before.json https://weather.example/mcp --markdown
  passport diff v1/openapi.yaml v2/openapi.yaml
  passport diff --schema input old.json new.json --json`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if hasAnyFlag(cmd, "schema") {
				return a.diffSchemas(args[0], args[1], &f)
			}
			return a.diffObservations(cmd.Context(), args[0], args[1], &f)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.markdown, "markdown", false, "print the result as Markdown")
	flags.StringVar(&f.failOn, "fail-on", "breaking", "the lowest `class` that exits 1")
	flags.StringVar(&f.direction, "schema", "", "compare two bare schemas, as `input` or output")
	flags.StringVar(&f.dialect, "dialect", "", "the `dialect` of a bare schema that names none: draft-07, 2019-09 or 2020-12")
	strictFlag(cmd, &f.compare)
	f.register(cmd)
	timeoutFlag(cmd, &f.timeout)
	cobra.CheckErr(flags.MarkHidden("env"))
	return cmd
}

func (a *app) diffObservations(ctx context.Context, oldAddress, newAddress string, f *diffFlags) error {
	threshold, err := gate.ParseThreshold(f.failOn)
	if err != nil {
		return problem.Usagef("--fail-on: %w", err)
	}
	old, err := a.observeSide(ctx, oldAddress, f)
	if err != nil {
		return err
	}
	current, err := a.observeSide(ctx, newAddress, f)
	if err != nil {
		return err
	}

	comparison := compare.Observations(old, current, f.compare)
	verdict := gate.DiffVerdict(old, current, comparison, threshold)
	return a.resultWithVerdict(verdict, comparison, func() {
		if f.markdown {
			fmt.Printf("**%s**\n\n%s", comparison.Summary, report.Markdown(comparison.Changes, comparison.Notes))
		} else {
			fmt.Printf("%s%s\n", report.Terminal(comparison.Changes, comparison.Notes), comparison.Summary)
		}
	})
}

func (a *app) observeSide(ctx context.Context, address string, f *diffFlags) (*surface.Observation, error) {
	source := f.source(nil)
	source.URL = address
	return gate.ObserveSide(ctx, source, a.observeOptions(f.timeout))
}

func (a *app) diffSchemas(oldFile, newFile string, f *diffFlags) error {
	dialect := contain.Dialects[f.dialect]
	if f.dialect != "" && dialect == "" {
		return problem.Usagef("--dialect: want draft-07, 2019-09 or 2020-12")
	}
	old, err := userfile.Parse(oldFile, contain.MaxSize, contain.Parse)
	if err != nil {
		return err
	}
	current, err := userfile.Parse(newFile, contain.MaxSize, contain.Parse)
	if err != nil {
		return err
	}
	direction := compare.Direction(f.direction)
	if direction != compare.Input && direction != compare.Output {
		return problem.Usagef("--schema: want input or output")
	}

	answer := compare.BareSchemas(old, current, direction, dialect)
	return a.resultWithVerdict(answer.Err(), answer, func() { printSchemaAnswer(answer, direction) })
}

func printSchemaAnswer(answer *compare.SchemaAnswer, direction compare.Direction) {
	// Every value of the inner schema must be one of the outer.
	inner := "old"
	outer := "new"
	if direction == compare.Output {
		inner, outer = outer, inner
	}
	switch {
	case answer.Compatible == nil:
		sayf("Needs review: %s.", schemadiff.Doubt(answer.Reason))
	case *answer.Compatible:
		sayf("Compatible: the %s schema accepts every value that the %s one does.", outer, inner)
	default:
		example := text.VisibleJSON(string(answer.Example))
		sayf("Breaking: the %s schema accepts this, and the %s one refuses it: %s", inner, outer, example)
	}
}
