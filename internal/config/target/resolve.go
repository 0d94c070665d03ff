package target

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/problem"
)

// ErrUnset marks a source that cannot be tried for want of a variable.
var ErrUnset = errors.New("is not set")

// passedOn is all of our environment that a command gets unasked.
var passedOn = []string{
	"PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "LC_ALL", "TMPDIR", "TZ",
	"SYSTEMROOT", "SYSTEMDRIVE", "COMSPEC", "PATHEXT", "TEMP", "TMP", "APPDATA", "LOCALAPPDATA", "USERPROFILE", "PROGRAMFILES",
}

// Resolved is a source with its variables filled in.
type Resolved struct {
	Source
	Token        string
	ClientSecret string
	ClientKey    string
	Environment  []string // a command's, whole, or what a package is given
	// Hidden has what was filled in, for a server's replies to be searched for.
	Hidden *Watchlist
}

// Resolve fills in the variables from the environment, or else from withheld. If one is
// not set, it returns the error together with what the others give.
func (s Source) Resolve(environment env.Env, withheld map[string]string) (*Resolved, error) {
	// What is written out and is not public gets a variable too, so as to be watched for.
	w := newWithholder(withheldPrefix)
	public := w.source(s)
	f := &filler{environment: environment, fallbacks: map[string]string{}, values: map[string]string{}}
	if !s.AllowLiteral {
		s = public
		maps.Copy(f.fallbacks, w.values)
	}
	maps.Copy(f.fallbacks, withheld)

	r := &Resolved{Source: s}
	r.URL = f.fill(s.URL)
	r.Dir = f.fill(s.Dir)
	r.Command = nil
	for _, arg := range s.Command {
		r.Command = append(r.Command, f.fill(arg))
	}
	r.Args = nil
	for _, arg := range s.Args {
		r.Args = append(r.Args, f.fill(arg))
	}
	for _, name := range passedOn {
		if value, set := environment(name); set && s.Package == "" {
			r.Environment = append(r.Environment, name+"="+value)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		r.Environment = append(r.Environment, name+"="+f.fill(s.Env[name]))
	}
	r.Headers = map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
		r.Headers[name] = strings.TrimSpace(f.fill(s.Headers[name]))
		if !httpguts.ValidHeaderFieldValue(r.Headers[name]) {
			return nil, problem.Usagef("the value of the header %s has a line break or a control character", name)
		}
	}
	if s.TokenEnv != "" {
		r.Token = strings.TrimSpace(f.fill("${" + s.TokenEnv + "}"))
		w.credentials[s.TokenEnv] = true
	}
	r.ClientID = f.fill(s.ClientID)
	if s.ClientSecretEnv != "" {
		r.ClientSecret = strings.TrimSpace(f.fill("${" + s.ClientSecretEnv + "}"))
		w.credentials[s.ClientSecretEnv] = true
	}
	if s.ClientKeyEnv != "" {
		r.ClientKey = f.fill("${" + s.ClientKeyEnv + "}")
		w.credentials[s.ClientKeyEnv] = true
	}
	r.Hidden = s.watchlist(r.URL, f.values, w.credentials)
	for name, value := range w.values {
		r.Hidden.keepForMasking(value, w.credentials[name]) // Even a literal that was allowed is masked.
	}

	switch len(f.unset) {
	case 0:
		return r, CheckToken(s.TokenEnv, r.Token)
	case 1:
		return r, problem.Usagef("%s %w", f.unset[0], ErrUnset).Hintf("set that variable")
	}
	return r, problem.Usagef("%s %w", f.unset[0], ErrUnset).Hintf("set that variable, and %s", strings.Join(f.unset[1:], ", "))
}

// Fill fills in the variables of one text, as [Source.Resolve] does.
func Fill(template string, environment env.Env, withheld map[string]string) (string, error) {
	for _, match := range variable.FindAllStringSubmatch(template, -1) {
		if err := CheckEnv(match[1]); err != nil {
			return "", problem.Usagef("%w", err)
		}
	}
	f := &filler{environment: environment, fallbacks: withheld, values: map[string]string{}}
	filled := f.fill(template)
	if len(f.unset) > 0 {
		return "", problem.Usagef("%s %w", f.unset[0], ErrUnset).Hintf("set that variable")
	}
	return filled, nil
}

// A filler fills in templates, and notes what it used and what it missed.
type filler struct {
	environment env.Env
	fallbacks   map[string]string // for what the environment does not have
	values      map[string]string
	unset       []string
}

func (f *filler) fill(template string) string {
	return variable.ReplaceAllStringFunc(template, func(reference string) string {
		match := variable.FindStringSubmatch(reference)
		name := match[1]
		fallback := match[2]
		value := cmp.Or(f.environment.Get(name), f.fallbacks[name])
		if value != "" {
			f.values[name] = value
			return value
		}
		if fallback == "" && !slices.Contains(f.unset, name) {
			f.unset = append(f.unset, name)
		}
		return strings.TrimPrefix(fallback, ":-")
	})
}

// CheckToken refuses what cannot be sent as a bearer token.
func CheckToken(name, token string) error {
	if strings.ContainsFunc(token, func(c rune) bool { return c <= ' ' || c > '~' }) {
		return problem.Usagef("%s: a bearer token is printable ASCII without spaces", name).Hintf(`leave out the word "Bearer"`)
	}
	return nil
}
