package workspace

import (
	"context"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/store"
)

// GitCommand returns a git command that acts on the registry, from whatever folder it is typed in.
func (w *Workspace) GitCommand(args ...string) string {
	return text.ShellWords(append([]string{"git", "-C", w.Dir}, args...)...)
}

// RestoreCommand returns the command that writes a commit's files to the work tree, and removes none.
func (w *Workspace) RestoreCommand(commit string, paths ...string) string {
	return w.GitCommand(append([]string{"restore", "--overlay", "--source=" + commit, "--"}, paths...)...)
}

// commandsToRestore returns the commands that mend the log, if some commit, such as a revert, removed
// evidence that it needs.
func (w *Workspace) commandsToRestore(ctx context.Context) []string {
	var commands []string
	for _, commit := range w.harmfulRemovals(ctx) {
		for _, parent := range w.Repo.Parents(ctx, commit) {
			commands = append(commands, w.RestoreCommand(parent, store.Dir))
		}
	}
	return commands
}

// harmfulRemovals returns, newest first, the commits that removed a file which the log's faults name.
// It serves only a hint, so it returns none if it cannot find out.
func (w *Workspace) harmfulRemovals(ctx context.Context) []string {
	named := w.wordsOfFaults()
	rewrites, err := w.Repo.Rewrites(ctx, w.Repo.FirstCommitWith(ctx, store.JWKSFile), store.Dir)
	if err != nil {
		return nil
	}

	var commits []string
	for _, rewrite := range slices.Backward(rewrites) {
		// A fault names a file by its path, or a receipt by the start of its id, which ends its name.
		stem := strings.TrimSuffix(path.Base(rewrite.Path), ".json")
		shortID := stem[strings.LastIndex(stem, "-")+1:]
		isNamed := named[rewrite.Path] || named[shortID]
		if rewrite.Kind != git.Removed || !isNamed || w.Exists(rewrite.Path) {
			continue
		}
		// Only a file's newest removal counts.
		delete(named, rewrite.Path)
		delete(named, shortID)
		if !slices.Contains(commits, rewrite.Commit) {
			commits = append(commits, rewrite.Commit)
		}
	}
	return commits
}

// wordsOfFaults returns the words of all the log's faults, of which an error shows only the first few.
func (w *Workspace) wordsOfFaults() map[string]bool {
	root, err := store.TrustedRoot(w.FS())
	if err != nil {
		return nil
	}
	_, faults, err := store.Check(w.FS(), root)
	if err != nil {
		return nil
	}
	isSeparator := func(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == ':' }
	words := map[string]bool{}
	for _, fault := range faults {
		for _, word := range strings.FieldsFunc(fault.Message, isSeparator) {
			words[word] = true
		}
	}
	return words
}
