package oauth

import (
	"strings"

	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
)

// CheckBoundIssuer refuses to send the credential in a variable NAME to an issuer, if NAME_ISSUER binds it to
// another. That keeps an edit of a lockfile from sending it elsewhere.
func CheckBoundIssuer(environment env.Env, variable, issuer string) error {
	bound := strings.TrimSpace(environment.Get(variable + "_ISSUER"))
	if bound != "" && !sameIssuer(bound, issuer) {
		return problem.Usagef("%s_ISSUER names another issuer than %s, so %s is not sent", variable, text.Quote(issuer), variable)
	}
	return nil
}
