package preview

import (
	"context"
	"io/fs"
	"net/http"
	"time"

	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/site"
)

// A Source is a registry whose site can be built.
type Source struct {
	FS    fs.FS
	Build func(context.Context) (*site.Report, error)
	Now   func() time.Time
	// Notef is told of each later build, and Warnf of one that fails.
	Notef, Warnf func(format string, args ...any)
}

// Live builds the site, and returns its folder and a handler for it. The handler builds
// the site again before a request that follows a change. If that build fails, it serves
// the last site that could be built.
func Live(ctx context.Context, source Source) (pages http.Handler, dir string, err error) {
	builder := &rebuilder{Source: source}
	built := &Watched[*site.Report]{
		FS:       source.FS,
		Edited:   site.EditableInputs,
		Appended: []string{store.Dir},
		Compute:  builder.build,
		Now:      source.Now,
	}
	first, err := built.Get(ctx)
	if err != nil {
		return nil, "", err
	}

	files := Handler(first.Dir)
	pages = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = built.Get(r.Context()) // The builder has reported any error.
		files.ServeHTTP(w, r)
	})
	return pages, first.Dir, nil
}

// A rebuilder reports every build but the first. A build that fails is tried again for
// each request, so the same error is reported only once.
type rebuilder struct {
	Source
	hasBuilt  bool
	lastError string
}

func (r *rebuilder) build(ctx context.Context) (*site.Report, error) {
	report, err := r.Build(ctx)
	switch {
	case !r.hasBuilt:
		r.hasBuilt = true
	case err == nil:
		r.lastError = ""
		r.Notef("built the site again")
	case err.Error() != r.lastError:
		r.lastError = err.Error()
		r.Warnf("serving the last site that could be built: %v", err)
	}
	return report, err
}
