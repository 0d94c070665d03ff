package publish

import (
	"context"
	"errors"

	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/receipt"
)

// A race is the work of two clones on one base commit. Theirs was pushed first, so it stands as it
// is. The race decides which files of our unpushed commits are kept, dropped or signed again.
type race struct {
	w         *workspace.Workspace
	upstream  *git.Upstream
	base, tip string

	// successorID is the key whose unpushed succession the caller will record again, or is empty.
	successorID string
	// lost is set if our seals do not stand, most often because they have added evidence.
	lost bool
	// withdrawn has the subjects that they have withdrawn.
	withdrawn map[string]bool

	// These are keyed by the names of our files.
	droppedAnchors map[string]bool
	droppedEvents  map[string]bool   // the key events that are part of a seal, and their anchors
	keptObjects    map[string]bool   // the objects that our remaining receipts name
	signedAgain    map[string][]byte // the new content of receipts that a retired key had signed
}

func newRace(w *workspace.Workspace, upstream *git.Upstream, base, tip string) *race {
	return &race{
		w:              w,
		upstream:       upstream,
		base:           base,
		tip:            tip,
		withdrawn:      map[string]bool{},
		droppedAnchors: map[string]bool{},
		droppedEvents:  map[string]bool{},
		keptObjects:    map[string]bool{},
		signedAgain:    map[string][]byte{},
	}
}

// decide compares the two clones' work, and changes nothing. It fails if they cannot be joined.
func (r *race) decide(ctx context.Context) error {
	theirs, err := r.w.Repo.Diff(ctx, r.base, r.tip)
	if err != nil {
		return err
	}
	for _, change := range theirs {
		if store.Within(change.Path, store.Dir) {
			r.lost = true
		}
		subject := store.WithdrawalOf(change.Path)
		if subject != "" {
			r.withdrawn[subject] = true
		}
		// Where both clones anchored one artifact, the anchor that was pushed first stands. Files of
		// cosignatures that have one name have the same content too.
		if store.IsAnchor(change.Path) || store.IsCosignatures(change.Path) {
			r.droppedAnchors[change.Path] = true
		}
	}
	if !r.lost {
		return nil
	}

	if !holdsRegistry(ctx, r.w, r.base) {
		return problem.Usagef("the remote has new evidence of another registry").
			Hintf("merge it by hand, keeping this registry's %s and %s, or choose another remote", store.Dir, store.KeysDir)
	}
	if err := r.checkOnlyAdded(theirs); err != nil {
		return err
	}
	return r.decideOurEvidence(ctx)
}

// checkOnlyAdded refuses a remote that has changed or removed evidence, other than by a withdrawal.
func (r *race) checkOnlyAdded(theirs []git.Change) error {
	withdrawn := func(subject string) bool {
		return r.withdrawn[subject] || r.w.Ledger.Withdrawn(subject)
	}
	for _, change := range theirs {
		if change.Kind == git.Added || !store.Permanent(change.Path, withdrawn) {
			continue
		}
		refusal := problem.Invalidf("the remote has %s %s; building on that could fork the log",
			change.Kind, text.Visible(change.Path))
		if change.Kind != git.Removed {
			return refusal.Hintf("revert that commit on the remote")
		}
		pull := r.w.GitCommand("pull", "--rebase", "--autostash", r.upstream.Remote, r.upstream.Branch)
		return refusal.Hintf("%s", restoreHint(pull, r.w.RestoreCommand(r.base, store.Dir, store.JWKSFile)))
	}
	return nil
}

// decideOurEvidence decides what becomes of each unpushed receipt, once our seals have lost.
func (r *race) decideOurEvidence(ctx context.Context) error {
	ours, err := r.w.Repo.Diff(ctx, r.base, "HEAD")
	if err != nil {
		return err
	}
	unpushed := map[string]bool{}
	for _, change := range ours {
		unpushed[change.Path] = change.Kind == git.Added
	}

	// A checkpoint that is in Rekor, or was shown to a witness, is public, whatever git has.
	for _, epoch := range r.w.Ledger.Epochs {
		isPublic := epoch.Anchor != nil || len(epoch.Cosignatures) > 0
		if unpushed[epoch.Name] && isPublic {
			return errForked(epoch.Name)
		}
	}

	activeID, err := r.theirActiveKey(ctx)
	if err != nil {
		return err
	}
	for _, entry := range history.All(r.w.Ledger) {
		// A head is in the file of its epoch, and goes with that.
		if !unpushed[entry.Name] || entry.Type == receipt.TypeHead {
			continue
		}
		if err := r.decideReceipt(entry, activeID); err != nil {
			return err
		}
	}
	return nil
}

