package ledger

import (
	"fmt"
	"slices"

	"github.com/passport/passport/internal/model/reputation"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/snapshot"
)

// A Snapshot is a stored record and where it was read from.
type Snapshot struct {
	*snapshot.Record
	Name     string
	verified bool // as part of a [Past]
}

// Snapshots returns a subject's snapshots, oldest first.
func (l *Ledger) Snapshots(slug string) []*Snapshot { return l.snapshots[slug] }

// Issue adds a snapshot that has just been signed and stored.
func (l *Ledger) Issue(r *snapshot.Record, name string) {
	l.snapshots[r.Subject] = append(l.snapshots[r.Subject], &Snapshot{Record: r, Name: name})
}

// AllSnapshots returns those of every subject, by epoch and then by subject.
func (l *Ledger) AllSnapshots() (all []*Snapshot) {
	for _, slug := range l.Subjects() {
		all = append(all, l.snapshots[slug]...)
	}
	slices.SortStableFunc(all, func(a, b *Snapshot) int { return a.Epoch - b.Epoch })
	return all
}

// SnapshotDatingEpoch returns the earliest anchored epoch from a snapshot's on, or nil.
func (l *Ledger) SnapshotDatingEpoch(s *Snapshot) *Epoch { return firstAnchored(l.Epochs[s.Epoch-1:]) }

// A Composer derives one subject's snapshots. Asked for them oldest first, it reads
// the history once. It is for one goroutine.
type Composer struct {
	*Ledger
	slug string

	state    *snapshot.State
	size     int64 // of the tree that state is at
	rest     []*Entry
	policies reputation.Policies
	void     int

	last     *Snapshot // that was composed
	composed *snapshot.Snapshot
}

// Composer returns one for a subject.
func (l *Ledger) Composer(slug string) *Composer { return &Composer{Ledger: l, slug: slug} }

// at returns the subject's state when the tree had some size.
func (c *Composer) at(size int64, policies reputation.Policies) *snapshot.State {
	void := map[string]bool{} // the ids of revoked keys and of annulled outcomes
	for _, e := range slices.Concat(c.KeyEvents(), c.annulments[c.slug]) {
		if k, ok := e.Body.(*receipt.KeyRevocation); ok && e.Index < size {
			void[k.Revokes] = true
		} else if a, ok := e.Body.(*receipt.Annulment); ok && e.Index < size {
			void[a.Annuls] = true
		}
	}
	if c.state == nil || size < c.size || policies != c.policies || len(void) != c.void {
		isVoid := func(id string) bool { return void[id] }
		c.state = snapshot.NewState(policies, isVoid, isVoid)
		c.rest, c.policies, c.void = c.History(c.slug), policies, len(void)
	}
	for c.size = size; len(c.rest) > 0 && c.rest[0].Index < size; c.rest = c.rest[1:] {
		c.state.Add(c.rest[0].Receipt, c.rest[0].Index)
	}
	return c.state
}

// Reference returns the epoch as a snapshot names it.
func (ep *Epoch) Reference() snapshot.Epoch {
	return snapshot.Epoch{ID: ep.Number, Root: snapshot.Root{TreeSize: ep.Size, Hash: ep.Root}, Checkpoint: ep.Note}
}

func (l *Ledger) logAt(ep *Epoch) snapshot.Log {
	return snapshot.Log{Issuer: l.Issuer, Epoch: ep.Reference(), Tree: &l.Tree}
}

// Compose returns the snapshot that a record signs.
func (c *Composer) Compose(s *Snapshot) (*snapshot.Snapshot, error) {
	if s == c.last {
		return c.composed, nil
	}
	ep := c.Epochs[s.Epoch-1]
	state := c.at(ep.Size, s.Policies)
	if !state.Ready() {
		return nil, fmt.Errorf("%s had no passport at epoch %d", c.slug, ep.Number)
	}
	composed, err := state.Snapshot(s.Issue, c.logAt(ep))
	if err == nil {
		c.last, c.composed = s, composed
	}
	return composed, err
}

