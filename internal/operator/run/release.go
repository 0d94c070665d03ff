package run

import (
	"errors"
	"slices"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

// A releaseDraft is what the receipt of a package has beyond that of any other service.
type releaseDraft struct {
	receipt.Release
	// lock is empty if the release could not be resolved.
	lock []byte
	// hasOwnBase is set unless the release is compared with what the passport showed before it. It is
	// then compared with base, or with nothing if that is nil.
	hasOwnBase bool
	base       *ledger.Entry
}

// recordStatuses signs what is new in a package's index. Its sightings are left to [recordSightings].
func recordStatuses(w *workspace.Workspace, t *task) (Report, error) {
	report := t.report()
	report.Releases = nil
	for _, changed := range t.findings.Statuses {
		payload := &receipt.ReleaseStatus{
			Header:         receipt.Header{ObservedAt: t.findings.ListedAt},
			PURL:           t.PackageName().At(changed.Version).PURL(),
			ReleaseVersion: changed.Version,
			Status:         changed.Status,
		}
		if _, err := w.Record(w.Key, receipt.TypeReleaseStatus, t.Slug, payload); err != nil {
			return report, err
		}
	}
	return report, nil
}

// recordSightings signs the observations of packages, and adds them to the reports that have the same
// index as their tasks.
//
// Where a release stands depends on the receipts before it, which the ledger has only once it is read
// again. So the packages take turns: each signs one receipt, and then the log is read for all of them.
func recordSightings(w *workspace.Workspace, tasks []*task, reports Reports, again bool) error {
	isLedgerBehind := reports.some(func(r Report) bool { return len(r.Statuses) > 0 })
	for turn := 0; ; turn++ {
		hasTurn := func(t *task) bool { return t.findings != nil && turn < len(t.findings.Sightings) }
		if !slices.ContainsFunc(tasks, hasTurn) {
			return nil
		}
		if isLedgerBehind {
			if err := w.Reload(); err != nil {
				return err
			}
		}
		isLedgerBehind = true

		for i, t := range tasks {
			if !hasTurn(t) {
				continue
			}
			if err := recordSighting(w, t, t.findings.Sightings[turn], &reports[i], again); err != nil {
				return err
			}
		}
	}
}

func recordSighting(w *workspace.Workspace, t *task, seen *sighting, report *Report, again bool) error {
	one := t.ofSighting(seen)
	one.release = draftRelease(w.Ledger, t, seen)
	if !again && seen.IsFirst && isSignedAlready(w.Ledger, one, seen) {
		return nil
	}
	signed, err := recordService(w, one, true)
	if errors.Is(err, workspace.ErrUnreadable) {
		report.Error = err.Error()
		report.unreadable = true
		return nil
	}
	if err != nil {
		return err
	}
	signed.Release = &one.release.Release
	report.addRelease(signed)
	return nil
}

// isSignedAlready reports whether another job has delivered the same observation of a new release first.
func isSignedAlready(log *ledger.Ledger, t *task, seen *sighting) bool {
	known := findRelease(history.Releases(log, t.Slug, seen.Observation.Subject), seen.Observation.Package.Version)
	if known == nil {
		return false
	}
	first := known.First().Observed()
	return first.Package.Integrity == seen.Observation.Package.Integrity && first.Fingerprint == seen.Observation.Fingerprints.Passport
}

// ofSighting returns the task of one observation of a package.
func (t *task) ofSighting(seen *sighting) *task {
	return &task{Subject: t.Subject, allowance: t.allowance, observation: seen.Observation}
}

// draftRelease works out where a sighting stands among the releases that the log has.
func draftRelease(log *ledger.Ledger, t *task, seen *sighting) *releaseDraft {
	facts := seen.Observation.Package
	d := &releaseDraft{}
	if seen.Lock != nil {
		d.lock = seen.Lock.Encode()
	}
	atTarget := history.OfTarget(log, t.Slug, seen.Observation.Subject)
	if len(atTarget) == 0 {
		d.Release = receipt.Release{Event: receipt.EventRelease, Current: true, News: !seen.Archived}
		return d
	}
	shown := atTarget[len(atTarget)-1].Observed().Package

	observed := history.Releases(log, t.Slug, seen.Observation.Subject)
	statuses := map[string]surface.ReleaseStatus{}
	for _, known := range observed {
		statuses[known.Version] = known.Status
	}
	statuses[facts.Version] = facts.Status
	current := currentAmong(t.PackageName(), statuses)
	d.Current = current == facts.Version || current == "" && shown.Version == facts.Version

	earlier := findRelease(observed, facts.Version)
	switch {
	case earlier == nil:
		d.Event = receipt.EventRelease
	case seen.Republished && earlier.Last().Observed().Package.Integrity != facts.Integrity:
		d.Event = receipt.EventRepublished
	case shown.Version == facts.Version && facts.LockHash != "" && shown.LockHash != facts.LockHash:
		d.Event = receipt.EventDependencies
	default:
		d.Event = receipt.EventRepeat
	}

	// An operator who narrows a subject to an older line has seen no change in the package.
	isNarrowed := !t.PackageName().Admits(shown.Version) && t.PackageName().Ecosystem.Compare(facts.Version, shown.Version) < 0
	displaces := d.Current && shown.Version != facts.Version && !isNarrowed
	switch {
	case d.Event == receipt.EventRepublished:
		d.News = true
	case displaces && statuses[shown.Version] == surface.Pulled:
		d.News = true
	case displaces && !seen.Archived && wasFollowed(atTarget[len(atTarget)-1]):
		// However old the release is, those who follow the package now get it in place of another.
		d.News = true
	case d.Event == receipt.EventRelease:
		d.News = isRecent(seen, atTarget[0].Time())
	default:
		d.News = shown.Version == facts.Version && !seen.Archived
	}

	d.hasOwnBase = !d.Current || isNarrowed || seen.Linking
	if seen.Linking {
		observed = slices.DeleteFunc(observed, func(known *history.Release) bool { return known == earlier })
	}
	if d.hasOwnBase {
		d.base = baseOfRelease(t, observed, facts.Version)
	}
	return d
}

// wasFollowed reports whether a run has found a receipt's release to be the one to follow. That is not so of
// one that is current only because the operator asked for it first.
func wasFollowed(current *ledger.Entry) bool {
	return current.Observed().IsNews() || len(current.ConfirmedBy) > 0
}

// isRecent reports whether a release came out since its package was first observed. One that following
// has found is given the benefit of the doubt, if the index is silent or may have been slow.
func isRecent(seen *sighting, firstObserved time.Time) bool {
	published, err := canon.ParseTime(string(seen.Observation.Package.PublishedAt))
	if seen.Archived {
		return err == nil && published.After(firstObserved)
	}
	return err != nil || published.Add(observe.MirrorDelay).After(firstObserved)
}

// addPackage adds what the receipt of a package has. A lock counts towards the service's allowance, and is
// left out once that is spent.
func (d *draft) addPackage(log *ledger.Ledger, t *task) error {
	facts := *t.observation.Package
	d.payload.Package = &facts
	d.payload.Release = &t.release.Release
	if t.release.News {
		isSpent, err := t.hasSpentAllowance(log)
		if err != nil {
			return err
		}
		if isSpent {
			facts.LockHash = ""
		}
	}
	if facts.LockHash != "" {
		d.objects = append(d.objects, t.release.lock)
	}
	return nil
}

// baseOfRelease returns the newest observation of the same release that has an inventory, or else the first
// such observation of the nearest release below it. It returns nil if there is neither.
func baseOfRelease(t *task, observed []*history.Release, version string) *ledger.Entry {
	for _, known := range slices.Backward(observed) {
		stored := slices.DeleteFunc(slices.Clone(known.Observations), func(e *ledger.Entry) bool { return !e.Observed().HasInventory() })
		order := t.PackageName().Ecosystem.Compare(known.Version, version)
		if len(stored) == 0 || order > 0 {
			continue
		}
		if order == 0 {
			return stored[len(stored)-1]
		}
		return stored[0]
	}
	return nil
}

// predecessor returns the observation that a task's may repeat, or nil.
func (t *task) predecessor(log *ledger.Ledger) *ledger.Entry {
	switch {
	case t.release == nil:
		return lastObservation(log, t.Slug)
	case !t.observation.Conclusive:
		return nil // Two releases that both fail to start are not known to be alike.
	case t.release.hasOwnBase:
		return t.release.base
	}
	return lastObservation(log, t.Slug)
}

// confirmableRelease returns the receipt of a package's current release if the run found that unchanged.
func (t *task) confirmableRelease(log *ledger.Ledger) *ledger.Entry {
	entry := lastObservation(log, t.Slug)
	if entry == nil || entry.ID != t.findings.Unchanged {
		return nil
	}
	return entry
}
