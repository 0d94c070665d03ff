// Package verdict turns a verifier's verdict into the error that a command ends with.
package verdict

import (
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/verify"
)

// Err returns nil for a valid thing. The noun says what was checked, such as "passport".
func Err(verdict verify.Verdict, noun, hint string) error {
	switch verdict {
	case verify.Invalid:
		return problem.Invalidf("the %s is not valid", noun).Hintf("%s", hint)
	case verify.Unknown:
		return problem.Unknownf("nothing failed, but not all that the %s claims could be checked", noun).Hintf("%s", hint)
	}
	return nil
}
