package subjects

import (
	"bytes"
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
	ManifestFile string
	// EndpointEnv and TokenEnv name the variables that hold the engine's URL and its bearer token.
	// They are empty for the usual names.
	EndpointEnv, TokenEnv string
	AllowPrivate          bool
	// Replace allows a new manifest for an engine that is registered.
	Replace bool
}

// AddEngine registers an engine and commits its files. It needs no key, since nothing is claimed
// about the engine until a run records it.
func AddEngine(ctx context.Context, w *workspace.Workspace, opts EngineOptions) (*content.Subject, error) {
	if err := target.CheckEnv(opts.EndpointEnv); err != nil {
		return nil, problem.Usagef("--endpoint-env: %w", err)
	}
	if err := target.CheckEnv(opts.TokenEnv); err != nil {
		return nil, problem.Usagef("--token-env: %w", err)
	}
	manifestText, err := text.ReadFile(opts.ManifestFile, engine.MaxManifestSize)
	if err != nil {
		return nil, problem.Usagef("%w", err)
	}
	manifest, err := engine.ParseManifest(manifestText)
	if err != nil {
		return nil, problem.Usagef("%s: %w", text.Visible(opts.ManifestFile), err)
	}
	settings, err := engineSettings(w, manifest, opts)
	if err != nil {
		return nil, err
	}

	// The manifest is about to be committed, so it must not hold the engine's address or token. That
	// can be checked only if their variables are set.
	endpoint, err := EngineEndpoint(w.Env, settings, "")
	if err == nil {
		if err := exam.CheckManifest(endpoint, manifest); err != nil {
			return nil, err
		}
	}

	// The settings are written last, because it is they that make the folder a subject.
	manifestFile := content.ManifestFile(settings.Slug)
	if err := w.WriteFile(manifestFile, manifestText); err != nil {
		return nil, err
	}
	settingsFile := content.SubjectFile(settings.Slug)
	old, err := content.ReadSettings(w.FS(), settings.Slug)
	if err != nil || !bytes.Equal(old.Encode(), settings.Encode()) {
		if err := w.WriteFile(settingsFile, settings.Encode()); err != nil {
			return nil, err
		}
	}
	return settings, w.Commit(ctx, "Register "+settings.Slug, manifestFile, settingsFile)
}

// engineSettings returns the settings to store. A registered engine keeps those that opts leaves unset.
func engineSettings(w *workspace.Workspace, manifest *engine.Manifest, opts EngineOptions) (*content.Subject, error) {
	subject := manifest.Engine.Slug
	if w.Ledger.Withdrawn(subject) {
		return nil, ErrWithdrawn(subject)
	}
	if !CanBe(w, subject, kind.Engine) {
		return nil, ErrOtherKind(subject)
	}

	settings, err := content.ReadSettings(w.FS(), subject)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		settings = &content.Subject{Slug: subject, Kind: kind.Engine}
	case err != nil:
		return nil, err
	case settings.Kind != kind.Engine:
		return nil, ErrOtherKind(subject)
	case !opts.Replace:
		return nil, problem.Usagef("%s is already registered", subject).
			Hintf("if this is its new manifest, add --replace; if it is another engine, it needs another slug")
	}

	settings.Manifest = manifest
	settings.AllowPrivate = settings.AllowPrivate || opts.AllowPrivate
	settings.EndpointEnv = cmp.Or(opts.EndpointEnv, settings.EndpointVariable())
	settings.TokenEnv = cmp.Or(opts.TokenEnv, settings.TokenVariable())
	return settings, nil
}

// EngineEndpoint reads an engine's address and token from the variables that its settings name. If
// endpointFlag is not empty, that is the address.
//
// The error for a variable that is not set wraps [target.ErrUnset]. If only the token is at fault,
// the endpoint is returned with the error, and has its URL.
func EngineEndpoint(environment env.Env, settings *content.Subject, endpointFlag string) (mcp.Endpoint, error) {
	address := endpointFlag
	origin := "--endpoint"
	if address == "" {
		origin = settings.EndpointVariable()
		address = environment.Get(origin)
	}
	if address == "" {
		return mcp.Endpoint{}, problem.Usagef("%s %w", origin, target.ErrUnset).
			Hintf("set it to the engine's URL, or give --endpoint")
	}
	parsed, err := safehttp.ParseURL(address)
	if err != nil {
		return mcp.Endpoint{}, problem.Usagef("%s: %w", origin, err)
	}

	tokenVariable := settings.TokenVariable()
	endpoint := mcp.Endpoint{
		URL:          parsed,
		Token:        strings.TrimSpace(environment.Get(tokenVariable)),
		AllowPrivate: settings.AllowPrivate,
	}
	if tokenVariable != "" && endpoint.Token == "" {
		return endpoint, problem.Usagef("%s %w", tokenVariable, target.ErrUnset).Hintf("set it to the engine's bearer token")
	}
	return endpoint, target.CheckToken(tokenVariable, endpoint.Token)
}
