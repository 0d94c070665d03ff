package subjects

import (
	"bytes"
	"context"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/operator/workspace"
)

// maxSettingsSize is half of what a TOML file may have, which leaves room for edits.
const maxSettingsSize = 32 << 10

// ServiceOptions apply to each service that a command registers.
type ServiceOptions struct {
	// PublishAuthenticated is consent to send the service's credentials, and publish what they show.
	PublishAuthenticated bool
	// Replace allows new settings for a service that is registered.
	Replace bool
}

// A RegisteredService is a service as the add and import commands report it.
type RegisteredService struct {
	Subject string `json:"subject"`
	// Name is what the imported file calls the service.
	Name string `json:"name,omitempty"`
	// Variables must be set for a run that sends the credentials. No value is ever stored.
	Variables []string `json:"variables"`
	// NeedsExec is set if observing the service runs a command.
	NeedsExec bool `json:"needs_allow_exec"`
	// Anonymous is set if the service has credentials that a run will not send.
	Anonymous bool `json:"credentials_withheld"`
	// NeedsConsent is set if the service cannot be reached without them, so that a run passes it over.
	NeedsConsent bool `json:"needs_publish_authenticated"`
	// Settings is the text of the subject.toml that was committed.
	Settings string `json:"settings,omitempty"`
	// Skipped is why an import left the service out.
	Skipped string `json:"skipped,omitempty"`
}

// AddService registers a service and commits its settings. It contacts nothing.
func AddService(
	ctx context.Context, w *workspace.Workspace, subject string, source target.Source, opts ServiceOptions,
) (*RegisteredService, error) {
	service, err := writeService(w, subject, source, opts)
	if err != nil {
		return nil, err
	}
	return service, w.Commit(ctx, "Register "+subject, content.SubjectFile(subject))
}

// writeService checks a service's settings and writes them. If its file says the same already, the
// file is left alone, with whatever comments it has.
func writeService(w *workspace.Workspace, subject string, source target.Source, opts ServiceOptions) (*RegisteredService, error) {
	if err := checkUsableSlug(w, subject); err != nil {
		return nil, err
	}
	if setting, err := source.CheckFollowable(); err != nil {
		return nil, problem.Usagef("%s: %w", setting, err)
	}
	if _, err := known.OfType(source.Type); err != nil {
		return nil, problem.Usagef("type: %w", err)
	}
	settings := &content.Subject{
		Slug:                 subject,
		Kind:                 kind.Service,
		Source:               source,
		PublishAuthenticated: opts.PublishAuthenticated,
	}
	file := settings.Encode()
	if _, err := text.Read(bytes.NewReader(file), maxSettingsSize); err != nil {
		return nil, problem.Usagef("its settings cannot be stored: %w", err)
	}

	old, err := existingSettings(w, subject, kind.Service, opts.Replace)
	if err != nil {
		return nil, err
	}
	differs := old != nil && !bytes.Equal(old.Encode(), file)
	if differs && !opts.Replace {
		return nil, errOtherSettings(subject)
	}
	if old == nil || differs {
		if err := w.WriteFile(content.SubjectFile(subject), file); err != nil {
			return nil, err
		}
	}

	if source.Target().Scheme == "http" && !source.AllowPrivate {
		w.Warnf("%s is not at an HTTPS address, so a run needs --allow-private; "+
			"--replace --allow-private here stores that", subject)
	}
	observable := settings.Observable()
	return &RegisteredService{
		Subject:      subject,
		Variables:    source.Variables(),
		NeedsExec:    len(source.Command) > 0,
		Anonymous:    !opts.PublishAuthenticated && source.HasCredentials(),
		NeedsConsent: !opts.PublishAuthenticated && observable.HasCredentials(),
		Settings:     string(file),
	}, nil
}
