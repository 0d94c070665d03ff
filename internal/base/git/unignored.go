package git

import "context"

// Unignored returns the files below dir that are tracked or that git does not ignore, as paths
// with slashes from dir. A submodule is one entry. It fails if dir is in no work tree.
func Unignored(ctx context.Context, dir string) ([]string, error) {
	out, err := (&Repo{Dir: dir}).run(ctx, "", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	return fields(out), err
}
