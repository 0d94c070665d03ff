package subjects

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/slug"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/operator/workspace"
)

// importsDir has a record for each subject that came from a registry's API.
const importsDir = content.Dir + "/imported"

// An importRecord ties a slug to the entry that it was made for. It outlives the subject's folder, so that
// a subject which the operator has removed or withdrawn does not come back. It holds only hashes, so a
// withdrawal need not purge it.
type importRecord struct {
	slug string

	// Entry is the hash of the registry's URL, the entry's name and the channel.
	Entry string `toml:"entry"`
	// Address is the hash of the URL or package that the entry last had.
	Address string `toml:"address"`
	// Settings is the hash of the subject.toml that was last written. It is empty once a subject that the
	// operator had edited has been stopped, since writing that subject anew would lose the edits.
	Settings string `toml:"settings"`
	// Stopped is set if the subject's folder was removed because its entry was deleted.
	Stopped bool `toml:"stopped,omitempty"`
}

func recordFile(subject string) string {
	return importsDir + "/" + subject + ".toml"
}

// recordedSlug is the inverse of [recordFile].
func recordedSlug(file string) (string, bool) {
	subject := strings.TrimSuffix(strings.TrimPrefix(file, importsDir+"/"), ".toml")
	return subject, slug.Check(subject) == nil && recordFile(subject) == file
}

// IsImported reports whether a subject came from a registry's API, where anyone may have listed it.
func IsImported(w *workspace.Workspace, subject string) bool {
	return w.Exists(recordFile(subject))
}

// CheckImportRecords reports a record that would keep the selections from being brought in step.
func CheckImportRecords(w *workspace.Workspace) error {
	_, err := readImportRecords(w)
	return err
}

func readImportRecords(w *workspace.Workspace) ([]*importRecord, error) {
	if err := content.CheckFolder(w.FS(), importsDir); err != nil {
		return nil, err
	}
	files, err := fs.ReadDir(w.FS(), importsDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, problem.Usagef("%w", err)
	}

	var records []*importRecord
	for _, file := range files {
		name := importsDir + "/" + file.Name()
		subject, isRecord := recordedSlug(name)
		if !isRecord {
			continue
		}
		record := &importRecord{slug: subject}
		if err := content.ReadTOML(w.FS(), name, record, "entry", "address", "settings", "stopped"); err != nil {
			return nil, err
		}
		if !canon.IsHash(record.Entry) || !canon.IsHash(record.Address) {
			return nil, problem.Usagef("%s: entry, address: want the hashes that import wrote", name).Hintf("restore the file from git")
		}
		records = append(records, record)
	}
	return records, nil
}

func (r *importRecord) write(w *workspace.Workspace) error {
	const heading = "# Written by \"passport import\". It keeps this slug for one entry, even after the subject is removed.\n"
	data, err := toml.Marshal(r)
	if err != nil {
		return err
	}
	return w.WriteFile(recordFile(r.slug), append([]byte(heading), data...))
}
