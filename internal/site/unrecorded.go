package site

import (
	"fmt"
	"io/fs"
	"reflect"

	"github.com/passport/passport/internal/content"
	"github.com/passport/passport/internal/ledger"
)

// Unrecorded describes each subject whose files say something that the log does
// not. A site shows only the log, so even a broken manifest is just a warning.
func Unrecorded(fsys fs.FS, l *ledger.Ledger) (warnings []string) {
	slugs, err := content.Slugs(fsys)
	if err != nil {
		return []string{err.Error()}
	}
	warnf := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	for _, slug := range slugs {
		if l.Withdrawn(slug) {
			warnf(`%s was withdrawn; "passport withdraw %[1]s" removes %s`, slug, content.SubjectDir(slug))
			continue
		}
		recorded := l.Standing(slug).Declared
		switch s, err := content.ReadSubject(fsys, slug); {
		case err != nil:
			warnf("%v", err)
		case s.Kind == content.KindService && len(l.History(slug)) > 0:
			if latest := l.Standing(slug).Latest; latest != nil && !reflect.DeepEqual(latest.Observed().Target, s.Observable().Target()) {
				warnf(`%s names another address, and the passport shows the one last observed; "passport run %s" observes the new one`, content.SubjectFile(slug), slug)
			}
		case recorded == nil:
			warnf(`%s has no receipt yet, so it has no passport; "passport run %[1]s" makes one`, slug)
		case recorded.Declared().ManifestHash != s.Manifest.Hash():
			warnf(`%s has changed, and the passport shows the manifest last recorded; "passport run %s" records the new one`, content.ManifestFile(slug), slug)
		}
	}
	return warnings
}
