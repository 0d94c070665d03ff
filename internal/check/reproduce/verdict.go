package reproduce

import (
	"path"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/base/version"
	"github.com/passport/passport/internal/signed/receipt"
)

// Err returns nil only if the sites are identical. It takes the program's arguments, for the hint that
// runs another version with them.
func (r *Report) Err(args []string) error {
	differs := problem.Invalidf("the deployed site differs in %s", text.Count(len(r.Differences), "file"))
	switch {
	case r.Verdict == Identical:
		return nil
	case r.Verdict == OtherGenerator:
		return problem.Unknownf("passport %s built that site, and this is %s", r.Generator, version.Number).
			Hintf("run: go run %s/cmd/passport@v%s %s", version.Module, r.Generator, text.ShellWords(args...))
	case r.Verdict == Older:
		return problem.Invalidf("the deployed site is older: it is exactly the site of commit %s",
			receipt.Short(string(r.Commit)))
	case r.Ahead:
		return differs.Hintf(`it claims a longer log than this clone has; "git pull", and try again`)
	case r.onlyPagesChanged():
		return differs.Hintf("only HTML differs, and the signed files are intact; " +
			"some hosts rewrite pages, so go by passport.json")
	}
	return differs
}

func (r *Report) onlyPagesChanged() bool {
	for _, difference := range r.Differences {
		if difference.Kind != Changed || path.Ext(difference.Path) != ".html" {
			return false
		}
	}
	return true
}
