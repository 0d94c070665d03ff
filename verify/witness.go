package verify

import (
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/signed/witness"
)

// A WitnessPolicy says which witnesses a reader trusts, and how many of them must have cosigned.
type WitnessPolicy struct {
	policy *witness.Policy
}

// ParseWitnessPolicy reads a policy in the format of c2sp.org/tlog-policy.
func ParseWitnessPolicy(policy []byte) (*WitnessPolicy, error) {
	data, err := decodeText(policy, witness.MaxPolicySize)
	if err != nil {
		return nil, err
	}
	parsed, err := witness.ParsePolicy(data)
	if err != nil {
		return nil, err
	}
	return &WitnessPolicy{policy: parsed}, nil
}

// checkWitnesses applies the caller's policy to the file's checkpoint (witness rules 1 to 4).
func (v *passportVerifier) checkWitnesses() {
	if v.opts.WitnessPolicy != nil {
		v.recordWitnesses(v.opts.WitnessPolicy.policy.Check(v.checkpoint))
	}
}

// noteUnwitnessed is for a receipt that is not under the file's checkpoint (witness rule 5).
func (v *passportVerifier) noteUnwitnessed(r *signedReceipt) {
	if v.opts.WitnessPolicy != nil {
		v.leaveOpen(CheckWitnesses, "receipt %s is not yet sealed, so no witness has seen it", receipt.Short(r.ID))
	}
}

func (v *passportVerifier) recordWitnesses(cosigners []string, err error) {
	switch {
	case err == nil:
		v.pass(CheckWitnesses, "%s", witness.Describe(cosigners))
	case problem.KindOf(err) == problem.Invalid:
		v.fail(CheckWitnesses, "%v", err)
	default:
		v.leaveOpen(CheckWitnesses, "%v", err)
	}
}

// checkWitnesses looks for a change's receipt under the site's checkpoint, since the file has none.
func (v *changeVerifier) checkWitnesses() {
	if v.opts.WitnessPolicy == nil {
		return
	}
	checkpoint, cosigners, err := witnessedOnSite(v.opts, v.keys, v.signed.Subject)
	if err == nil {
		if notFound := findLeaf(v.opts.ReadTile, checkpoint.Head, v.signed.Leaf()); notFound != nil {
			err = problem.Unknownf("the cosigned tree is not shown to have this receipt: %w", notFound)
		}
	}
	v.recordWitnesses(cosigners, err)
}

// checkWitnesses requires a cosigned tree on the site to extend the snapshot's epoch. The snapshot's own
// checkpoint never has cosignatures, because it was signed before any witness was asked.
func (v *trustVerifier) checkWitnesses() error {
	checkpoint, _, err := witnessedOnSite(v.opts, v.keys, v.snapshot.Subject)
	if err != nil && problem.KindOf(err) == problem.Invalid {
		return invalidf(CodeBadCosignature, "%w", err)
	}
	if err != nil {
		return unknownf(CodeNotWitnessed, "%w", err)
	}

	epoch := v.snapshot.Epoch.Head()
	if checkpoint.Size < epoch.Size {
		return unknownf(CodeNotWitnessed, "the site's cosigned checkpoint is older than the snapshot")
	}
	extends, err := merkle.TileSource(v.opts.ReadTile).Extends(checkpoint.Head, epoch)
	if err != nil {
		return unknownf(CodeNotWitnessed, "the cosigned tree could not be read from the log: %w", err)
	}
	if !extends {
		return invalidf(CodeBadCheckpoint, "the cosigned tree does not extend the snapshot's epoch: the log is forked")
	}
	return nil
}

// witnessedOnSite returns the checkpoint of a subject's passport on the site, if one of the issuer's keys
// signed it and it meets the caller's policy.
func witnessedOnSite(opts Options, keys *keyring.Ring, subject string) (*merkle.Checkpoint, []string, error) {
	if opts.ReadPassport == nil || opts.ReadTile == nil {
		return nil, nil, problem.Unknownf("this kind of file has no cosignatures, and only the site's log can supply them")
	}
	data, err := opts.ReadPassport(subject)
	if err != nil {
		return nil, nil, problem.Unknownf("the site's cosigned checkpoint could not be read: %w", err)
	}
	file, err := parsePassport(data)
	if err != nil {
		return nil, nil, problem.Unknownf("the site's passport of %s: %w", text.Quote(subject), err)
	}
	checkpoint, err := merkle.ParseCheckpoint(string(file.doc.Checkpoint))
	if err != nil || checkpoint.Origin != merkle.Origin(opts.Issuer) || keys.Signer(checkpoint) == nil {
		return nil, nil, problem.Unknownf("the site's passport has no checkpoint that a trusted key signed")
	}
	cosigners, err := opts.WitnessPolicy.policy.Check(checkpoint)
	return checkpoint, cosigners, err
}
