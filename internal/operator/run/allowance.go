package run

import (
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/signed/receipt"
)

const (
	allowanceDays = 30
	// boundedChangesSize is how much is stored of a change by a service that has spent its allowance.
	boundedChangesSize = 4 << 10
)

// allowanceOf returns how much one service's changes may add to the log, which never forgets. A service
// that is still under the limit may store one more reply of any size. So the most that it adds in the
// window is the limit, one reply, and a small record of each further change.
func allowanceOf(config *content.Config) receipt.Bound {
	return receipt.Bound{LimitBytes: int64(config.Observe.AllowanceMiB) << 20, WindowDays: allowanceDays}
}

// hasSpentAllowance reports whether the objects that a service has added within the window reach the
// limit.
func (t *task) hasSpentAllowance(log *ledger.Ledger) (bool, error) {
	now := t.observedAt()
	windowStart := now.AddDate(0, 0, -t.allowance.WindowDays)

	var spent int64
	stored := map[string]bool{}
	for _, entry := range history.AllObservations(log, t.Slug) {
		observation := entry.Observed()
		isInWindow := entry.Time().After(windowStart) && !entry.Time().After(now)
		counts := isInWindow && spendsAllowance(observation)
		for _, hash := range observation.Objects() {
			if counts && !stored[hash] {
				object, err := log.Object(hash)
				if err != nil {
					return false, err
				}
				spent += int64(len(object))
			}
			stored[hash] = true
		}
		if spent >= t.allowance.LimitBytes {
			return true, nil
		}
	}
	return false, nil
}

// spendsAllowance is false of a first sight and of an old release, which the operator asked for, and of
// an observation of version 1, which could store no delta. It is also false of a bounded observation, or
// a service that changes at every run would never get its allowance back.
func spendsAllowance(observation *receipt.Observation) bool {
	isAskedFor := observation.Comparison.State == change.Baseline || !observation.IsNews()
	return observation.Version > 1 && !isAskedFor && observation.Bounded == nil
}
