package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/base/userfile"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/diff/contain"
	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/diff/schemadiff"
	"github.com/passport/passport/internal/gate"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/release"
)

type diffFlags struct {
	sourceFlags
	packages packageFlags
	// packageArgs are for each side that is a package.
	packageArgs []string
	// command is the new side, if that is one.
	command   []string
	registry  registryFlags
	compare   compare.Options
	timeout   time.Duration
	style     report.Style
	failOn    string
	direction string
	dialect   string
}

func (a *app) diffCommand() *cobra.Command {
	var f diffFlags
	cmd := &cobra.Command{
		Use:   "diff OLD (NEW [-- ARGS...] | -- COMMAND...)",
		Short: "Say what changed between two observations, and what breaks",
		Long: `Diff compares two saved observations, passports, lockfiles, live URLs, releases of
a package, or local documents such as OpenAPI. REVISION:PATH names a file in git.
Inputs must still accept every old request, and outputs stay valid for old
consumers. A breaking schema change comes with an example that a validator has
confirmed. A package runs in a sandbox, as for inspect, with the ARGS.

A side may also be a state in a registry, as SLUG@WHEN (see show), or the URL of a
passport. Such a comparison is made under today's rules, and is not signed.

The report has breaks, then what is new for a model to read, then what was
reworded. It counts the rest, which --all and --json list.

It exits 1 if something breaks, 3 if a side was not observed in full or only one
had credentials, and else 0.
With --schema it compares two bare JSON Schemas by pure containment, and exits 0
if they are compatible, 1 if not, and 3 if there is neither a proof nor an example.`,
		Example: `  passport diff before.json after.json
  passport diff before.json https://weather.example/mcp --markdown
  passport diff npm:@playwright/mcp@0.0.68 npm:@playwright/mcp@0.0.82
  passport diff weather@2026-03-01 weather@2026-06-01
  passport diff https://you.github.io/registry/e/weather/ https://weather.example/mcp
  passport diff notes@1.4.0 -- node server.js
  passport diff main:openapi.yaml openapi.yaml
  passport diff main:passport.lock.json passport.lock.json
  passport diff --schema input old.json new.json --json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.ArgsLenAtDash() == 2 && slices.ContainsFunc(args[:2], release.IsName) {
				args, f.packageArgs = splitAtDashes(cmd, args)
			}
			// A lone word after the dashes is a file, as it is for any other program.
			if cmd.ArgsLenAtDash() == 1 && len(args) > 1 && !isDocument(args[1:]) {
				f.command = args[1:]
				return a.diffObservations(cmd.Context(), args[0], "", &f)
			}
			if err := cobra.ExactArgs(2)(cmd, args); err != nil {
				return problem.Usagef("%w", err).Hintf(`see "passport diff --help"`)
			}
			if hasAnyFlag(cmd, "schema") {
				return a.diffSchemas(args[0], args[1], &f)
			}
			return a.diffObservations(cmd.Context(), args[0], args[1], &f)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.style.Markdown, "markdown", false, "print the result as Markdown")
	allFlag(cmd, &f.style.All)
	flags.StringVar(&f.failOn, "fail-on", "breaking", "the lowest `class` that exits 1: breaking, needs-review, non-breaking, informational or never")
	flags.StringVar(&f.direction, "schema", "", "compare two bare schemas, for a `use`: input or output")
	flags.StringVar(&f.dialect, "dialect", "", "the `dialect` of a bare schema that names none: draft-07, 2019-09 or 2020-12")
	strictFlag(cmd, &f.compare)
	f.register(cmd)
	f.packages.register(cmd)
	f.registry.registerBesideSources(cmd, "the `registry` that has the states: a clone, a built site or a site's URL "+
		"(default: the clone that you are in)")
	timeoutFlag(cmd, &f.timeout)
	return cmd
}

func (a *app) diffObservations(ctx context.Context, oldAddress, newAddress string, f *diffFlags) error {
	threshold, err := gate.ParseThreshold(f.failOn)
	if err != nil {
		return problem.Usagef("--fail-on: %w", err)
	}
	oldLock, currentLock, err := readLockfiles(ctx, oldAddress, newAddress)
	if err != nil {
		return err
	}
	if oldLock != nil {
		changed := gate.DiffLockfiles(oldLock, currentLock, f.compare)
		return a.resultWithVerdict(changed.Err(threshold), changed, func() { fmt.Print(changed.Report(f.style)) })
	}

	f.registry.reader.AllowPrivate = f.plain.AllowPrivate
	old := &gate.Side{Source: f.side(oldAddress)}
	current := &gate.Side{Source: f.side(newAddress)}
	if f.command != nil {
		current.Source = f.sourceAt("", f.command)
	}
	sides := gate.Sides{Old: old, New: current, Registry: f.registry.address, Trust: f.registry.reader}
	if err := sides.Read(ctx, f.packages.apply(a.observeOptions(f.timeout))); err != nil {
		return err
	}
	printWarnings(sides.Warnings)

	printStderr("old", old.Observation.Stderr)
	printStderr("new", current.Observation.Stderr)
	comparison := compare.Observations(old.Observation, current.Observation, f.compare)
	verdict := gate.DiffVerdict(old.Observation, current.Observation, comparison, threshold)
	return a.resultWithVerdict(verdict, sides.Answer(comparison), func() {
		fmt.Print(sides.Report(f.style))
		summary := comparison.String()
		if comparison.State == change.Unchanged && verdict != nil {
			summary = "no change in what was read"
		}
		changes := f.style.Changes(comparison.Changes, comparison.Notes)
		if f.style.Markdown {
			fmt.Printf("**%s**\n\n%s", summary, changes)
		} else {
			fmt.Printf("%s%s\n", changes, summary)
		}
	})
}

// readLockfiles returns both sides if they are lockfiles, and neither if they are not.
func readLockfiles(ctx context.Context, oldName, newName string) (old, current *gate.Lockfile, err error) {
	old, err = gate.ReadIfLockfile(ctx, oldName)
	if err != nil {
		return nil, nil, err
	}
	current, err = gate.ReadIfLockfile(ctx, newName)
	if err != nil {
		return nil, nil, err
	}
	if (old == nil) != (current == nil) {
		return nil, nil, problem.Usagef("only one side is a lockfile that can be read").
			Hintf(`"passport check" compares a lockfile with its servers`)
	}
	return old, current, nil
}

// isDocument reports whether the words after the dashes are one URL, or one file that is no program.
func isDocument(words []string) bool {
	if len(words) != 1 {
		return false
	}
	info, err := os.Stat(words[0])
	return userfile.IsURL(words[0]) || err == nil && info.Mode()&0o111 == 0
}

// side returns the source of one side. What is said of a package does not apply to a side that is none.
func (f *diffFlags) side(address string) target.Source {
	if release.IsName(address) {
		return f.sourceAt(address, f.packageArgs)
	}
	source := f.sourceAt(address, nil)
	source.Bin = ""
	source.Env = nil
	source.Network = false
	return source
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
