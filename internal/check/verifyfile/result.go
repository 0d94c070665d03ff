package verifyfile

import (
	"fmt"
	"slices"

	"github.com/passport/passport/internal/check/verdict"
	"github.com/passport/passport/internal/signed/witness"
	"github.com/passport/passport/verify"
)

// A Result has exactly one of its members.
type Result struct {
	Passport *verify.Result       // for a passport.json
	State    *verify.StateResult  // for a file that "passport show" saved
	Change   *verify.ChangeResult // for the file of a change
	Trust    *verify.TrustResult  // for a bundle, a credential or a proof
}

const upgradeHint = "a later release of passport may be able to check it"

const siteCosignaturesHint = "--log takes the site's URL or folder, whose checkpoint has the cosignatures"

// hints has the next step for each code that the reader can do something about.
var hints = map[string]string{
	verify.CodeEpochRequired:      `the operator runs "passport publish"; the subject's page links to its earlier snapshots`,
	verify.CodeRetirementUnproven: "add --log with the site's URL or folder, whose log settles this",
	verify.CodeSuccessionUnproven: "--log takes the site's URL or folder, and follows its key history; " +
		"if that does not settle it, confirm the keys with the operator",
	verify.CodeRootNotEstablished: "a bare proof is no issuer's word; " +
		"leave out --jwks, --issuer and --subject to check its arithmetic alone",
	verify.CodeNotWitnessed:       siteCosignaturesHint,
	verify.CodeUnknownLog:         "--trusted-root gives the keys of another transparency log",
	verify.CodeUnsupportedVersion: upgradeHint,
}

// Err returns nil only if the file is valid.
func (r *Result) Err() error {
	if r.Passport != nil {
		return passportErr(r.Passport)
	}
	if r.State != nil {
		return pastErr(r.State.Verdict, r.State.Checks, "saved state", witness.UnmetHint)
	}
	if r.Change != nil {
		return pastErr(r.Change.Verdict, r.Change.Checks, "change's file", siteCosignaturesHint)
	}
	if r.Trust.Valid {
		return nil
	}
	code := r.Trust.Errors[0].Code
	return fmt.Errorf("%w: %s", verdict.Err(r.Trust.Verdict, string(r.Trust.Kind), hints[code]), code)
}

func passportErr(result *verify.Result) error {
	hint := ""
	if result.Verdict == verify.Unknown {
		hint = unknownPassportHint(result)
	}
	return verdict.Err(result.Verdict, "passport", hint)
}

func pastErr(outcome verify.Verdict, checks []verify.Check, noun, witnessHint string) error {
	hint := ""
	if outcome == verify.Unknown {
		hint = "--log takes the site's URL or folder, and follows its keys; --trusted-root gives the keys of another transparency log"
		if lacksWitnesses(checks) {
			hint = witnessHint
		}
	}
	return verdict.Err(outcome, noun, hint)
}

func lacksWitnesses(checks []verify.Check) bool {
	return slices.ContainsFunc(checks, func(check verify.Check) bool {
		return check.Name == verify.CheckWitnesses && check.Status == verify.NotChecked
	})
}

func unknownPassportHint(result *verify.Result) string {
	if result.Check(verify.CheckFormat).Status == verify.NotChecked {
		return upgradeHint
	}
	if lacksWitnesses(result.Checks) {
		return witness.UnmetHint
	}
	hint := "--trusted-root gives the keys of another transparency log, and --log the site's log"
	if result.Check(verify.CheckComplete).Status == verify.NotChecked {
		hint += "; --require-complete needs a passport that was built after a seal in format 2"
	}
	return hint
}