// covers reports whether a snapshot still holds for the tree of some size.
func (c *Composer) covers(s *Snapshot, size int64) bool {
	then := c.at(c.Epochs[s.Epoch-1].Size, s.Policies).Mark
	return s.KeyID == c.Keys.Active().ID && then == c.at(size, s.Policies).Mark
}

// Newest returns the subject's last snapshot, or nil.
func (c *Composer) Newest() *Snapshot {
	if all := c.Snapshots(c.slug); len(all) > 0 {
		return all[len(all)-1]
	}
	return nil
}

// Current returns the snapshot that covers all of the subject's receipts, sealed or
// not. Without one, the error has the code [snapshot.EpochRequired].
func (c *Composer) Current() (*Snapshot, error) {
	if s := c.Newest(); s != nil && c.covers(s, c.Tree.Size()) {
		return s, nil
	}
	return nil, snapshot.EpochRequired.Unknownf("%s has receipts that no snapshot covers; there is a new one once the registry seals them", c.slug)
}

// Due returns the snapshot to sign at the newest epoch, or nil if the subject's state,
// the signing key and the policies are all as they were.
func (c *Composer) Due(policies reputation.Policies, now string) (*snapshot.Snapshot, error) {
	ep, last := c.Latest(), c.Newest()
	if ep == nil || ep.Key != c.Keys.Active() || c.Withdrawn(c.slug) || last != nil && last.Policies == policies && c.covers(last, ep.Size) {
		return nil, nil
	}
	state := c.at(ep.Size, policies)
	if !state.Ready() {
		return nil, nil
	}
	// A clock that is behind must not date a snapshot before its own key.
	issue := snapshot.Issue{
		Version: snapshot.Version, Subject: c.slug, Sequence: len(c.Snapshots(c.slug)) + 1, KeyID: ep.Key.ID, IssuedAt: max(now, ep.Key.CreatedAt), Policies: policies,
	}
	return state.Snapshot(issue, c.logAt(ep))
}

// Events returns the outcomes that a snapshot counts.
func (c *Composer) Events(s *Snapshot) []snapshot.Event {
	return c.at(c.Epochs[s.Epoch-1].Size, s.Policies).Events
}

// Page returns the proofs of up to [snapshot.PageSize] of those, from an offset.
func (c *Composer) Page(s *Snapshot, offset int64) *snapshot.Page {
	events, log := c.Events(s), c.logAt(c.Epochs[s.Epoch-1])
	total := int64(len(events))
	return &snapshot.Page{
		Context: snapshot.PageContext, Subject: s.Subject, SnapshotID: s.ID, Policies: s.Policies, Epoch: log.Epoch,
		Offset: offset, Total: total, Events: log.Prove(events[offset:min(total, offset+snapshot.PageSize)]),
	}
}

func (c *Composer) signed(s *Snapshot) (*snapshot.Signed, error) {
	composed, err := c.Compose(s)
	if err != nil {
		return nil, err
	}
	return s.Join(composed)
}

// Bundle returns a snapshot with its signatures and proofs. Every anchor in the
// ledger must have been checked.
func (c *Composer) Bundle(s *Snapshot) (*snapshot.Bundle, error) {
	signed, err := c.signed(s)
	if err != nil {
		return nil, err
	}
	b, ep := &snapshot.Bundle{Signed: *signed}, c.Epochs[s.Epoch-1]
	for _, e := range c.KeyEvents() {
		b.KeyEvents = append(b.KeyEvents, e.Envelope)
	}
	if final := ep.Key.FinalTree; final != nil {
		b.FinalTreeProof = c.Tree.ProveGrowth(ep.Size, final.Size)
	}
	if dating := c.SnapshotDatingEpoch(s); dating != nil {
		b.Anchor = dating.anchorWith(c.Tree.ProveGrowth(ep.Size, dating.Size))
	}
	return b, nil
}
