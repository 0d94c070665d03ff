package store

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/witness"
)

// A cosignaturesFile holds the lines that one run got for one epoch. It is named after its content. A
// witness that answers late, or a second clone, therefore adds a file and never has to change one.
type cosignaturesFile struct {
	Lines []witness.Line `json:"cosignatures"`
}

const maxCosignaturesSize = 2 * merkle.MaxCheckpointSize

var cosignaturesSuffix = regexp.MustCompile(`\.cosigned-[0-9a-f]{16}\.json$`)

// IsCosignatures reports whether a file holds cosignatures of an epoch.
func IsCosignatures(name string) bool {
	return Within(name, LogDir) && cosignaturesSuffix.MatchString(name)
}

// cosignedPath returns the epoch that a file of cosignatures lies beside.
func cosignedPath(name string) string { return cosignaturesSuffix.ReplaceAllString(name, ".json") }

// encode returns the file's canonical bytes, and its name beside an epoch.
func (f cosignaturesFile) encode(epochPath string) (name string, canonical []byte, err error) {
	canonical, err = canon.Marshal(f)
	if err != nil {
		return "", nil, err
	}
	name = fmt.Sprintf("%s.cosigned-%.16s.json", strings.TrimSuffix(epochPath, ".json"), canon.Hash(canonical))
	return name, canonical, nil
}

// Cosignatures stores some signature lines beside the epoch with a number.
func (w *Writer) Cosignatures(number int, lines []witness.Line) error {
	if len(lines) == 0 {
		return nil
	}
	file := cosignaturesFile{Lines: slices.Sorted(slices.Values(lines))}
	name, canonical, err := file.encode(EpochPath(number))
	if err != nil {
		return err
	}
	return w.JSON(name, canonical)
}

// readCosignatures returns the lines of all the files beside an epoch. A damaged file is a fault of its
// own, and does not keep the epoch from being read.
func (s *source) readCosignatures(epochPath string) ([]witness.Line, error) {
	var lines []witness.Line
	for _, name := range s.cosignatures[epochPath] {
		more, err := readCosignaturesFile(s.fsys, name)
		if err := s.faults.Absorb(ledger.CheckLog, err); err != nil {
			return nil, err
		}
		lines = append(lines, more...)
	}
	delete(s.cosignatures, epochPath)
	return lines, nil
}

func readCosignaturesFile(fsys fs.FS, name string) ([]witness.Line, error) {
	data, err := read(fsys, name, maxCosignaturesSize)
	if err != nil {
		return nil, err
	}
	var file cosignaturesFile
	if err := canon.Unmarshal(data, &file); err != nil {
		return nil, fmt.Errorf("%s: %w: %w", name, ledger.ErrDamaged, err)
	}
	want, _, err := file.encode(cosignedPath(name))
	if err != nil || want != name {
		return nil, fmt.Errorf("%s: %w: its content does not match the hash in its name", name, ledger.ErrDamaged)
	}
	return file.Lines, nil
}

// WitnessPolicy returns the registry's own policy, or nil if it has none.
func WitnessPolicy(fsys fs.FS) (*witness.Policy, error) {
	data, err := text.ReadFS(fsys, WitnessPolicyFile, witness.MaxPolicySize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, problem.Usagef("%w", err)
	}
	policy, err := witness.ParsePolicy(data)
	if err != nil {
		return nil, problem.Usagef("%s: %w", WitnessPolicyFile, err)
	}
	for _, listed := range policy.Witnesses {
		if !isSubmissionURL(listed.URL) {
			return nil, problem.Usagef("%s: witness %s has no URL to be asked at", WitnessPolicyFile, text.Quote(listed.Name)).
				Hintf("end its line with an http:// or https:// address that has no password and no query")
		}
	}
	return policy, nil
}

func isSubmissionURL(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.User != nil || strings.ContainsAny(address, "?#") {
		return false
	}
	return parsed.Scheme == "https" || parsed.Scheme == "http"
}
