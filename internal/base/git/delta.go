package git

import (
	"context"
	"strings"
)

// A delta is a [Change] with the file's new and old mode and content.
type delta struct {
	Change
	mode    string
	blob    string
	oldMode string
	oldBlob string
	// unmerged means that the index holds a conflict for the file.
	unmerged bool
}

// indexInfo returns the new entry as "git update-index -z --index-info" takes it.
func (d delta) indexInfo() string { return d.mode + " " + d.blob + "\t" + d.Path + "\x00" }

func kindOf(status string) Kind {
	switch status {
	case "A":
		return Added
	case "D":
		return Removed
	}
	return Changed
}

// deltas is [Repo.Diff] with the modes and blobs of the files.
func (r *Repo) deltas(ctx context.Context, from, to string) ([]delta, error) {
	out, err := r.run(ctx, "", "diff-tree", "-r", "-z", "--raw", "--no-renames", "--no-abbrev", from, to)
	return parseDeltas(out), err
}

// parseDeltas reads the output of a diff with --raw and -z.
func parseDeltas(out string) []delta {
	var deltas []delta
	for rest := fields(out); len(rest) >= 2; rest = rest[2:] {
		deltas = append(deltas, parseDelta(rest[0], rest[1]))
	}
	return deltas
}

// parseDelta reads one file of such a diff, whose header is ":OLDMODE MODE OLDBLOB BLOB STATUS".
func parseDelta(header, name string) delta {
	raw := strings.Fields(header[1:])
	return delta{
		Change:   Change{Path: name, Kind: kindOf(raw[4])},
		oldMode:  raw[0],
		mode:     raw[1],
		oldBlob:  raw[2],
		blob:     raw[3],
		unmerged: raw[4] == "U",
	}
}

// Diff lists the files that differ between two commits.
func (r *Repo) Diff(ctx context.Context, from, to string) ([]Change, error) {
	deltas, err := r.deltas(ctx, from, to)
	changes := make([]Change, len(deltas))
	for i, d := range deltas {
		changes[i] = d.Change
	}
	return changes, err
}
