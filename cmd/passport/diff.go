package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/diff/contain"
	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/diff/schemadiff"
	"github.com/passport/passport/internal/gate"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/site/fetch"
)

func (a *app) diffCommand() *cobra.Command {
	var src sourceFlags
	var opts compare.Options
	var wait time.Duration
	var markdown bool
	var failOn, direction, dialect string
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
			if src.parse(); cmd.Flags().Changed("schema") {
				return a.diffSchemas(direction, dialect, args)
			}
			threshold, err := gate.ParseThreshold(failOn)
			if err != nil {
				return problem.Usagef("--fail-on: %w", err)
			}
			var sides [2]*surface.Observation
			for i, arg := range args {
				if sides[i], err = src.observe(cmd.Context(), arg, wait); err != nil {
					return err
				} else if refused := unusable(sides[i], arg); refused != nil && !fetch.IsURL(arg) {
					return problem.Usagef("%w", refused)
				}
			}
			c := compare.Observations(sides[0], sides[1], opts)
			return a.resultThen(diffVerdict(c, threshold, sides), c, func() {
				if markdown {
					fmt.Printf("**%s**\n\n%s", c.Summary, report.Markdown(c.Changes, c.Notes))
				} else {
					fmt.Printf("%s%s\n", report.Terminal(c.Changes, c.Notes), c.Summary)
				}
			})
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&markdown, "markdown", false, "print the result as Markdown")
	flags.StringVar(&failOn, "fail-on", "breaking", "the lowest `class` that exits 1")
	flags.StringVar(&direction, "schema", "", "compare two bare schemas, as `input` or output")
	flags.StringVar(&dialect, "dialect", "", "the `dialect` of a bare schema that names none: draft-07, 2019-09 or 2020-12")
	strictFlag(cmd, &opts)
	src.register(cmd)
	timeoutFlag(cmd, &wait)
	cobra.CheckErr(flags.MarkHidden("env"))
	return cmd
}

func strictFlag(cmd *cobra.Command, opts *compare.Options) {
	cmd.Flags().BoolVar(&opts.Strict, "strict", false, "judge by pure containment, under which a new optional parameter can break")
}

func diffVerdict(c *change.Comparison, threshold change.Class, sides [2]*surface.Observation) error {
	unknown := cmp.Or(incomplete(sides[1], "the new side"), incomplete(sides[0], "the old side"))
	if unknown == nil && slices.ContainsFunc(c.Changes, change.Change.Unobserved) {
		unknown = problem.Unknownf("a part of the old side was not observed on the new")
	}
	if unknown == nil && compare.ObserversDiffer(sides[0], sides[1]) && !c.Highest.AtLeast(threshold) {
		return problem.Unknownf("one side was observed with credentials and the other without, so they were not compared").Hintf("observe both in the same way; every variable counts as a credential")
	}
	switch {
	case c.Highest.AtLeast(threshold) && (unknown == nil || c.Highest == change.Breaking):
		return problem.Invalidf("the highest class of change is: %s", c.Highest.Words())
	case sides[1].Status == surface.Valid && sides[0].Conclusive && !slices.ContainsFunc(sides[0].Parts, surface.Part.Found):
		return nil // that it has opened up, or has appeared, is all there is to find out
	}
	return unknown
}

func (a *app) diffSchemas(direction, dialect string, files []string) (err error) {
	checker := contain.NewChecker(contain.Budget)
	if checker.Dialect = contain.Dialects[dialect]; dialect != "" && checker.Dialect == "" {
		return problem.Usagef("--dialect: want draft-07, 2019-09 or 2020-12")
	}
	var schemas [2]any
	for i, file := range files {
		if schemas[i], err = parseFile(file, contain.MaxSize, contain.Parse); err != nil {
			return err
		}
	}
	accepts, refuses := "old", "new"
	switch direction {
	case "output":
		schemas[0], schemas[1], accepts, refuses = schemas[1], schemas[0], refuses, accepts
	case "input":
	default:
		return problem.Usagef("--schema: want input or output")
	}
	answer := struct {
		Compatible  *bool           `json:"compatible"`
		Example     json.RawMessage `json:"example,omitzero"`
		Reason      string          `json:"reasonCode,omitempty"`
		RuleVersion string          `json:"ruleVersion"`
	}{RuleVersion: compare.RuleVersion}
	words := "Compatible: the " + refuses + " schema accepts every value that the " + accepts + " one does."
	switch r := checker.Counterexample(schemas[0], schemas[1]); r.Answer {
	case contain.None:
		answer.Compatible = new(true)
	case contain.Found:
		answer.Compatible, answer.Example, err = new(false), canon.Encode(r.Example), problem.Invalidf("the change is breaking")
		words = fmt.Sprintf("Breaking: the %s schema accepts this, and the %s one refuses it: %s", accepts, refuses, text.VisibleJSON(string(answer.Example)))
	default:
		answer.Reason, err = string(r.Reason), problem.Unknownf("there is neither a proof nor an example")
		words = "Needs review: " + schemadiff.Doubt(r.Reason) + "."
	}
	return a.resultThen(err, answer, func() { sayf("%s", words) })
}
