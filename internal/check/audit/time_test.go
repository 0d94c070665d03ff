package audit_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/check/audit"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/verify"
)

const day = 24 * time.Hour

// claimUnchanged signs, for each time, that a service was then seen as it last was.
func claimUnchanged(r *testreg.Registry, slug string, times ...time.Time) {
	root, err := os.OpenRoot(r.Dir)
	r.Check(err)
	defer root.Close()
	last := r.Ledger().Standing(slug).Latest
	for _, at := range times {
		next := *last.Observed()
		next.ObservedAt = at.UTC().Format(canon.TimeLayout)
		next.Previous = canon.Optional(last.ID)
		next.ComparedWith = next.Previous
		next.Comparison.State = change.Unchanged
		last, err = r.Key().Sign(&next)
		r.Check(err)
		_, err = store.NewWriter(root).Receipt(last)
		r.Check(err)
	}
}

func auditClone(r *testreg.Registry, opts audit.Options) *audit.Report {
	if r.Log != nil {
		opts.TrustedRoot = r.Log.Root
	}
	report, err := audit.Run(r.T.Context(), r.Dir, opts)
	r.Check(err)
	return report
}

func TestEveryBackdatedReceiptIsDoubted(t *testing.T) {
	t.Parallel()
	r := testreg.New(t, true)
	r.Observe("notes", 1)
	var times []time.Time
	for daysAgo := 30; daysAgo > 2; daysAgo-- {
		times = append(times, time.Now().Add(-time.Duration(daysAgo)*day))
	}
	claimUnchanged(r, "notes", append(times, time.Now())...)
	r.Publish()

	warnings := auditClone(r, audit.Options{}).Warnings
	named := slices.DeleteFunc(slices.Clone(warnings), func(w string) bool { return !strings.Contains(w, "was anchored only at") })
	if len(named) != 5 || !slices.Contains(warnings, "the times of 23 more receipts are in doubt too") {
		t.Errorf("got %q, want all 28 counted", warnings)
	}
}

func TestAPostdatedReceiptKeepsNoRegistryFresh(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		anchored bool
		later    time.Duration // when the audit is made
		want     verify.Verdict
	}{
		"while it runs":               {false, 0, verify.Valid},
		"once it has stopped":         {false, 10 * day, verify.Invalid},
		"on the day that was claimed": {true, 365*day + time.Hour, verify.Invalid},
	} {
		r := testreg.New(t, c.anchored)
		r.Observe("notes", 1)
		claimUnchanged(r, "notes", time.Now().Add(365*day))
		r.Publish()
		report := auditClone(r, audit.Options{MaxAge: 3 * day, Now: time.Now().Add(c.later)})
		stale := len(report.Faults) == 1 && report.Faults[0].Check == audit.CheckFreshness
		if report.Verdict != c.want || stale != (c.want == verify.Invalid) {
			t.Errorf("%s: got %s with %v, want %s", name, report.Verdict, report.Faults, c.want)
		}
	}
}
