package subjects

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/slug"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/operator/workspace"
)

// ServiceOptions apply to each service that a command registers.
type ServiceOptions struct {
	PublishAuthenticated bool
	Replace              bool // allows new settings for one that is registered
}

// A RegisteredService is a service as add and import report it.
type RegisteredService struct {
	Subject string `json:"subject"`
	Name    string `json:"name,omitempty"` // in the imported file
	// Variables must be set for a run that sends its credentials. No value is ever stored.
	Variables []string `json:"variables"`
	NeedsExec bool     `json:"needs_allow_exec"`
	// Anonymous is set if it has credentials that a run will not send.
	Anonymous bool `json:"credentials_withheld"`
	// NeedsConsent is set if it cannot be reached without them, so that a run passes it over.
	NeedsConsent bool `json:"needs_publish_authenticated"`
	// Settings is the subject.toml that was committed.
	Settings string `json:"settings,omitempty"`
	Skipped  string `json:"skipped,omitempty"`
}

// AddService registers a service and commits its file. It contacts nothing.
func AddService(ctx context.Context, w *workspace.Workspace, subject string, s target.Source, opts ServiceOptions) (*RegisteredService, error) {
	registered, err := writeService(w, subject, s, opts)
	if err != nil {
		return nil, err
	}
	return registered, w.Commit(ctx, "Register "+subject, content.SubjectFile(subject))
}

// Import registers the servers of a client's file in one commit. One that cannot be
// is skipped, with the reason.
func Import(ctx context.Context, w *workspace.Workspace, servers []target.Server, opts ServiceOptions) (all []*RegisteredService, err error) {
	var slugs []string
	for _, s := range servers {
		subject := slugFor(s.Name, slugs)
		registered := &RegisteredService{Subject: subject, Skipped: s.Skipped}
		if s.Skipped == "" {
			if registered, err = writeService(w, subject, s.Source, opts); problem.KindOf(err) == problem.Usage {
				registered = &RegisteredService{Subject: subject, Skipped: err.Error()}
			} else if err != nil {
				return nil, err
			}
		}
		registered.Name, all, slugs = s.Name, append(all, registered), append(slugs, subject)
	}
	var written, files []string
	for _, registered := range all {
		if registered.Skipped == "" {
			written, files = append(written, registered.Subject), append(files, content.SubjectFile(registered.Subject))
		}
	}
	return all, w.Commit(ctx, "Register "+workspace.NameSubjects(written), files...)
}

var notSlug = regexp.MustCompile(`[^a-z0-9]+`)

// slugFor derives a slug that is the same in every import. Where the name's ASCII
// does not tell it from others, part of its hash does.
func slugFor(name string, taken []string) string {
	base := strings.Trim(notSlug.ReplaceAllString(strings.ToLower(name), "-"), "-")
	lossless := !strings.ContainsFunc(name, func(c rune) bool { return c > '~' }) && len(base) <= 40
	for _, candidate := range []string{base, base + "-mcp"} {
		if lossless && slug.Check(candidate) == nil && !slices.Contains(taken, candidate) {
			return candidate
		} else if slices.Contains(taken, candidate) {
			break
		}
	}
	return strings.Trim(strings.TrimRight(base[:min(len(base), 31)], "-")+"-"+canon.Hash([]byte(name))[:8], "-")
}

func writeService(w *workspace.Workspace, subject string, src target.Source, opts ServiceOptions) (*RegisteredService, error) {
	if err := slug.Check(subject); err != nil {
		return nil, problem.Usagef("%w", err)
	} else if w.Ledger.Withdrawn(subject) {
		return nil, ErrWithdrawn(subject)
	}
	if key, err := src.CheckPublic(); err != nil {
		return nil, problem.Usagef("%s: %w", key, err)
	}
	s := &content.Subject{Slug: subject, Kind: kind.Service, Source: src, PublishAuthenticated: opts.PublishAuthenticated}
	data := s.Encode()
	const most = 32 << 10 // half of what a TOML file may have, to leave room for edits
	if _, err := text.Read(bytes.NewReader(data), most); err != nil {
		return nil, problem.Usagef("its settings cannot be stored: %w", err)
	}
	switch old, err := content.ReadSettings(w.Root.FS(), subject); {
	case err != nil && !errors.Is(err, fs.ErrNotExist) && !opts.Replace:
		return nil, err
	case err == nil && old.Kind != s.Kind, !CanBe(w, subject, s.Kind):
		return nil, ErrOtherKind(subject)
	case err == nil && !opts.Replace && string(old.Encode()) != string(data):
		return nil, problem.Usagef("%s is already registered, with other settings; --replace takes these", subject)
	case err != nil || string(old.Encode()) != string(data):
		if err := w.WriteFile(content.SubjectFile(subject), data); err != nil {
			return nil, err
		}
	}
	if src.Target().Scheme == "http" && !src.AllowPrivate {
		w.Warnf("%s is not at an HTTPS address, so a run needs --allow-private; --replace --allow-private here stores that", subject)
	}
	observable := s.Observable()
	return &RegisteredService{
		Subject:      subject,
		Variables:    src.Variables(),
		NeedsExec:    len(src.Command) > 0,
		Anonymous:    !opts.PublishAuthenticated && src.HasCredentials(),
		NeedsConsent: !opts.PublishAuthenticated && observable.HasCredentials(),
		Settings:     string(data),
	}, nil
}

// canBe reports whether a subject's receipts, if it has any, are of one kind.
func CanBe(w *workspace.Workspace, subject string, wanted kind.Kind) bool {
	return cmp.Or(w.Ledger.Standing(subject).Kind(), wanted) == wanted
}

func ErrOtherKind(subject string) error {
	return problem.Usagef("%s is a subject of another kind, and that cannot change", subject).Hintf("choose another slug")
}
