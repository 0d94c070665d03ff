package git

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/problem"
)

// networkTimeout bounds one fetch or push.
const networkTimeout = 10 * time.Minute

// An Upstream is the branch of a remote that the current branch is pushed to.
type Upstream struct {
	Remote string
	Branch string

	repo *Repo
	// local is the branch that is checked out.
	local string
}

// HasRemote reports whether the repository has a remote.
func (r *Repo) HasRemote(ctx context.Context) bool { return r.ask(ctx, "remote") != "" }

// Branch returns the branch that is checked out, or "".
func (r *Repo) Branch(ctx context.Context) string {
	return r.ask(ctx, "symbolic-ref", "--quiet", "--short", "HEAD")
}

// Upstream returns where the current branch goes, or nil if there is no remote.
func (r *Repo) Upstream(ctx context.Context) (*Upstream, error) {
	out, err := r.line(ctx, "remote")
	remotes := strings.Fields(out)
	if err != nil || len(remotes) == 0 {
		return nil, err
	}
	local := r.Branch(ctx)
	if local == "" {
		return nil, problem.Usagef("no branch is checked out, so there is nowhere to push").
			Hintf(`"git switch" to the registry's branch`)
	}
	u := &Upstream{repo: r, local: local, Remote: r.ask(ctx, "config", "branch."+local+".remote")}
	switch {
	case slices.Contains(remotes, u.Remote):
		u.Branch = strings.TrimPrefix(r.ask(ctx, "config", "branch."+local+".merge"), "refs/heads/")
	case slices.Contains(remotes, "origin"):
		u.Remote = "origin"
	case len(remotes) == 1:
		u.Remote = remotes[0]
	default:
		return nil, problem.Usagef("there are several remotes, and branch %s follows none", local).
			Hintf(`choose with "git branch --set-upstream-to"`)
	}
	u.Branch = cmp.Or(u.Branch, local)
	return u, nil
}

func (u *Upstream) String() string { return u.Remote + "/" + u.Branch }

func (u *Upstream) ref() string { return "refs/remotes/" + u.String() }

// LastKnownTip returns the remote's tip as last seen, or "".
func (u *Upstream) LastKnownTip(ctx context.Context) string { return u.repo.resolve(ctx, u.ref()) }

// Fetch returns the remote's tip, or "" if it has no such branch yet. If the
// remote's default branch is another, that is fetched too and returned as other.
func (u *Upstream) Fetch(ctx context.Context) (tip string, other *Upstream, err error) {
	ctx, cancel := context.WithTimeout(ctx, networkTimeout)
	defer cancel()
	out, err := u.repo.run(ctx, "", "ls-remote", "--symref", "--", u.Remote, "HEAD", "refs/heads/"+u.Branch)
	if err != nil {
		return "", nil, err
	}

	// A line is "COMMIT REF" for a ref that exists, or "ref: REF HEAD" for the default branch.
	ourRef := "refs/heads/" + u.Branch
	var wanted []*Upstream
	for line := range strings.Lines(out) {
		words := strings.Fields(line)
		switch {
		case len(words) == 2 && words[1] == ourRef:
			wanted = append(wanted, u)
		case len(words) == 3 && words[2] == "HEAD" && words[1] != ourRef:
			other = &Upstream{repo: u.repo, Remote: u.Remote, Branch: strings.TrimPrefix(words[1], "refs/heads/")}
			wanted = append(wanted, other)
		}
	}
	for _, branch := range wanted {
		refspec := "+refs/heads/" + branch.Branch + ":" + branch.ref()
		if _, err := u.repo.run(ctx, "", "fetch", "--quiet", "--no-tags", "--", u.Remote, refspec); err != nil {
			return "", nil, err
		}
	}
	if slices.Contains(wanted, u) {
		tip = u.LastKnownTip(ctx)
	}
	return tip, other, nil
}

// Push pushes HEAD, never with force.
func (u *Upstream) Push(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, networkTimeout)
	defer cancel()
	head := u.repo.Head(ctx)
	if _, err := u.repo.run(ctx, "", "push", "--quiet", "--", u.Remote, head+":refs/heads/"+u.Branch); err != nil {
		return err
	}
	_, err := u.repo.run(ctx, "", "update-ref", u.ref(), head)
	return err
}

// Base returns the commit at which HEAD left the remote's branch, which has been
// fetched. It fails if the remote has dropped commits that HEAD took from it:
// building on such a HEAD would bring back what was purged, or fork the log.
func (u *Upstream) Base(ctx context.Context) (string, error) {
	base := u.repo.MergeBase(ctx, u.ref(), "HEAD")
	// The fork point is the newest commit of HEAD that the remote's branch has ever been seen to hold.
	forkPoint := u.repo.ask(ctx, "merge-base", "--fork-point", u.ref(), "HEAD")
	dropped := forkPoint != "" && forkPoint != base && !u.repo.IsAncestor(ctx, forkPoint, base)
	if base == "" || dropped {
		return "", problem.Usagef("the history of %s was rewritten, or is not this clone's", u).
			Hintf(`clone it afresh; if it should not have been rewritten, ` +
				`check it with "passport audit --since" and a checkpoint from this clone`)
	}
	return base, nil
}

// IsAncestor reports whether commit a is b or in its history.
func (r *Repo) IsAncestor(ctx context.Context, a, b string) bool {
	_, err := r.run(ctx, "", "merge-base", "--is-ancestor", a, b)
	return err == nil
}

// Published returns the branches on which a registry counts as pushed: a remote's
// default branch if that has the registry's first file, or else the upstream. A
// checkout with neither, as in CI, goes by every branch that it has fetched.
func (r *Repo) Published(ctx context.Context, firstFile string) []string {
	upstream, _ := r.Upstream(ctx) // It is nil if no branch is checked out.
	if upstream == nil {
		return strings.Fields(r.ask(ctx, "for-each-ref", "--format=%(refname)", "refs/remotes"))
	}
	defaultBranch := "refs/remotes/" + upstream.Remote + "/HEAD"
	if r.Has(ctx, defaultBranch, firstFile) {
		return []string{r.ask(ctx, "rev-parse", "--symbolic-full-name", defaultBranch)}
	}
	return []string{upstream.ref()}
}

// AnyRefHas reports whether one of some refs has a file exactly as HEAD has it.
func (r *Repo) AnyRefHas(ctx context.Context, refs []string, name string) bool {
	query := "HEAD:" + name + "\n"
	for _, ref := range refs {
		query += ref + ":" + name + "\n"
	}
	out, err := r.run(ctx, query, "cat-file", "--batch-check=%(objectname)")
	if err != nil {
		return false
	}
	// For a file that a ref lacks, the line is "REF:NAME missing", which equals no other line.
	blobs := strings.Split(out, "\n")
	return slices.Contains(blobs[1:], blobs[0])
}

// MergeBase returns the newest commit that two others share, or "".
func (r *Repo) MergeBase(ctx context.Context, a, b string) string {
	return r.ask(ctx, "merge-base", a, b)
}
