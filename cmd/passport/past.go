package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/check/reader"
	"github.com/passport/passport/internal/check/verifyfile"
)

// registryFlags name the registry that a reader asks, and what the reader trusts.
type registryFlags struct {
	// takesNewest is [reader.Ref.TakesNewest].
	takesNewest bool

	address string
	reader  verifyfile.Reader
}

const registryUsage = "the `registry` to read: a clone, a built site or a site's URL"

func (f *registryFlags) register(cmd *cobra.Command) {
	f.registerBesideSources(cmd, registryUsage+" (default: the clone that you are in)")
	allowPrivateFlag(cmd, &f.reader.AllowPrivate)
}

// registerBesideSources is for a command that has --allow-private for its servers too. It must pass that on.
func (f *registryFlags) registerBesideSources(cmd *cobra.Command, usage string) {
	cmd.Flags().StringVar(&f.address, "registry", "", usage)
	pinFlags(cmd, &f.reader)
}

// readLog reads and checks the log, for some subjects or for all. The caller must call done.
func (f *registryFlags) readLog(ctx context.Context, slugs ...string) (log *reader.Log, done func(), err error) {
	registry, err := reader.Open(f.address, f.reader)
	if err != nil {
		return nil, nil, err
	}
	log, err = registry.Log(ctx, slugs...)
	if err != nil {
		registry.Close()
		return nil, nil, err
	}
	printWarnings(log.Warnings)
	return log, registry.Close, nil
}

// A stateFunc is the body of a command whose one argument names a state.
type stateFunc func(ctx context.Context, state *reader.State, basis reader.Basis) error

// withState returns a command's RunE, which keeps the registry open while body runs.
func (f *registryFlags) withState(body stateFunc) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		ref, err := reader.ParseRef(args[0])
		if err != nil {
			return err
		}
		ref.TakesNewest = f.takesNewest
		log, done, err := f.readLog(cmd.Context(), ref.Slug)
		if err != nil {
			return err
		}
		defer done()
		state, err := log.State(ref)
		if err != nil {
			return err
		}
		return body(cmd.Context(), state, log.Basis)
	}
}

func basisRows(basis reader.Basis) [][]string {
	return [][]string{{"Keys", basis.Keys()}, {"Complete", basis.Completeness()}}
}

func noteRows(notes []string) [][]string {
	var rows [][]string
	for _, note := range notes {
		rows = append(rows, []string{"Note", note})
	}
	return rows
}
