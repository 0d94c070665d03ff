package ledger

import (
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/witness"
)

// Cosigned returns the epoch's checkpoint as it is served, with its cosignatures.
func (e *Epoch) Cosigned() *merkle.Checkpoint {
	return witness.Append(e.Checkpoint, e.Cosignatures)
}

// addCosignatures checks only the form of each line. Whose lines count is for a reader's policy to say.
func (ld *loader) addCosignatures(epoch *Epoch, lines []witness.Line) {
	if len(lines) == 0 {
		return
	}
	for _, line := range lines {
		if err := line.CheckForm(); err != nil {
			ld.faultf(CheckLog, "%s: one of its cosignatures is damaged: %v", epoch.Name, err)
		}
	}
	epoch.Cosignatures = witness.Select(epoch.Checkpoint, lines)
}

// CheckWitnesses applies a policy to the whole log, and returns the witnesses that cosigned its newest
// checkpoint. The errors are those of [witness.Policy.Check].
func (l *Ledger) CheckWitnesses(policy *witness.Policy) (cosigners []string, err error) {
	if l.Latest() == nil {
		return policy.Check(nil)
	}
	cosigners, err = policy.Check(l.Latest().Cosigned())
	if err != nil {
		return nil, err
	}
	// An issuer could show an unsealed receipt to one reader alone (witness rule 5).
	if l.Unsealed() > 0 {
		return nil, problem.Unknownf("no witness has seen %s after the checkpoint", text.Count(l.Unsealed(), "receipt")).
			Hintf(`the operator runs "passport publish"`)
	}
	return cosigners, nil
}
