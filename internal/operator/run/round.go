package run

import (
	"bytes"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/round"
)

// recentRounds is how many of the newest rounds a list is compared with, to find its smallest
// difference. Runs of different shards may take turns.
const recentRounds = 32

// planRound sets the confirms of each task whose service a round can speak for. It returns those tasks
// if the interval of any has passed, and otherwise none, since then there is nothing to sign.
func planRound(w *workspace.Workspace, tasks []*task) []*task {
	var confirming []*task
	for _, t := range tasks {
		t.confirms = t.confirmable(w.Ledger)
		if t.confirms != nil {
			confirming = append(confirming, t)
		}
	}
	if len(confirming) == 0 {
		return nil
	}

	// A round cannot confirm a receipt that is dated after its first time.
	first := slices.MinFunc(confirming, byObservationTime).observedAt()
	for _, t := range confirming {
		if t.confirms.Time().After(first) {
			t.confirms = nil
		}
	}
	confirming = slices.DeleteFunc(confirming, func(t *task) bool { return t.confirms == nil })

	isDue := func(t *task) bool { return !stillStands(w, t, t.confirms) }
	if !slices.ContainsFunc(confirming, isDue) {
		return nil
	}
	return confirming
}

func byObservationTime(a, b *task) int {
	return a.observedAt().Compare(b.observedAt())
}

// confirmable returns the service's last receipt if the task would sign the same facts, or else nil.
func (t *task) confirmable(log *ledger.Ledger) *ledger.Entry {
	if t.findings != nil {
		return t.confirmableRelease(log)
	}
	if t.observation == nil || log.Standing(t.Slug).KeyRevoked {
		return nil
	}
	entry := lastObservation(log, t.Slug)
	// The error is met again, and reported, when the task's own receipt is drafted.
	unchanged, err := t.repeats(log, entry)
	if err != nil || !unchanged {
		return nil
	}

	last := entry.Observed()
	sameOutline := bytes.Equal(canon.Encode(last.Outline), canon.Encode(t.observation.Outline))
	if !sameOutline || last.Fingerprint != t.observation.Fingerprints.Passport || t.mayHaveUsedCredentials(last) {
		return nil
	}
	return entry
}

// recordRounds signs a round for some tasks, or several if they are too many for one.
func recordRounds(w *workspace.Workspace, confirming []*task) error {
	if err := w.Ledger.CheckRoomToConfirm(len(confirming)); err != nil {
		return err
	}
	for tasks := range slices.Chunk(confirming, round.MaxLength) {
		signed, err := recordRound(w, tasks)
		if err != nil {
			return err
		}
		for _, t := range tasks {
			t.roundID = signed.ID
		}
	}
	return nil
}

func recordRound(w *workspace.Workspace, tasks []*task) (*receipt.Receipt, error) {
	var confirmed []*receipt.Receipt
	for _, t := range tasks {
		confirmed = append(confirmed, t.confirms.Receipt)
	}
	list := round.ListOf(confirmed)
	lastTime := canon.FormatTime(slices.MaxFunc(tasks, byObservationTime).observedAt())

	base, difference := smallestDifference(w.Ledger, list, lastTime)
	object, err := canon.Marshal(difference)
	if err != nil {
		return nil, err
	}
	payload := &receipt.Round{
		Header:          receipt.Header{ObservedAt: lastTime},
		FirstObservedAt: canon.FormatTime(slices.MinFunc(tasks, byObservationTime).observedAt()),
		Confirmed:       list.Tree().Head(),
		Base:            canon.Optional(base),
		ListHash:        canon.Hash(object),
	}
	return w.Record(w.Key, receipt.TypeRound, "", payload, object)
}

// smallestDifference returns the id of the recent round whose list is most like a new one, or "" if the
// list is best stored whole. That round is dated no later than the new one, which the order of sealing
// relies on.
func smallestDifference(log *ledger.Ledger, list round.List, lastTime string) (base string, smallest round.Difference) {
	smallest = list.DifferenceFrom(nil)
	rounds := log.Rounds()
	for _, earlier := range slices.Backward(rounds[max(0, len(rounds)-recentRounds):]) {
		if earlier.ObservedAt > lastTime {
			continue
		}
		difference := list.DifferenceFrom(earlier.List())
		if difference.Len() < smallest.Len() {
			base = earlier.ID
			smallest = difference
		}
	}
	return base, smallest
}
