package content

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/passport/passport/internal/engine"
	"github.com/passport/passport/internal/problem"
	"github.com/passport/passport/internal/text"
)

// KindEngine is the kind of a subject that is examined by benchmark.
const KindEngine = "engine"

// A Subject is a folder under content/subjects.
type Subject struct {
	Slug string `toml:"-"`
	Kind string `toml:"kind"`
	// The endpoint and token are secrets, so only their variables are named.
	EndpointEnv  string `toml:"endpoint_env"`
	TokenEnv     string `toml:"token_env"`
	AllowPrivate bool   `toml:"allow_private"`

	Manifest *engine.Manifest `toml:"-"`
}

// SubjectDir returns a subject's folder.
func SubjectDir(slug string) string { return path.Join(SubjectsDir, slug) }

// SubjectFile returns a subject's settings.
func SubjectFile(slug string) string { return SubjectDir(slug) + "/subject.toml" }

// ManifestFile returns an engine's manifest.
func ManifestFile(slug string) string { return SubjectDir(slug) + "/manifest.json" }

// AboutFile returns a subject's prose.
func AboutFile(slug string) string { return SubjectDir(slug) + "/about.md" }

// Slugs returns the subjects that have a folder.
func Slugs(fsys fs.FS) ([]string, error) { return list(fsys, SubjectsDir, "") }

// SubjectOf returns the subject in whose folder a file is, or "".
func SubjectOf(name string) string {
	rest, within := strings.CutPrefix(name, SubjectsDir+"/")
	if slug, _, inFolder := strings.Cut(rest, "/"); within && inFolder {
		return slug
	}
	return ""
}

// EndpointVariable returns the variable that holds the engine's URL.
func (s *Subject) EndpointVariable() string {
	return cmp.Or(s.EndpointEnv, s.usualVariable("ENDPOINT"))
}

// TokenVariable returns the variable that holds the engine's bearer token, or
// "" if none is to be sent.
func (s *Subject) TokenVariable() string {
	if s.Manifest.Protocol.Authentication == "bearer" {
		return cmp.Or(s.TokenEnv, s.usualVariable("TOKEN"))
	}
	return s.TokenEnv
}

func (s *Subject) usualVariable(what string) string {
	return "PASSPORT_" + what + "_" + strings.ToUpper(strings.ReplaceAll(s.Slug, "-", "_"))
}

var envName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]{0,127}$`)

// CheckEnv checks the name of a variable, if one is given. The error does not
// repeat it, since the likeliest mistake is to give the secret itself.
func CheckEnv(name string) error {
	switch {
	case name != "" && !envName.MatchString(name):
		return errors.New("want the name of an environment variable, not its value")
	case strings.EqualFold(name, "PASSPORT_SIGNING_KEY"):
		return errors.New("the signing key is never sent to a subject; name another variable")
	}
	return nil
}

// ReadSettings reads and checks a subject's settings, without its manifest.
func ReadSettings(fsys fs.FS, slug string) (*Subject, error) {
	s, name := &Subject{Slug: slug}, SubjectFile(slug)
	if err := readTOML(fsys, name, s, "kind", "endpoint_env", "token_env", "allow_private"); err != nil {
		return nil, err
	}
	if s.Kind != KindEngine {
		return nil, fieldError(name, "kind", fmt.Errorf("want %q", KindEngine))
	}
	if err := CheckEnv(s.EndpointEnv); err != nil {
		return nil, fieldError(name, "endpoint_env", err)
	}
	if err := CheckEnv(s.TokenEnv); err != nil {
		return nil, fieldError(name, "token_env", err)
	}
	return s, nil
}

// ReadSubject reads and checks a subject's settings and manifest.
func ReadSubject(fsys fs.FS, slug string) (*Subject, error) {
	s, err := ReadSettings(fsys, slug)
	if err != nil {
		return nil, err
	}
	name := ManifestFile(slug)
	data, err := text.ReadFS(fsys, name, engine.MaxManifestSize)
	if err != nil {
		return nil, problem.Usagef("%w", err)
	}
	if s.Manifest, err = engine.ParseManifest(data); err != nil {
		return nil, problem.Usagef("%s: %w", name, err)
	}
	if s.Manifest.Engine.Slug != slug {
		return nil, fieldError(name, "$.engine.slug", fmt.Errorf("want %q, the name of its folder; a slug is permanent", slug))
	}
	return s, nil
}

// Encode returns the subject.toml that add writes.
func (s *Subject) Encode() []byte {
	out := fmt.Appendf(nil, "kind = %s\n\n# Name the variables here, never the secrets themselves.\nendpoint_env = %s\n", quote(s.Kind), quote(s.EndpointEnv))
	if s.TokenEnv != "" {
		out = fmt.Appendf(out, "token_env = %s\n", quote(s.TokenEnv))
	}
	if s.AllowPrivate {
		out = append(out, "\n# The endpoint may be on a private network or plain HTTP.\nallow_private = true\n"...)
	}
	return out
}
