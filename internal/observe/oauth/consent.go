package oauth

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
)

// A Consent is a user's word that the credential in a variable is for one issuer and one server. A file
// in a project cannot give it, since whoever wrote the file could name any issuer.
type Consent struct {
	Variable string `json:"variable"`
	Issuer   string `json:"issuer"`
	// URL is the server's, with its variables not filled in.
	URL string `json:"url"`
}

// IssuerVariable returns the variable that names the issuer of the credential in another.
func (c Consent) IssuerVariable() string {
	return c.Variable + "_ISSUER"
}

func (c Consent) key() string {
	return strings.Join([]string{c.Variable, c.Issuer, c.URL}, "\x00")
}

// Remember notes a consent that the user has typed.
func (s *Store) Remember(ctx context.Context, c Consent) error {
	release, err := s.lock(ctx, c.key())
	if err != nil {
		return err
	}
	defer release()
	return s.write(fileName(c.key(), ".consent"), c)
}

func (s *Store) remembers(c Consent) bool {
	_, err := os.Stat(filepath.Join(s.dir, fileName(c.key(), ".consent")))
	return filepath.IsAbs(s.dir) && err == nil
}

// Check returns nil if the user has named the issuer: in the variable beside the credential, or else just
// now, or else earlier on this machine.
func (c Consent) Check(environment env.Env, isTyped bool) error {
	named := strings.TrimSpace(environment.Get(c.IssuerVariable()))
	switch {
	case named != "" && !sameIssuer(named, c.Issuer):
		return problem.Usagef("%s names another issuer than %s, so %s is not sent", c.IssuerVariable(), text.Quote(c.Issuer), c.Variable)
	case named != "", isTyped, OpenStore(environment).remembers(c):
		return nil
	}
	return problem.Usagef("only a file names the issuer %s, so %s is not sent to it", text.Quote(c.Issuer), c.Variable).
		Hintf("set %s to the issuer that gave you that credential", c.IssuerVariable())
}
