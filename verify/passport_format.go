package verify

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/signed/receipt"
)

// A passportFile is a passport.json that has been parsed and not yet checked.
type passportFile struct {
	data []byte
	doc  *passport.Passport
	// unknownMemberErr names a member that this release does not know. That is a fault only if a
	// later release wrote no part of the file.
	unknownMemberErr error
}

// parsePassport reads a passport (passport rule 1).
func parsePassport(saved []byte) (passportFile, error) {
	data, err := decodeJSON(saved)
	if err != nil {
		return passportFile{}, err
	}

	var head struct {
		Version int `json:"passport_version"`
	}
	if err := canon.Extract(data, &head); err != nil {
		return passportFile{}, err
	}
	if head.Version < 1 {
		return passportFile{}, errors.New("there is no passport_version; want a site's e/SLUG/passport.json")
	}

	file := passportFile{data: data, doc: new(passport.Passport)}
	file.unknownMemberErr = canon.Unmarshal(data, file.doc)
	if file.unknownMemberErr == nil {
		return file, nil
	}
	file.doc = new(passport.Passport)
	err = canon.Extract(data, file.doc)
	if err != nil && head.Version > passport.Version {
		return passportFile{}, checkPassportVersion(head.Version)
	}
	return file, err
}

func checkPassportVersion(version int) error {
	if version > passport.Version {
		return fmt.Errorf("this release does not know passport_version %d: %w", version, receipt.ErrNewer)
	}
	return nil
}

// stop ends the checks with an error that the others cannot go on from.
func (v *passportVerifier) stop(name string, err error) {
	if !errors.Is(err, receipt.ErrNewer) {
		v.abort(name, "%v", err)
		return
	}
	v.noteNewer(err)
	for _, other := range checkNames {
		if other != CheckFormat {
			v.skip(other, "a later release wrote part of the file")
		}
	}
}

// noteNewer leaves the verdict open, unless the cause is nil.
func (v *passportVerifier) noteNewer(cause error) {
	if cause != nil {
		v.isNewer = true
		v.leaveOpen(CheckFormat, "%v; upgrade passport", cause)
	}
}

// noteUnchecked records what this release cannot read of a receipt whose signature holds.
func (v *passportVerifier) noteUnchecked(r *receipt.Receipt) {
	v.noteNewer(r.CheckKnown())
	for _, name := range slices.Sorted(maps.Keys(r.Extensions)) {
		v.skip(CheckExtensions, "%s is signed, and this release does not know it", text.Quote(name))
	}
}
