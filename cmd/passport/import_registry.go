package main

import (
	"context"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
)

var isWebAddress = regexp.MustCompile(`^(?i:https?)://`).MatchString

// checkArgs refuses a flag that would have no effect on what is imported.
func (f *importFlags) checkArgs(cmd *cobra.Command, args []string) error {
	forFile := []string{"project", "allow-literal", "replace", "publish-authenticated"}
	forURL := []string{"search", "limit", "keep"}

	if f.sync && len(args) > 0 {
		return problem.Usagef("--sync takes no file or URL").Hintf("--keep stores a selection for it")
	}
	if f.sync {
		return refuseFlags(cmd, slices.Concat(forFile, forURL, []string{"allow-private"}), "--sync")
	}
	if err := cobra.ExactArgs(1)(cmd, args); err != nil {
		return err
	}
	if isWebAddress(args[0]) {
		return refuseFlags(cmd, forFile, "a registry's URL")
	}
	return refuseFlags(cmd, forURL, "a file")
}

func refuseFlags(cmd *cobra.Command, names []string, what string) error {
	for _, name := range names {
		if cmd.Flags().Changed(name) {
			return problem.Usagef("--%s does not go with %s", name, what)
		}
	}
	return nil
}

func (a *app) importSelection(ctx context.Context, w *workspace.Workspace, url string, f *importFlags) error {
	selection := f.selection
	selection.URL = url
	selection.AllowPrivate = f.allowPrivate
	if selection.Limit == 0 {
		return problem.Usagef("--limit: want at least 1")
	}
	key, err := selection.Normalize()
	if key == "url" {
		return problem.Usagef("%w", err)
	}
	if err != nil {
		return problem.Usagef("--%s: %w", key, err)
	}

	results, err := subjects.ImportSelection(ctx, w, selection, f.keep)
	if err != nil {
		return err
	}
	var verdict error
	if !f.keep && !slices.ContainsFunc(results, subjects.SyncResult.IsInStep) {
		verdict = problem.Usagef("no server was imported")
	}
	return a.resultWithVerdict(verdict, map[string]any{"subjects": results}, func() {
		printSyncResults(results)
		if f.keep {
			sayf("Each run now keeps this selection in step.")
		}
		if verdict == nil {
			sayf(`Next: "passport run"`)
		}
	})
}

func (a *app) syncSelections(ctx context.Context, w *workspace.Workspace) error {
	results, failures := subjects.Sync(ctx, w)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return a.resultWithVerdict(failures, map[string]any{"subjects": results}, func() {
		if len(w.Config.Selections) == 0 {
			sayf(`There is no selection to keep in step; "passport import URL --keep" stores one.`)
			return
		}
		printSyncResults(results)
	})
}

func printSyncResults(results []subjects.SyncResult) {
	counts := map[subjects.SyncAction]int{}
	for _, result := range results {
		counts[result.Action]++
		if result.Action != subjects.Unchanged {
			sayf("%s", result)
		}
	}
	sayf("%d registered, %d updated, %d stopped, %d unchanged, %d skipped.", counts[subjects.Added],
		counts[subjects.Updated], counts[subjects.Stopped], counts[subjects.Unchanged], counts[subjects.Skipped])
}
