package site

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/signed/standing"
)

// Unrecorded returns a warning for each file under content/ that says something which the log does
// not. A site shows only the log, so even a broken manifest is no more than a warning.
func Unrecorded(fsys fs.FS, l *ledger.Ledger) []string {
	slugs, misnamed, err := content.SubjectFolders(fsys)
	if err != nil {
		return []string{err.Error()}
	}

	var warnings []string
	for _, folder := range misnamed {
		warnings = append(warnings, folder.Fault.Error())
	}
	for _, slug := range slugs {
		if l.Withdrawn(slug) {
			const format = `%s was withdrawn; "passport withdraw %s" removes %s`
			warnings = append(warnings, fmt.Sprintf(format, slug, slug, content.SubjectDir(slug)))
			continue
		}
		if err := content.CheckAbout(fsys, slug); err != nil {
			warnings = append(warnings, err.Error())
		}
		if err := checkRecorded(fsys, slug, l.Standing(slug)); err != nil {
			warnings = append(warnings, err.Error())
		}
	}

	waiting, _ := content.WaitingOutcomes(fsys) // "passport outcome submit" reports any error.
	if len(waiting) > 0 {
		const format = `%s has %s not yet recorded; "passport outcome submit" records them`
		warnings = append(warnings, fmt.Sprintf(format, content.OutcomesDir, text.Count(len(waiting), "file")))
	}
	return warnings
}

// checkRecorded returns an error if a subject's files cannot be read, or differ from its receipts.
func checkRecorded(fsys fs.FS, slug string, recorded *standing.Standing) error {
	subject, err := content.ReadSubject(fsys, slug)
	if err != nil {
		return err
	}
	file := content.SubjectFile(slug)
	run := "passport run " + slug

	if recorded.Kind() == "" {
		if len(subject.Command) > 0 {
			run += " --allow-exec"
		}
		return fmt.Errorf("%s has no receipt yet, so it has no passport; %q makes one", slug, run)
	}
	if recorded.Kind() != subject.Kind {
		return fmt.Errorf("%s: kind: its receipts are of the kind %q, and that cannot change", file, recorded.Kind())
	}

	switch subject.Kind {
	case kind.Service:
		if !recorded.Latest.Observed().IsOf(subject.Observable().Target()) {
			const format = "%s names another address, and the passport shows the one last observed; %q observes the new one"
			return fmt.Errorf(format, file, run)
		}
	case kind.Engine:
		if recorded.Declared.Declared().ManifestHash != subject.Manifest.Hash() {
			const format = "%s has changed, and the passport shows the manifest last recorded; %q records the new one"
			return fmt.Errorf(format, content.ManifestFile(slug), run)
		}
	case kind.Agent:
		registered := recorded.Signer()
		isRevoked := func(key agent.Key) bool { return slices.Contains(registered.Revoked, key.ID) }
		if slices.ContainsFunc(subject.Keys, isRevoked) {
			const format = "%s still lists a key that is revoked, and is passed over; remove it (%s)"
			return fmt.Errorf(format, file, strings.Join(registered.Revoked, ", "))
		}
		if recorded.Lapsed || !registered.Equal(subject.Profile) {
			return fmt.Errorf("%s is not the registration in force, which the passport shows; %q records it", file, run)
		}
	}
	return nil
}
