package git

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/text"
)

// A Damage is what hooks or attributes did to files that had to stay as they were.
type Damage struct {
	Files    []Change
	Causes   []string // the hooks and attributes that could have done it
	Undone   bool     // it reached a commit, which has been taken back
	Repaired bool     // the files are as they were again
}

func (d *Damage) Error() string {
	switch {
	case d.Undone:
		return d.describe() + "; the commit is undone, and the files are put back"
	case d.Repaired:
		return d.describe() + "; the files are put back"
	}
	return d.describe()
}

func (d *Damage) describe() string {
	cause := "a git hook or filter"
	if len(d.Causes) > 0 {
		cause = strings.Join(d.Causes, " or ")
	}
	what := fmt.Sprintf("%s %s %s", cause, d.Files[0].Kind, d.Files[0].Path)
	if len(d.Files) > 1 {
		what += ", and touched " + text.Count(len(d.Files)-1, "other file")
	}
	return text.Visible(what)
}

// damagedBy lists the guarded files that are not as the journal intends, in tip
// or in any other commit made on the way to it.
func (r *Repo) damagedBy(ctx context.Context, j *journal, tip string) ([]Change, error) {
	if tip == "" {
		return r.damagedIn(ctx, j, j.Base)
	}
	commits := []string{tip}
	if j.Before != "" {
		earlier, err := r.line(ctx, "rev-list", tip+"^@", "^"+j.Before)
		if err != nil {
			return nil, err
		}
		commits = append(commits, strings.Fields(earlier)...)
	}
	for _, commit := range commits {
		files, err := r.damagedIn(ctx, j, commit)
		if err != nil || len(files) > 0 {
			return files, err
		}
	}
	return nil, nil
}

// damagedIn lists the guarded files that one commit does not have as the journal intends.
func (r *Repo) damagedIn(ctx context.Context, j *journal, commit string) ([]Change, error) {
	deltas, err := r.deltas(ctx, j.Base, commit)
	if err != nil {
		return nil, err
	}
	var damaged []Change
	doubtful := maps.Clone(j.Intended)
	for _, d := range deltas {
		want, intended := j.Intended[d.Path]
		switch {
		case !intended && j.guards(d.Path):
			damaged = append(damaged, d.Change)
		case want == d.blob, want == absent && d.Kind == Removed:
			delete(doubtful, d.Path)
		}
	}

	// A blob may differ from the intended one in its line ends alone.
	names := slices.Sorted(maps.Keys(doubtful))
	var blobs []string
	for _, name := range names {
		blobs = append(blobs, doubtful[name], commit+":"+name)
	}
	contents, err := r.Contents(ctx, blobs...)
	if err != nil {
		return nil, err
	}
	for i, name := range names {
		want := contents[2*i]
		got := contents[2*i+1]
		switch {
		case sameText(want, got):
			continue
		case got == "":
			damaged = append(damaged, Change{Path: name, Kind: Removed})
		case want == "":
			damaged = append(damaged, Change{Path: name, Kind: Added})
		default:
			damaged = append(damaged, Change{Path: name, Kind: Changed})
		}
	}
	return damaged, nil
}

// commitHooks are the hooks that staging and committing can run.
var commitHooks = []string{
	"pre-commit", "prepare-commit-msg", "commit-msg", "post-commit",
	"post-index-change", "reference-transaction", "pre-auto-gc",
}

// hooks returns the files of the commitHooks that are installed.
func (r *Repo) hooks(ctx context.Context) ([]string, error) {
	dir, err := r.line(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
	if err != nil {
		return nil, err
	}
	var files []string
	for _, hook := range commitHooks {
		file := filepath.Join(dir, hook)
		info, err := os.Stat(file)
		if err == nil && (info.Mode()&0o111 != 0 || runtime.GOOS == "windows") {
			files = append(files, file)
		}
	}
	return files, nil
}

// causes names what could have changed a file: the attributes that convert its content, and then
// the given hooks.
func (r *Repo) causes(ctx context.Context, hooks []string, name string) []string {
	var causes []string
	out := r.ask(ctx, "check-attr", "-z", "filter", "ident", "working-tree-encoding", "--", name)
	// Git prints three fields for each attribute: the path, the attribute and its value.
	for rest := strings.Split(out, "\x00"); len(rest) >= 3; rest = rest[3:] {
		attribute := rest[1]
		value := rest[2]
		switch value {
		case "unspecified", "unset":
			continue
		case "set":
			causes = append(causes, "the git attribute "+attribute)
		default:
			causes = append(causes, "the git attribute "+attribute+"="+value)
		}
	}
	for _, hook := range hooks {
		causes = append(causes, "the git hook "+hook)
	}
	return causes
}

// AttributeDamage returns the damage that an attribute would do to a file which git lists
// as changed although it is as HEAD has it. For any other file it returns nil.
func (r *Repo) AttributeDamage(ctx context.Context, name string) *Damage {
	causes := r.causes(ctx, nil, name)
	if len(causes) == 0 {
		return nil
	}
	inWorkTree := r.ask(ctx, "hash-object", "--no-filters", "--", name)
	if inWorkTree != r.Blob(ctx, "HEAD", name) {
		return nil
	}
	return &Damage{Files: []Change{{Path: name, Kind: Changed}}, Causes: causes}
}

// WithoutLineEndChanges leaves out each changed file that differs from HEAD's in its line ends alone. Git
// lists such a file if it was committed with CRLF, and an attribute now converts it.
func (r *Repo) WithoutLineEndChanges(ctx context.Context, changes []Change) ([]Change, error) {
	names := pathsOf(Select(changes, func(c Change) bool { return c.Kind == Changed }))
	if len(names) == 0 {
		return changes, nil
	}
	inWorkTree, err := r.saveFiles(ctx, names)
	if err != nil {
		return nil, err
	}
	var blobs []string
	for _, name := range names {
		blobs = append(blobs, inWorkTree[name], "HEAD:"+name)
	}
	contents, err := r.Contents(ctx, blobs...)
	if err != nil {
		return nil, err
	}

	isSame := map[string]bool{}
	for i, name := range names {
		isSame[name] = sameText(contents[2*i], contents[2*i+1])
	}
	return Select(changes, func(c Change) bool { return !isSame[c.Path] }), nil
}
