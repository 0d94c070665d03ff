package audit_test

import (
	"strings"
	"testing"
	"time"

	"github.com/passport/passport/internal/check/audit"
	"github.com/passport/passport/internal/dev/fixture/fakelog"
	"github.com/passport/passport/internal/dev/fixture/fakewitness"
	"github.com/passport/passport/internal/dev/fixture/testreg"
)

// wantOverdue audits the clone and its site, and wants just one kind of thing to be overdue, or none.
func wantOverdue(r *testreg.Registry, what string) {
	r.T.Helper()
	opts := audit.Options{MaxAge: 3 * day, Now: r.Now()}
	if r.Log != nil {
		opts.TrustedRoot = r.Log.Root
	}
	for _, target := range []string{r.Dir, r.Path("site")} {
		report, err := audit.Run(r.T.Context(), target, opts)
		r.Check(err)
		isOverdue := len(report.Faults) == 1 && strings.Contains(report.Faults[0].Message, what+" have been pending")
		if what == "" && !report.Valid || what != "" && !isOverdue {
			r.T.Errorf("%s: got %s with %v, want %q overdue", target, report.Verdict, report.Faults, what)
		}
	}
}

func newRegistryDaysAgo(t *testing.T, anchored bool) *testreg.Registry {
	return testreg.NewWithClock(t, anchored, func() time.Time { return time.Now().Add(-2 * day) })
}

func TestAnchorsThatStayPendingFailMaxAge(t *testing.T) {
	t.Parallel()
	r := newRegistryDaysAgo(t, true)
	r.Log.Fail(fakelog.Garbage, fakelog.Garbage, fakelog.Garbage)
	r.Publish()
	r.Advance(23 * time.Hour)
	wantOverdue(r, "")

	r.Advance(2 * time.Hour)
	r.Observe("notes", 1)
	r.Publish()
	wantOverdue(r, "anchors")

	r.Log.Fail()
	r.Publish()
	wantOverdue(r, "")
}

func TestCosignaturesThatStayPendingFailMaxAge(t *testing.T) {
	t.Parallel()
	r := newRegistryDaysAgo(t, false)
	r.Publish()
	r.Advance(2 * day)

	// The seals from before the policy owe nothing.
	w := r.AddWitnesses("w")[0]
	w.Fail(fakewitness.Garbage)
	r.Observe("one", 1)
	r.Publish()
	wantOverdue(r, "")

	// A new seal does not start the time again.
	r.Advance(25 * time.Hour)
	r.Observe("two", 1)
	r.Publish()
	wantOverdue(r, "cosignatures")

	// A cosignature of the newest checkpoint covers the earlier ones.
	w.Fail("")
	r.Publish()
	wantOverdue(r, "")
}
