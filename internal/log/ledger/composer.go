package ledger

import (
	"fmt"

	"github.com/passport/passport/internal/model/reputation"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/snapshot"
)

// A Composer derives one subject's snapshots from the log. If it is asked for them oldest first, it
// reads the subject's history only once. It is for one goroutine.
type Composer struct {
	*Ledger
	slug string

	// state is the subject's when the tree had treeSize leaves. It was computed under policies,
	// while voidCount keys and outcomes were void. The unread entries come after it.
	state     *snapshot.State
	treeSize  int64
	policies  reputation.Policies
	voidCount int
	unread    []*Entry

	// These are the argument and the result of the last call of Compose that succeeded.
	lastRecord   *Snapshot
	lastComposed *snapshot.Snapshot
}

// Composer returns a composer for a subject.
func (l *Ledger) Composer(slug string) *Composer { return &Composer{Ledger: l, slug: slug} }

// stateAt returns the subject's state when the tree had some size. The next call may change it.
func (c *Composer) stateAt(treeSize int64, policies reputation.Policies) *snapshot.State {
	// A revocation or an annulment changes what earlier receipts count for, so after one the
	// history is read again from its start.
	void := c.voidAt(treeSize)
	canContinue := c.state != nil && treeSize >= c.treeSize && policies == c.policies && len(void) == c.voidCount
	if !canContinue {
		isVoid := func(id string) bool { return void[id] }
		c.state = snapshot.NewState(policies, isVoid, isVoid)
		c.policies = policies
		c.voidCount = len(void)
		c.unread = c.History(c.slug)
	}

	c.treeSize = treeSize
	for len(c.unread) > 0 && c.unread[0].Index < treeSize {
		c.state.Add(c.unread[0].Receipt, c.unread[0].Index)
		c.unread = c.unread[1:]
	}
	return c.state
}

// voidAt returns the ids of the keys that were revoked, and of the subject's outcomes that were
// annulled, when the tree had some size.
func (c *Composer) voidAt(treeSize int64) map[string]bool {
	void := c.keysRevokedBefore(treeSize)
	for _, entry := range c.annulments[c.slug] {
		if entry.Index < treeSize {
			void[entry.Body.(*receipt.Annulment).Annuls] = true
		}
	}
	return void
}

// stateOf returns the state that a snapshot was taken of.
func (c *Composer) stateOf(s *Snapshot) *snapshot.State {
	return c.stateAt(c.epochOf(s).Size, s.Policies)
}

// Compose returns the snapshot that a record signs.
func (c *Composer) Compose(s *Snapshot) (*snapshot.Snapshot, error) {
	if s == c.lastRecord {
		return c.lastComposed, nil
	}
	state := c.stateOf(s)
	if !state.Ready() {
		return nil, fmt.Errorf("%s had no passport at epoch %d", c.slug, s.Epoch)
	}
	composed, err := state.Snapshot(s.Issue, c.logAt(c.epochOf(s)))
	if err != nil {
		return nil, err
	}
	c.lastRecord = s
	c.lastComposed = composed
	return composed, nil
}

// stillHolds reports whether a snapshot is signed by the active key, and its subject's state is the
// same in the tree of some later size.
func (c *Composer) stillHolds(s *Snapshot, treeSize int64) bool {
	if s.KeyID != c.Keys.Active().ID {
		return false
	}
	then := c.stateOf(s).Mark
	now := c.stateAt(treeSize, s.Policies).Mark
	return then == now
}

// Newest returns the subject's last snapshot, or nil.
func (c *Composer) Newest() *Snapshot {
	snapshots := c.Snapshots(c.slug)
	if len(snapshots) == 0 {
		return nil
	}
	return snapshots[len(snapshots)-1]
}

// Current returns the snapshot that covers all of the subject's receipts, sealed or not. If there
// is none, the error has the code [snapshot.EpochRequired].
func (c *Composer) Current() (*Snapshot, error) {
	newest := c.Newest()
	if newest == nil || !c.stillHolds(newest, c.Tree.Size()) {
		return nil, snapshot.EpochRequired.Unknownf(
			"%s has receipts that no snapshot covers; there is a new one once the registry seals them", c.slug)
	}
	return newest, nil
}

// Due returns the snapshot to sign at the newest epoch. It returns nil if the subject's state, the
// signing key and the policies are all as they were at the last snapshot.
func (c *Composer) Due(policies reputation.Policies, now string) (*snapshot.Snapshot, error) {
	// A snapshot is signed by the key of its epoch, which must therefore be the active key.
	epoch := c.Latest()
	if epoch == nil || epoch.Key != c.Keys.Active() {
		return nil, nil
	}
	if c.Withdrawn(c.slug) {
		return nil, nil
	}
	newest := c.Newest()
	if newest != nil && newest.Policies == policies && c.stillHolds(newest, epoch.Size) {
		return nil, nil
	}
	state := c.stateAt(epoch.Size, policies)
	if !state.Ready() {
		return nil, nil
	}

	issue := snapshot.Issue{
		Version:  snapshot.Version,
		Subject:  c.slug,
		Sequence: len(c.Snapshots(c.slug)) + 1,
		KeyID:    epoch.Key.ID,
		// A clock that is behind must not date a snapshot before its own key.
		IssuedAt: max(now, epoch.Key.CreatedAt),
		Policies: policies,
	}
	return state.Snapshot(issue, c.logAt(epoch))
}

// Events returns the outcomes that a snapshot counts.
func (c *Composer) Events(s *Snapshot) []snapshot.Event { return c.stateOf(s).Events }

// Page returns the proofs of up to [snapshot.PageSize] of a snapshot's events, from an offset.
func (c *Composer) Page(s *Snapshot, offset int64) *snapshot.Page {
	events := c.Events(s)
	total := int64(len(events))
	end := min(total, offset+snapshot.PageSize)
	log := c.logAt(c.epochOf(s))
	return &snapshot.Page{
		Context:    snapshot.PageContext,
		Subject:    s.Subject,
		SnapshotID: s.ID,
		Policies:   s.Policies,
		Epoch:      log.Epoch,
		Offset:     offset,
		Total:      total,
		Events:     log.Prove(events[offset:end]),
	}
}

// signed returns a snapshot with the signatures of its record.
func (c *Composer) signed(s *Snapshot) (*snapshot.Signed, error) {
	composed, err := c.Compose(s)
	if err != nil {
		return nil, err
	}
	return s.Join(composed)
}

// Bundle returns a snapshot with its signatures and proofs. Every anchor in the ledger must have
// been checked.
func (c *Composer) Bundle(s *Snapshot) (*snapshot.Bundle, error) {
	signed, err := c.signed(s)
	if err != nil {
		return nil, err
	}
	bundle := &snapshot.Bundle{Signed: *signed}
	for _, entry := range c.KeyEvents() {
		bundle.KeyEvents = append(bundle.KeyEvents, entry.Envelope)
	}

	epoch := c.epochOf(s)
	if epoch.Key.FinalTree != nil {
		bundle.FinalTreeProof = c.Tree.ProveGrowth(epoch.Size, epoch.Key.FinalTree.Size)
	}
	dating := c.SnapshotDatingEpoch(s)
	if dating != nil {
		bundle.Anchor = dating.anchorWith(c.Tree.ProveGrowth(epoch.Size, dating.Size))
	}
	return bundle, nil
}
