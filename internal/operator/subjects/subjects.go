// Package subjects changes what a registry is about. It registers services, engines and agents,
// records the outcomes that agents sign, revokes an engine's results, and withdraws a subject.
//
// A subject is named by its slug. Its settings are in content/subjects/SLUG, where people may also
// edit them, and its evidence is in the log. Two rules hold for every subject: its kind cannot
// change once it has a receipt, and its slug is never used again once it is withdrawn.
package subjects

import (
	"errors"
	"io/fs"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/slug"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/operator/workspace"
)

// CheckKnown refuses a name that has neither receipts nor a folder.
func CheckKnown(w *workspace.Workspace, subject string) error {
	if err := slug.Check(subject); err != nil {
		return ErrUnknown(subject)
	}
	if !w.Ledger.Has(subject) && !w.Exists(content.SubjectDir(subject)) {
		return ErrUnknown(subject)
	}
	return nil
}

// Read is [content.ReadSubject], and also refuses a type that names no protocol.
func Read(w *workspace.Workspace, slug string) (*content.Subject, error) {
	subject, err := content.ReadSubject(w.FS(), slug)
	if err != nil {
		return nil, err
	}
	if _, err := known.OfType(subject.Type); err != nil {
		return nil, problem.Usagef("%s: type: %w", content.SubjectFile(slug), err)
	}
	return subject, nil
}

// CanBe reports whether a subject may be of some kind: it has no receipts, or they are of that kind.
func CanBe(w *workspace.Workspace, subject string, wanted kind.Kind) bool {
	recorded := w.Ledger.Standing(subject).Kind()
	return recorded == "" || recorded == wanted
}

// checkUsableSlug refuses a name under which nothing can be registered.
func checkUsableSlug(w *workspace.Workspace, subject string) error {
	if err := slug.Check(subject); err != nil {
		return problem.Usagef("%w", err)
	}
	if w.Ledger.Withdrawn(subject) {
		return ErrWithdrawn(subject)
	}
	return nil
}

// existingSettings returns the settings of a subject that is about to be registered as some kind, or
// nil if it has none. With replace, settings that cannot be read count as none.
func existingSettings(w *workspace.Workspace, subject string, wanted kind.Kind, replace bool) (*content.Subject, error) {
	settings, err := content.ReadSettings(w.FS(), subject)
	if err != nil {
		if !replace && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		settings = nil
	}
	if settings != nil && settings.Kind != wanted {
		return nil, ErrOtherKind(subject)
	}
	if !CanBe(w, subject, wanted) {
		return nil, ErrOtherKind(subject)
	}
	return settings, nil
}

// ErrUnknown returns the error for a name that is no subject's.
func ErrUnknown(subject string) error {
	return problem.Usagef("there is no subject %s", text.Quote(subject)).Hintf(`"passport status" lists them`)
}

// ErrWithdrawn returns the error for using the slug of a withdrawn subject.
func ErrWithdrawn(subject string) error {
	return problem.Usagef("%s was withdrawn, and a slug is never used again", subject).Hintf("choose another slug")
}

// ErrOtherKind returns the error for an attempt to change a subject's kind.
func ErrOtherKind(subject string) error {
	return problem.Usagef("%s is a subject of another kind, and that cannot change", subject).Hintf("choose another slug")
}

func errOtherSettings(subject string) error {
	return problem.Usagef("%s is already registered, with other settings; --replace takes these", subject)
}
