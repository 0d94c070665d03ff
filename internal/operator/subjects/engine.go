package subjects

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/observe/exam"
	"github.com/passport/passport/internal/observe/mcp"
	"github.com/passport/passport/internal/operator/workspace"
)

// EngineOptions says which engine to register, and how.
type EngineOptions struct {
	ManifestFile          string
	EndpointEnv, TokenEnv string // empty for the usual names
	AllowPrivate          bool
	// Replace allows a new manifest for an engine that is registered.
	Replace bool
}

// AddEngine registers an engine and commits its files. It needs no key: nothing is
// claimed about the engine until a run records it.
func AddEngine(ctx context.Context, w *workspace.Workspace, a EngineOptions) (*content.Subject, error) {
	if err := target.CheckEnv(a.EndpointEnv); err != nil {
		return nil, problem.Usagef("--endpoint-env: %w", err)
	}
	if err := target.CheckEnv(a.TokenEnv); err != nil {
		return nil, problem.Usagef("--token-env: %w", err)
	}
	data, err := text.ReadFile(a.ManifestFile, engine.MaxManifestSize)
	if err != nil {
		return nil, problem.Usagef("%w", err)
	}
	m, err := engine.ParseManifest(data)
	if err != nil {
		return nil, problem.Usagef("%s: %w", text.Visible(a.ManifestFile), err)
	}
	s, err := settingsFor(w, m, a)
	if err != nil {
		return nil, err
	}
	if endpoint, err := EngineEndpoint(w.Env, s, ""); err == nil {
		if err := exam.CheckManifest(endpoint, m); err != nil {
			return nil, err
		}
	}

	// The settings come last: it is they that make the folder a subject.
	files := []string{content.ManifestFile(s.Slug), content.SubjectFile(s.Slug)}
	if err := w.WriteFile(files[0], data); err != nil {
		return nil, err
	}
	if old, err := content.ReadSettings(w.Root.FS(), s.Slug); err != nil || string(old.Encode()) != string(s.Encode()) {
		if err := w.WriteFile(files[1], s.Encode()); err != nil {
			return nil, err
		}
	}
	return s, w.Commit(ctx, "Register "+s.Slug, files...)
}

// settingsFor keeps the settings of a registered engine that a does not change.
func settingsFor(w *workspace.Workspace, m *engine.Manifest, a EngineOptions) (*content.Subject, error) {
	slug := m.Engine.Slug
	if w.Ledger.Withdrawn(slug) {
		return nil, ErrWithdrawn(slug)
	}
	s, err := content.ReadSettings(w.Root.FS(), slug)
	switch {
	case !CanBe(w, slug, kind.Engine):
		return nil, ErrOtherKind(slug)
	case errors.Is(err, fs.ErrNotExist):
		s = &content.Subject{Slug: slug, Kind: kind.Engine}
	case err != nil:
		return nil, err
	case s.Kind != kind.Engine:
		return nil, ErrOtherKind(slug)
	case !a.Replace:
		return nil, problem.Usagef("%s is already registered", slug).Hintf("if this is its new manifest, add --replace; if it is another engine, it needs another slug")
	}
	s.Manifest, s.AllowPrivate = m, s.AllowPrivate || a.AllowPrivate
	s.EndpointEnv = cmp.Or(a.EndpointEnv, s.EndpointVariable())
	s.TokenEnv = cmp.Or(a.TokenEnv, s.TokenVariable())
	return s, nil
}

func ErrWithdrawn(slug string) error {
	return problem.Usagef("%s was withdrawn, and a slug is never used again", slug).Hintf("choose another slug")
}

func EngineEndpoint(environment env.Env, s *content.Subject, override string) (e mcp.Endpoint, err error) {
	raw, from := override, "--endpoint"
	if raw == "" {
		raw, from = environment.Get(s.EndpointVariable()), s.EndpointVariable()
	}
	if raw == "" {
		return e, problem.Usagef("%s %w", from, target.ErrUnset).Hintf("set it to the engine's URL, or give --endpoint")
	}
	if e.URL, err = safehttp.ParseURL(raw); err != nil {
		return e, problem.Usagef("%s: %w", from, err)
	}
	e.AllowPrivate = s.AllowPrivate
	name := s.TokenVariable()
	if e.Token = strings.TrimSpace(environment.Get(name)); name != "" && e.Token == "" {
		return e, problem.Usagef("%s %w", name, target.ErrUnset).Hintf("set it to the engine's bearer token")
	}
	return e, target.CheckToken(name, e.Token)
}

func ErrUnknown(slug string) error {
	return problem.Usagef("there is no subject %s", text.Quote(slug)).Hintf(`"passport status" lists them`)
}