// theirActiveKey returns the id of the key that may sign on the remote.
func (r *race) theirActiveKey(ctx context.Context) (string, error) {
	jwks, err := r.w.Repo.ReadFile(ctx, r.tip, store.JWKSFile)
	if err != nil {
		return "", err
	}
	ring, err := keyring.ParseJWKS(jwks)
	if err != nil || ring.Active() == nil {
		return "", problem.Invalidf("the remote's %s lists no active key", store.JWKSFile)
	}
	return ring.Active().ID, nil
}

// decideReceipt decides what becomes of one unpushed receipt. The remote's active key has activeID.
func (r *race) decideReceipt(entry *ledger.Entry, activeID string) error {
	if r.withdrawn[entry.Subject] {
		if entry.Type != receipt.TypeTombstone {
			r.w.Warnf("receipt %s is dropped: another clone has withdrawn %s", receipt.Short(entry.ID), entry.Subject)
		}
		return nil
	}
	for _, hash := range entry.Body.Objects() {
		r.keptObjects[store.ObjectPath(hash)] = true
	}

	if entry.Type == receipt.TypeUpgrade {
		// An upgrade signs the size of the log too. The next seal records another, unless they have.
		r.droppedEvents[entry.Name] = true
		return nil
	}
	if succession, ok := entry.Body.(*receipt.Succession); ok {
		// A succession signs the size of the log at which the old key ends, so it cannot be moved.
		willBeRecordedAgain := succession.Key.ID == r.successorID
		theyRotatedFirst := succession.Retires != activeID
		if !willBeRecordedAgain && !theyRotatedFirst {
			return errForked(entry.Name)
		}
		r.droppedEvents[entry.Name] = true
		r.droppedEvents[store.AnchorPath(entry.Name)] = true
		return nil
	}

	if entry.KeyID == activeID {
		return nil
	}
	return r.signAgain(entry, activeID)
}

// signAgain carries an unpushed receipt over a rotation that was pushed first. The payload stays the
// same, and so does the receipt's id. Its anchor is dropped, because that names the old key.
func (r *race) signAgain(entry *ledger.Entry, activeID string) error {
	key := r.w.Key
	if key == nil || key.ID != activeID {
		return problem.Usagef("the registry's key was rotated on the remote, to %s", text.Visible(activeID)).
			Hintf("run the command again with that key; it signs this clone's unpushed receipts anew")
	}
	signed, err := key.Sign(entry.Body)
	if err != nil {
		return err
	}
	file, err := signed.File()
	if err != nil {
		return err
	}
	r.signedAgain[entry.Name] = file
	r.droppedAnchors[store.AnchorPath(entry.Name)] = true
	return nil
}

func errForked(name string) error {
	return problem.Invalidf("this clone and the remote have both extended the log, and %s cannot be taken back", name).
		Hintf("the two histories are a fork; publish only one of them")
}

// replay moves our commits onto their tip, as decide has decided.
func (r *race) replay(ctx context.Context) error {
	err := r.upstream.Replay(ctx, git.Replay{
		Base:    r.base,
		Onto:    r.tip,
		Drop:    r.isDropped,
		Replace: r.signedAgain,
		Keep:    r.keptObjects,
	})
	if !errors.As(err, new(*git.ConflictError)) {
		return err
	}

	// Both clones edited one file, which the operator must settle with git's own rebase. That would
	// neither drop our seals nor sign our receipts again, so both are done now, on the old base.
	conflict := problem.Usagef("%w", err).Hintf(`settle it with "git pull --rebase", and run the command again`)
	prepareErr := r.upstream.Replay(ctx, git.Replay{
		Base:    r.base,
		Onto:    r.base,
		Drop:    r.isLostSeal,
		Replace: r.signedAgain,
	})
	return errors.Join(conflict, prepareErr)
}

// isLostSeal reports whether a change of ours is part of a seal that lost.
func (r *race) isLostSeal(change git.Change) bool {
	if !r.lost {
		return false
	}
	name := change.Path
	return store.IsSeal(name) || store.IsRequest(name) || r.droppedEvents[name] || name == store.JWKSFile
}

// isDropped reports whether a change of ours is left out of the new commits.
func (r *race) isDropped(change git.Change) bool {
	if !r.lost {
		return false
	}
	name := change.Path
	if store.Within(name, store.ObjectsDir) {
		// Their receipts may need an object that we removed. The next commit removes it if not.
		return change.Kind == git.Removed || !r.keptObjects[name]
	}
	return r.isOfWithdrawnSubject(name) || r.droppedAnchors[name] || r.isLostSeal(change)
}

// isOfWithdrawnSubject reports whether a file is the evidence, the tombstone or the content of a
// subject that they have withdrawn.
func (r *race) isOfWithdrawnSubject(name string) bool {
	return r.withdrawn[store.SubjectOf(name)] ||
		r.withdrawn[store.WithdrawalOf(name)] ||
		r.withdrawn[content.SubjectOf(name)]
}
