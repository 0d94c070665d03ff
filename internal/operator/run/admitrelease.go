package run

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/model/release"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/operator/workspace"
)

// maxSightings is the most that one run makes of one package.
const maxSightings = MaxBackfill + maxNewReleases + 3

// admitFindings checks what another job found out about a package, and gives it to a task.
func admitFindings(w *workspace.Workspace, t *task, claimed *releaseFindings) error {
	if claimed == nil {
		return errors.New("it holds nothing about the package")
	}
	if len(claimed.Sightings) > maxSightings {
		return fmt.Errorf("it has more than %d releases", maxSightings)
	}
	if err := checkFresh(w, t.Slug, claimed.ListedAt); err != nil {
		return err
	}

	observed := history.Releases(w.Ledger, t.Slug, t.Target())
	for _, changed := range claimed.Statuses {
		known := findRelease(observed, changed.Version)
		if known == nil || !changed.Status.Known() || changed.Status == known.Status {
			return errors.New("it has a status that is not news of an observed release")
		}
		known.Status = changed.Status
	}

	isNoVersion := func(word string) bool { return !t.PackageName().Ecosystem.IsVersion(word) }
	if len(claimed.Failed) > maxSightings || slices.ContainsFunc(claimed.Failed, isNoVersion) {
		return errors.New("it names a failed release that is none")
	}

	earliest := claimed.ListedAt
	for _, seen := range claimed.Sightings {
		if seen == nil || seen.ObservedRelease == nil {
			return errors.New("it holds no observation")
		}
		admitted, err := admitObservation(w, t, seen.Observation)
		if err != nil {
			return err
		}
		if admitted.InspectedAt < earliest {
			return errors.New("its releases are not in the order of their times")
		}
		earliest = admitted.InspectedAt
		if err := checkPackageFacts(t.PackageName(), admitted.Package, seen.Lock); err != nil {
			return err
		}
		seen.Observation = admitted
	}
	t.findings = claimed
	if len(claimed.Failed) > 0 {
		t.failPackage(fmt.Errorf("its shard could not install %s", strings.Join(claimed.Failed, ", ")))
	}
	return nil
}

var runtimeWords = regexp.MustCompile(`^(node|python) [0-9][\w.+-]{0,63} on \w{1,16}/\w{1,16}$`)

// checkPackageFacts refuses what observing a release of a package could not have given. The lock may be nil.
func checkPackageFacts(name release.Name, facts *surface.Package, lock *release.Lock) error {
	if facts == nil || !name.Ecosystem.IsVersion(facts.Version) || facts.PURL != name.At(facts.Version).PURL() {
		return errors.New("it is of another package")
	}
	hasTime := isTimeOrNull(facts.PublishedAt) && isTimeOrNull(facts.ResolvedAsOf)
	hasDigest := facts.Integrity == "" || release.IsDigest(string(facts.Integrity))
	hasSandbox := facts.Sandbox == surface.Bubblewrap || facts.Sandbox == surface.NoSandbox
	if !hasTime || !hasDigest || !hasSandbox || !facts.Status.Known() || !runtimeWords.MatchString(facts.Runtime.String()) {
		return errors.New("it describes a release in words that this release of passport does not write")
	}

	if lock == nil && facts.LockHash == "" {
		return nil
	}
	if lock == nil || lock.Check() != nil {
		return errors.New("it has no usable lock")
	}
	if lock.PURL != facts.PURL || lock.Hash() != string(facts.LockHash) || lock.Integrity() != string(facts.Integrity) {
		return errors.New("its lock is not that of its release")
	}
	return nil
}

func isTimeOrNull(claimed canon.Optional) bool {
	_, err := canon.ParseTime(string(claimed))
	return claimed == "" || err == nil
}
