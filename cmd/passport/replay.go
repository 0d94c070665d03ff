package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/check/reader"
	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/gate/replay"
	"github.com/passport/passport/internal/signed/receipt"
)

type replayFlags struct {
	registryFlags
	allowExec    bool
	allowNetwork bool
	timeout      time.Duration
	all          bool
}

func (a *app) replayCommand() *cobra.Command {
	var f replayFlags
	f.takesNewest = true
	cmd := &cobra.Command{
		Use:   "replay SLUG[@VERSION]",
		Short: "Repeat a registry's observation of a package",
		Long: `Replay installs a release from the lock that the registry recorded, with your own
npm or uv, runs it in a sandbox, and compares what it lists with what was signed.
The state is named as for show, and of several it takes the newest. A release
that did not start can be replayed too.

A receipt never grants the network, or a run without a sandbox. Only your flags do.

It exits 0 if the two are the same, 1 if they differ, and 3 if the release could
not be installed, or if they differ and the runtime is too different to tell.`,
		Example: `  passport replay playwright@0.0.82
  passport replay playwright@0.0.82 --registry https://you.github.io/registry --jwks jwks.json`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeSlugs,
		RunE: f.withState(func(ctx context.Context, state *reader.State, basis reader.Basis) error {
			return a.replay(ctx, state, basis, &f)
		}),
	}
	f.register(cmd)
	cmd.Flags().BoolVar(&f.allowExec, "allow-exec", false, "run the package with your rights if there is no sandbox")
	cmd.Flags().BoolVar(&f.allowNetwork, "allow-network", false, "give the network to a package that was recorded with it")
	timeoutFlag(cmd, &f.timeout)
	allFlag(cmd, &f.all)
	return cmd
}

func (a *app) replay(ctx context.Context, state *reader.State, basis reader.Basis, f *replayFlags) error {
	opts := a.observeOptions(f.timeout)
	opts.AllowExec = f.allowExec
	opts.AllowNetwork = f.allowNetwork
	result, err := replay.Run(ctx, state, opts)
	if err != nil {
		return err
	}
	printStderr(state.Slug, result.Stderr)

	answer := struct {
		*replay.Result
		Basis reader.Basis `json:"log"`
	}{Result: result, Basis: basis}
	return a.resultWithVerdict(result.Err(), answer, func() { printReplay(result, basis, f.all) })
}

func printReplay(result *replay.Result, basis reader.Basis, all bool) {
	rows := [][]string{
		{"State", result.State.Ref + ", first seen at " + result.State.FirstSeen},
		{"Release", result.PURL},
		{"Recorded", describeSide(result.Recorded)},
		{"Replayed", describeSide(result.Replayed)},
	}
	printTable(slices.Concat(rows, basisRows(basis), noteRows(result.State.Notes)))
	fmt.Println()

	if result.Verdict == replay.Same {
		sayf("The same as was recorded.")
		return
	}
	if result.Comparison != nil {
		style := report.Style{Minor: true, All: all}
		fmt.Print(style.Changes(result.Comparison.Changes, result.Comparison.Notes))
	}
	sayf("Not the same as was recorded.")
}

func describeSide(side replay.Side) string {
	outcome := "fingerprint " + receipt.Short(side.Fingerprint)
	if side.Reason != "" {
		outcome = side.Reason
	}
	return fmt.Sprintf("%s, %s; %s, sandbox %s", side.Status, outcome, side.Runtime, side.Sandbox)
}
