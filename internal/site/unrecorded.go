package site

import (
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/model/kind"
)

// Unrecorded describes each subject whose files say something that the log does
// not. A site shows only the log, so even a broken manifest is just a warning.
func Unrecorded(fsys fs.FS, l *ledger.Ledger) (warnings []string) {
	slugs, misnamed, err := content.SubjectFolders(fsys)
	if err != nil {
		return []string{err.Error()}
	}
	warnf := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	for _, folder := range misnamed {
		warnf("%v", folder.Fault)
	}
	for _, slug := range slugs {
		if l.Withdrawn(slug) {
			warnf(`%s was withdrawn; "passport withdraw %[1]s" removes %s`, slug, content.SubjectDir(slug))
			continue
		}
		if err := content.CheckAbout(fsys, slug); err != nil {
			warnf("%v", err)
		}
		standing := l.Standing(slug)
		switch s, err := content.ReadSubject(fsys, slug); {
		case err != nil:
			warnf("%v", err)
		case standing.Kind() == "":
			command := "passport run " + slug
			if len(s.Command) > 0 {
				command += " --allow-exec"
			}
			warnf("%s has no receipt yet, so it has no passport; %q makes one", slug, command)
		case standing.Kind() != s.Kind:
			warnf("%s: kind: its receipts are of the kind %q, and that cannot change", content.SubjectFile(slug), standing.Kind())
		case s.Kind == kind.Service && !reflect.DeepEqual(standing.Latest.Observed().Target, s.Observable().Target()):
			warnf(`%s names another address, and the passport shows the one last observed; "passport run %s" observes the new one`, content.SubjectFile(slug), slug)
		case s.Kind == kind.Engine && standing.Declared.Declared().ManifestHash != s.Manifest.Hash():
			warnf(`%s has changed, and the passport shows the manifest last recorded; "passport run %s" records the new one`, content.ManifestFile(slug), slug)
		case s.Kind == kind.Agent && slices.ContainsFunc(s.Keys, func(k agent.Key) bool { return slices.Contains(standing.Signer().Revoked, k.ID) }):
			warnf("%s still lists a key that is revoked, and is passed over; remove it (%s)", content.SubjectFile(slug), strings.Join(standing.Signer().Revoked, ", "))
		case s.Kind == kind.Agent && (standing.Lapsed || !standing.Signer().Equal(s.Profile)):
			warnf(`%s is not the registration in force, which the passport shows; "passport run %s" records it`, content.SubjectFile(slug), slug)
		}
	}
	if waiting, _ := content.WaitingOutcomes(fsys); len(waiting) > 0 {
		warnf(`%s has %s not yet recorded; "passport outcome submit" records them`, content.OutcomesDir, text.Count(len(waiting), "file"))
	}
	return warnings
}
