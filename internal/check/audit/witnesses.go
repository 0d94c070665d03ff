package audit

import (
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/signed/witness"
)

// checkWitnesses applies the reader's policy. The newest checkpoint extends all the others, so its
// cosignatures cover the whole log.
func (a *auditor) checkWitnesses() {
	cosigners, err := a.ledger.CheckWitnesses(a.opts.Witnesses)
	switch {
	case err == nil:
		a.pass(CheckWitnesses, "%s", witness.Describe(cosigners))
	case problem.KindOf(err) == problem.Invalid:
		a.faults.Addf(CheckWitnesses, "--witness-policy: %v", err)
	default:
		a.leaveUndecided(CheckWitnesses, "%v", err)
	}
}
