package registry

import (
	"context"
	"fmt"

	"github.com/passport/passport/internal/disk"
	"github.com/passport/passport/internal/git"
	"github.com/passport/passport/internal/problem"
	"github.com/passport/passport/internal/store"
	"github.com/passport/passport/internal/text"
)

const tidyPart = "committed"

// checkWorkTree refuses to build on evidence that differs from what was
// committed. Without its newest files a log still verifies, and sealing it
// again would sign a fork.
func (r *Registry) checkWorkTree(ctx context.Context) error {
	var changes []git.Change
	// Git takes as long to say so as all the rest of a command, so it is not asked twice.
	if state := r.workTreeState(ctx); !r.cache.Holds(tidyPart, state) {
		var err error
		if changes, err = r.repo.Uncommitted(ctx, store.Dir, store.JWKSFile); err != nil {
			return err
		} else if len(changes) == 0 {
			r.cache.Note(tidyPart, state)
		}
	}
	r.tidy = len(changes) == 0 && len(r.Ledger.Leftovers) == 0
	for _, c := range changes {
		if c.Kind != git.Added && store.Permanent(c.Path, r.Ledger.Withdrawn) {
			return problem.Invalidf("%s was %s since it was committed", text.Visible(c.Path), c.Kind).
				Hintf(`evidence is never edited: "git checkout HEAD -- %s" puts it back`, store.Dir)
		}
	}
	return nil
}

// workTreeState changes with HEAD, and with any file that checkWorkTree is about.
func (r *Registry) workTreeState(ctx context.Context) string {
	return fmt.Sprint(r.repo.Head(ctx), r.sum, disk.StampOf(r.root, store.JWKSFile))
}
