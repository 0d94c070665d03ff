package publish

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/cosign"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/witness"
)

// witnessTimeout bounds the wait for all the witnesses, which are asked at once.
const witnessTimeout = 10 * time.Second

// A WitnessResult says how the newest checkpoint stands under the registry's own policy.
type WitnessResult struct {
	Cosigned  []string `json:"cosigned"`
	Missing   []string `json:"missing"`
	QuorumMet bool     `json:"quorum_met"`
}

// Witnessed applies a policy to the newest checkpoint, and asks nobody.
func Witnessed(log *ledger.Ledger, policy *witness.Policy) *WitnessResult {
	result := new(WitnessResult)
	latest := log.Latest()
	for _, listed := range policy.Witnesses {
		if latest != nil && hasCosigned(listed, latest) {
			result.Cosigned = append(result.Cosigned, listed.Name)
		} else {
			result.Missing = append(result.Missing, listed.Name)
		}
	}
	if latest != nil {
		_, err := policy.Check(latest.Cosigned())
		result.QuorumMet = err == nil
	}
	return result
}

func hasCosigned(by witness.Witness, epoch *ledger.Epoch) bool {
	_, found := witness.Find(epoch.Cosignatures, epoch.Checkpoint, by.Key)
	return found
}

// An answer is what came of asking one witness.
type answer struct {
	witness witness.Witness
	line    witness.Line
	err     error
}

// gatherCosignatures has the registry's witnesses cosign the newest checkpoint, and commits their lines.
// It reports whether it committed any. The checkpoint must have been pushed, because a witness that has
// cosigned a seal which then loses its race refuses the winner for good.
//
// A witness that gives no cosignature is only a warning, and the next run asks it again. One that knows a
// conflicting tree is an error.
func gatherCosignatures(ctx context.Context, w *workspace.Workspace, upstream *git.Upstream) (added bool, err error) {
	for range maxPushAttempts {
		policy, err := store.WitnessPolicy(w.FS())
		if err != nil || policy == nil || w.Ledger.Latest() == nil {
			return added, err
		}
		answers, stored, err := askAndStore(ctx, w, policy)
		if err != nil {
			return added, err
		}
		added = added || stored

		// Another clone may have pushed since this one did, and reached a witness first. Witnesses are
		// shown only what was pushed, so the remote then has that tree.
		isAhead := slices.ContainsFunc(answers, func(a answer) bool { return errors.Is(a.err, cosign.ErrAhead) })
		sizeAsked := w.Ledger.SealedSize()
		if isAhead && upstream != nil {
			if err := pushCommitted(ctx, w, upstream); err != nil {
				return added, err
			}
		}
		if w.Ledger.SealedSize() == sizeAsked {
			return added, reportAnswers(w, answers)
		}
	}
	w.Warnf("other clones kept publishing, so the newest checkpoint may lack cosignatures")
	return added, nil
}

// askAndStore asks each witness that has yet to cosign the newest checkpoint. The registry's own line is
// stored even if none answers, and so shows since when they have been asked.
func askAndStore(ctx context.Context, w *workspace.Workspace, policy *witness.Policy) (answers []answer, stored bool, err error) {
	epoch := w.Ledger.Latest()
	ownLine, err := w.Key.SignForWitnesses(epoch.Checkpoint)
	if err != nil {
		return nil, false, err
	}
	answers = askWitnesses(ctx, w.Ledger, policy, ownLine)
	if err := ctx.Err(); err != nil {
		return nil, false, err
	}

	var lines []witness.Line
	if !slices.Contains(epoch.Cosignatures, ownLine) {
		lines = append(lines, ownLine)
	}
	for _, a := range answers {
		if a.err == nil {
			lines = append(lines, a.line)
		}
	}
	if len(lines) == 0 {
		return answers, false, nil
	}
	if err := w.Writer.Cosignatures(epoch.Number, lines); err != nil {
		return nil, false, err
	}
	return answers, true, w.Commit(ctx, fmt.Sprintf("Add signatures to epoch %d", epoch.Number))
}

func askWitnesses(ctx context.Context, log *ledger.Ledger, policy *witness.Policy, ownLine witness.Line) []answer {
	ctx, cancel := context.WithTimeout(ctx, witnessTimeout)
	defer cancel()

	epoch := log.Latest()
	var answers []answer
	for _, listed := range policy.Witnesses {
		if !hasCosigned(listed, epoch) {
			answers = append(answers, answer{witness: listed})
		}
	}

	checkpoint := witness.Append(epoch.Checkpoint, []witness.Line{ownLine})
	var asking sync.WaitGroup
	for i := range answers {
		a := &answers[i]
		asking.Go(func() {
			request := cosign.Request{Checkpoint: checkpoint, Tree: &log.Tree, KnownSize: lastCosignedSize(log, a.witness)}
			a.line, a.err = cosign.Ask(ctx, a.witness, request)
		})
	}
	asking.Wait()
	return answers
}

// lastCosignedSize returns the size of the newest checkpoint that has a witness's line, or 0.
func lastCosignedSize(log *ledger.Ledger, by witness.Witness) int64 {
	for _, epoch := range slices.Backward(log.Epochs) {
		if hasCosigned(by, epoch) {
			return epoch.Size
		}
	}
	return 0
}

// reportAnswers warns of each witness that did not cosign, and returns the alarm if there is one.
func reportAnswers(w *workspace.Workspace, answers []answer) error {
	var conflicts []error
	for _, a := range answers {
		name := text.Quote(a.witness.Name)
		switch {
		case errors.Is(a.err, cosign.ErrConflict):
			const format = "witness %s refuses the checkpoint of size %d: %w"
			conflicts = append(conflicts, fmt.Errorf(format, name, w.Ledger.SealedSize(), a.err))
		case errors.Is(a.err, cosign.ErrNotAdmitted):
			w.Warnf(`witness %s did not cosign: %v; "passport status" prints what to send to its operator`, name, a.err)
		case a.err != nil:
			w.Warnf(`witness %s did not cosign: %v; the next "passport publish" asks again`, name, a.err)
		}
	}
	if len(conflicts) == 0 {
		return nil
	}
	return problem.Invalidf("%w", errors.Join(conflicts...)).
		Hintf("either this log was rolled back or forked, or someone else has its key; nothing was anchored or built\n"+
			"ask the witness's operator for the checkpoint that it holds; "+
			"if the witness is at fault, take it out of %s", store.WitnessPolicyFile)
}

// restorableCosignatures returns the lines of a site's epoch that ours lacks. Nothing signs which lines a
// site serves, and a false one could never be taken out again, so each must verify under a key that is
// known here.
func restorableCosignatures(w *workspace.Workspace, policy *witness.Policy, theirs *ledger.Epoch) []witness.Line {
	var genuine []witness.Line
	if policy != nil {
		for _, listed := range policy.Witnesses {
			line, found := witness.Find(theirs.Cosignatures, theirs.Checkpoint, listed.Key)
			if found {
				genuine = append(genuine, line)
			}
		}
	}
	if w.Key != nil {
		ownLine, err := w.Key.SignForWitnesses(theirs.Checkpoint)
		if err == nil && slices.Contains(theirs.Cosignatures, ownLine) {
			genuine = append(genuine, ownLine)
		}
	}
	if theirs.Number > len(w.Ledger.Epochs) {
		return genuine
	}
	return witness.Select(w.Ledger.Epochs[theirs.Number-1].Cosigned(), genuine)
}
