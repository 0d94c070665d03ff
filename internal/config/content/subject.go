package content

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"reflect"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/model/kind"
)

// A Subject is a folder under content/subjects.
type Subject struct {
	Slug string    `toml:"-"`
	Kind kind.Kind `toml:"kind"`
	// An engine's endpoint is a secret, so only its variable is named.
	EndpointEnv string `toml:"endpoint_env,omitempty"`
	// PublishAuthenticated is consent to publish what a service shows its credentials.
	PublishAuthenticated bool `toml:"publish_authenticated,omitempty"`
	// Source is a service's address. An engine uses only its TokenEnv and AllowPrivate.
	target.Source
	// Profile is an agent's, which has no other settings.
	agent.Profile

	Manifest *engine.Manifest `toml:"-"`
}

// Observable returns a service's source. Without consent, that is [target.Source.Anonymous].
func (s *Subject) Observable() target.Source {
	if s.PublishAuthenticated {
		return s.Source
	}
	return s.Anonymous()
}

// SubjectDir returns a subject's folder.
func SubjectDir(slug string) string { return path.Join(SubjectsDir, slug) }

// SubjectFile returns a subject's settings.
func SubjectFile(slug string) string { return SubjectDir(slug) + "/subject.toml" }

// ManifestFile returns an engine's manifest.
func ManifestFile(slug string) string { return SubjectDir(slug) + "/manifest.json" }

// RecordedFile returns the file whose content a receipt of the subject repeats.
func RecordedFile(s *Subject) string {
	if s.Kind == kind.Agent {
		return SubjectFile(s.Slug)
	}
	return ManifestFile(s.Slug)
}

// Slugs returns the subjects that have a folder.
func Slugs(fsys fs.FS) ([]string, error) { return list(fsys, SubjectsDir, "") }

// SubjectOf returns the subject in whose folder a file is, or "".
func SubjectOf(name string) string {
	rest, inSubjects := strings.CutPrefix(name, SubjectsDir+"/")
	slug, _, inFolder := strings.Cut(rest, "/")
	if !inSubjects || !inFolder {
		return ""
	}
	return slug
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

var subjectKeys = []string{
	"kind", "endpoint_env", "token_env", "allow_private",
	"url", "type", "headers.*", "command", "env.*", "dir", "publish_authenticated", "allow_literal", "allow_echo",
	"package", "bin", "args", "network",
	"client_id", "client_secret_env", "client_key_env", "auth_issuer", "scopes", "no_login",
	"name", "owner", "domains", "keys", "keys.kid", "keys.kty", "keys.crv", "keys.x", "keys.y",
}

// ReadSettings reads and checks a subject's settings, without its manifest.
func ReadSettings(fsys fs.FS, slug string) (*Subject, error) {
	subject := &Subject{Slug: slug}
	name := SubjectFile(slug)
	if err := ReadTOML(fsys, name, subject, subjectKeys...); err != nil {
		return nil, err
	}
	if key, err := subject.check(); err != nil {
		return nil, fieldError(name, key, err)
	}
	return subject, nil
}

// check returns the first faulty key and its fault.
func (s *Subject) check() (key string, err error) {
	if s.Kind == kind.Agent {
		return s.checkAgent()
	}
	hasProfile := !s.Equal(agent.Profile{})
	if hasProfile {
		return "kind", fmt.Errorf("name, owner, domains and keys are for the kind %q", kind.Agent)
	}
	switch s.Kind {
	case kind.Service:
		return s.checkService()
	case kind.Engine:
		return s.checkEngine()
	}
	return "kind", fmt.Errorf("want %q, %q or %q", kind.Engine, kind.Service, kind.Agent)
}

func (s *Subject) checkService() (key string, err error) {
	if s.EndpointEnv != "" {
		return "endpoint_env", errors.New(`that is for an engine; write url = "${NAME}"`)
	}
	return s.CheckFollowable()
}

func (s *Subject) checkEngine() (key string, err error) {
	if len(s.AllowEcho) > 0 {
		return "allow_echo", errors.New("that is for a service; an engine may repeat what its manifest says")
	}
	if s.HasClient() || s.NoLogin {
		return "kind", errors.New("OAuth is for a service; an engine takes a bearer token, in token_env")
	}
	hasURL := s.URL != "" || s.Type != "" || len(s.Headers) > 0
	hasCommand := len(s.Command) > 0 || len(s.Env) > 0 || s.Dir != ""
	hasPackage := s.Package != "" || s.Bin != "" || len(s.Args) > 0 || s.Network
	if hasURL || hasCommand || hasPackage {
		return "kind", errors.New("an engine's address is never stored; name its variable in endpoint_env")
	}
	if err := target.CheckEnv(s.EndpointEnv); err != nil {
		return "endpoint_env", err
	}
	return "token_env", target.CheckEnv(s.TokenEnv)
}

// checkAgent fills in each key's id, which a person need not work out.
func (s *Subject) checkAgent() (key string, err error) {
	if s.EndpointEnv != "" || s.PublishAuthenticated || !reflect.DeepEqual(s.Source, target.Source{}) {
		return "kind", errors.New("an agent is never contacted, so it has only name, owner, domains and keys")
	}
	for i, written := range s.Keys {
		complete, err := agent.NewKey(written.Public())
		if err == nil && written.ID == "" {
			s.Keys[i].ID = complete.ID
		}
	}
	return s.Profile.Check()
}

// ReadSubject reads and checks a subject's settings and manifest.
func ReadSubject(fsys fs.FS, slug string) (*Subject, error) {
	s, err := ReadSettings(fsys, slug)
	if err != nil || s.Kind != kind.Engine {
		return s, err
	}
	name := ManifestFile(slug)
	data, err := text.ReadFS(fsys, name, engine.MaxManifestSize)
	if err != nil {
		return nil, problem.Usagef("%w", err)
	}
	s.Manifest, err = engine.ParseManifest(data)
	if err != nil {
		return nil, problem.Usagef("%s: %w", name, err)
	}
	if s.Manifest.Engine.Slug != slug {
		return nil, fieldError(name, "$.engine.slug", fmt.Errorf("want %q, the name of its folder; a slug is permanent", slug))
	}
	return s, nil
}

// Encode returns the subject.toml that add writes.
func (s *Subject) Encode() []byte {
	var file bytes.Buffer
	if s.Kind == kind.Agent {
		file.WriteString("# An edit counts once \"passport run\" records it. A key that is removed is then revoked for good.\n")
	} else {
		file.WriteString("# This file is public. Name the variables here, never the secrets themselves.\n")
	}
	encoder := toml.NewEncoder(&file)
	encoder.Indent = ""
	_ = encoder.Encode(s) // Strings, lists and tables always encode.
	return file.Bytes()
}
