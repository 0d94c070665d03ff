package registry

import (
	"cmp"
	"context"
	"errors"
	"io/fs"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/observe/exam"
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
func (r *Registry) AddEngine(ctx context.Context, a EngineOptions) (*content.Subject, error) {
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
	s, err := r.settingsFor(m, a)
	if err != nil {
		return nil, err
	}
	if endpoint, err := endpointOf(r.Env, s, RunOptions{}); err == nil {
		if err := exam.CheckManifest(endpoint, m); err != nil {
			return nil, err
		}
	}

	// The settings come last: it is they that make the folder a subject.
	files := []string{content.ManifestFile(s.Slug), content.SubjectFile(s.Slug)}
	if err := r.write(files[0], data); err != nil {
		return nil, err
	}
	if old, err := content.ReadSettings(r.root.FS(), s.Slug); err != nil || string(old.Encode()) != string(s.Encode()) {
		if err := r.write(files[1], s.Encode()); err != nil {
			return nil, err
		}
	}
	return s, r.commit(ctx, "Register "+s.Slug, files...)
}

// settingsFor keeps the settings of a registered engine that a does not change.
func (r *Registry) settingsFor(m *engine.Manifest, a EngineOptions) (*content.Subject, error) {
	slug := m.Engine.Slug
	if r.Ledger.Withdrawn(slug) {
		return nil, errWithdrawn(slug)
	}
	s, err := content.ReadSettings(r.root.FS(), slug)
	switch {
	case !r.canBe(slug, kind.Engine):
		return nil, errOtherKind(slug)
	case errors.Is(err, fs.ErrNotExist):
		s = &content.Subject{Slug: slug, Kind: kind.Engine}
	case err != nil:
		return nil, err
	case s.Kind != kind.Engine:
		return nil, errOtherKind(slug)
	case !a.Replace:
		return nil, problem.Usagef("%s is already registered", slug).Hintf("if this is its new manifest, add --replace; if it is another engine, it needs another slug")
	}
	s.Manifest, s.AllowPrivate = m, s.AllowPrivate || a.AllowPrivate
	s.EndpointEnv = cmp.Or(a.EndpointEnv, s.EndpointVariable())
	s.TokenEnv = cmp.Or(a.TokenEnv, s.TokenVariable())
	return s, nil
}

func errWithdrawn(slug string) error {
	return problem.Usagef("%s was withdrawn, and a slug is never used again", slug).Hintf("choose another slug")
}
