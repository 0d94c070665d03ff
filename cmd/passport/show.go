package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/userfile"
	"github.com/passport/passport/internal/check/reader"
	"github.com/passport/passport/internal/model/surface"
)

func (a *app) showCommand() *cobra.Command {
	var f registryFlags
	var output string
	cmd := &cobra.Command{
		Use:   "show SLUG[@WHEN]",
		Short: "Print what a service offered at some time",
		Long: `Show prints one state of a service from a registry's log, which it checks first.

WHEN is a date or a time (UTC unless it has a zone), a receipt's id or at least six
digits of it, a package's release or, failing that, the version that the server
declared. Without it, the state is the newest. Nothing is known between
observations, so a date yields the last one up to the end of that day, and names
the next. Dates are those of observation, never of publication.

With -o it saves the state with its proofs. "passport verify" checks that file
offline, and "passport diff" reads it.

It exits 0 if it found the state, 1 if the registry's evidence does not verify, 2 if
WHEN is ambiguous, and 3 if nothing is known of that time or version.`,
		Example: `  passport show weather
  passport show weather@2026-03-01 -o evidence.json
  passport show playwright@0.0.68 --registry https://you.github.io/registry --jwks jwks.json`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeSlugs,
		RunE: f.withState(func(_ context.Context, state *reader.State, basis reader.Basis) error {
			return a.show(state, basis, output)
		}),
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "save the state and its proofs to this `file`")
	f.register(cmd)
	return cmd
}

func (a *app) show(state *reader.State, basis reader.Basis, output string) error {
	observation, err := state.Observation()
	if err != nil {
		return err
	}
	if output != "" {
		file, err := state.File()
		if err != nil {
			return err
		}
		if err := userfile.WriteJSON(output, file); err != nil {
			return err
		}
	}

	answer := struct {
		State       *reader.State        `json:"state"`
		Log         reader.Basis         `json:"log"`
		Observation *surface.Observation `json:"observation"`
	}{State: state, Log: basis, Observation: observation}
	return a.result(answer, func() {
		printTable(slices.Concat(stateRows(state), basisRows(basis), noteRows(state.Notes)))
		fmt.Println()
		printObservation(observation, "")
	})
}

func stateRows(state *reader.State) [][]string {
	name := state.Ref
	if state.Current {
		name += ", the newest state"
	}
	rows := [][]string{{"Showing", name + ", " + state.Span()}}
	if state.Asked != nil {
		after := "none in this log, so nothing is known since"
		if state.Asked.After != nil {
			saw := state.Asked.After.Ref
			if state.Asked.SameAfter {
				saw = "the same"
			}
			after = state.Asked.After.Time + ", which saw " + saw + "; nothing is known in between"
		}
		rows = append(rows,
			[]string{"Asked for", state.Asked.Time},
			[]string{"Last look", state.Asked.Before.Time},
			[]string{"Next look", after})
	}
	if state.Previous != nil {
		rows = append(rows, []string{"Before it", state.Previous.Ref + ", last seen at " + state.Previous.Time})
	}
	if state.Next != nil {
		rows = append(rows, []string{"After it", state.Next.Ref + ", first seen at " + state.Next.Time + ": " + state.Next.Summary})
	}
	return append(rows, []string{"Existed by", describeExistedBy(state.ExistedBy)})
}

func describeExistedBy(proven *time.Time) string {
	if proven == nil {
		return "not proven: no checked anchor dates it, so its times are the issuer's claim"
	}
	return proven.Format(time.RFC3339) + ", as an anchor proves"
}
