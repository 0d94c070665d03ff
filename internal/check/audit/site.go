package audit

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/site"
	"github.com/passport/passport/internal/site/fetch"
	"github.com/passport/passport/internal/site/sitedata"
	"github.com/passport/passport/verify"
)

// errSkew marks a file that is genuine but from another deployment, which is
// what a cache serves for some minutes after each one. A dishonest host can
// feign that, so it leaves the audit undecided and never passed.
var errSkew = errors.New("it is from another deployment than " + sitedata.PackIndexFile)

// A siteAudit checks the files that a site derives from its log.
type siteAudit struct {
	*auditor
	read   sitedata.ReadFunc
	cached bool // the site is read over HTTP
	jwks   []byte
	verify verify.Options

	mu sync.Mutex // guards the auditor while files are checked
}

func (a *auditor) site(ctx context.Context, src *fetch.Site) error {
	s := &siteAudit{auditor: a, cached: src.FS() == nil}
	s.read = untilFailure(func(name string, limit int) ([]byte, error) { return src.Read(ctx, name, limit) })
	data, err := s.read(sitedata.PackIndexFile, sitedata.MaxPackIndexSize)
	build, buildErr := s.read(site.BuildFile, site.MaxBuildFileSize)
	if errors.Is(err, fs.ErrNotExist) && errors.Is(buildErr, fs.ErrNotExist) {
		return problem.Usagef("that is neither a registry nor its site: %w", err).Hintf("give the top folder of a clone, or the site's base URL")
	}
	var index *sitedata.PackIndex
	if err == nil {
		index, err = sitedata.ParsePackIndex(data)
	}
	if err != nil {
		return a.Faults.Absorb(CheckSite, err)
	}
	var b site.BuildInfo
	if s.cached && canon.Extract(build, &b) == nil {
		head, err := s.read(sitedata.CheckpointFile, merkle.MaxCheckpointSize)
		if b.Files[sitedata.PackIndexFile] != canon.Hash(data) || err == nil && string(head) != string(index.Checkpoint) {
			s.read = betweenDeployments(s.read)
		}
	}

	l, faults, err := ledger.Load(index.Source(s.read), a.root)
	if a.Faults = faults; err != nil || len(faults) > 0 {
		return err
	}
	a.accept(l)
	if index.Checkpoint != l.Checkpoint() {
		a.Faults.Addf(CheckSite, "%s: its checkpoint is not that of the last epoch that it lists", sitedata.PackIndexFile)
	}
	if err = s.derived(); err != nil && len(a.Faults) > 0 { // which a host must not be able to hide
		a.warnf("not every file was checked: %v", err)
		return nil
	}
	return err
}

// A hostFailure says nothing about the file that was asked for.
type hostFailure struct{ error }

func (f hostFailure) Unwrap() error { return f.error }

// untilFailure asks nothing more of a host that has failed. The audit can no longer pass,
// and a host that has stalled would hold it for minutes over each remaining file.
func untilFailure(read sitedata.ReadFunc) sitedata.ReadFunc {
	var failure atomic.Pointer[error]
	return func(name string, limit int) ([]byte, error) {
		if err := failure.Load(); err != nil {
			return nil, *err
		}
		data, err := read(name, limit)
		if ledger.Unread(err) {
			err = hostFailure{err}
			failure.Store(&err)
		}
		return data, err
	}
}

// betweenDeployments keeps a missing file from counting as a fault.
func betweenDeployments(read sitedata.ReadFunc) sitedata.ReadFunc {
	return func(name string, limit int) ([]byte, error) {
		data, err := read(name, limit)
		if errors.Is(err, fs.ErrNotExist) && name != sitedata.WellKnownJWKSFile {
			return nil, problem.Unknownf("%s is missing, and %s is not of the same deployment as the other files", name, sitedata.PackIndexFile).
				Hintf("a cache may be out of date; try again in ten minutes")
		}
		return data, err
	}
}

func (s *siteAudit) derived() (err error) {
	l := s.ledger
	if s.jwks, err = l.Keys.JWKS(l.Origin()); err != nil {
		return err
	}
	s.verify.Issuer = l.Issuer
	s.verify.ReadTile = func(path string) ([]byte, error) { return s.read(sitedata.LogDir+"/"+path, merkle.MaxTileSize) }
	if s.verify.Keys, err = verify.ParseKeys(s.jwks); err == nil && s.TrustedRoot != nil {
		s.verify.TrustedRoot, err = verify.ParseTrustedRoot(s.TrustedRoot)
	}
	if err != nil {
		return err
	}
	_, unchecked := l.Anchors()
	if len(unchecked) > 0 {
		s.cannotTell(CheckSite, "passports cannot be compared with the log until its anchors are checked")
	} else {
		s.say(CheckSite, verify.Passed, `passports, snapshots, changes, keys, index and tiles follow from the log; "passport reproduce" checks the HTML`)
	}

	var group errgroup.Group
	group.SetLimit(fetch.Parallel)
	check := func(name string, limit int, compare func([]byte) error) {
		group.Go(func() error { return s.checkFile(name, limit, compare) })
	}
	check(sitedata.JWKSFile, keyring.MaxJWKSSize, s.compareKeys)
	check(sitedata.WellKnownJWKSFile, keyring.MaxJWKSSize, s.compareKeys)
	check(sitedata.IndexFile, sitedata.MaxIndexSize, s.compareIndex)
	for name, want := range sitedata.Tiles(l) {
		if name == sitedata.CheckpointFile {
			check(name, merkle.MaxCheckpointSize, s.compareCheckpoint)
		} else {
			check(name, merkle.MaxTileSize, func(got []byte) error { return differs(!bytes.Equal(got, want), "it") })
		}
	}
	for _, slug := range l.Subjects() {
		group.Go(func() error { return s.checkSubject(slug, len(unchecked) == 0) })
	}
	err = group.Wait()
	s.Faults = s.Faults.Sorted()
	return err
}

// allowOptional makes the expected index have the optional members that the site's has.
// Their values still come from the log. A site has no content/, so only its index can say
// whose folder is gone, and generator 0.1.0 writes neither member.
func (s *siteAudit) allowOptional(want, listed *sitedata.Index) {
	for i := range min(len(want.Subjects), len(listed.Subjects)) {
		expected := &want.Subjects[i]
		got := listed.Subjects[i]
		if got.Unobserved != nil {
			expected.Unobserved = sitedata.UnobservedOf(s.ledger.Standing(expected.Subject))
		}
		if expected.Service != nil && got.Service != nil && got.Service.ChangesUnknownBefore == "" {
			expected.Service.ChangesUnknownBefore = ""
		}
	}
}

// checkSubject stops at a file from another deployment, which need not have the
// subject's other files.
func (s *siteAudit) checkSubject(slug string, anchorsChecked bool) error {
	for f := range sitedata.NewSubject(s.ledger, slug).Files() {
		name, content := f.Name, f.Make
		isChange := strings.HasPrefix(name, passport.Dir(slug)+"changes/")
		if name != passport.File(slug) && !isChange && !anchorsChecked {
			continue
		}
		var mismatch error
		err := s.checkFile(name, passport.MaxSize, func(got []byte) error {
			switch {
			case name == passport.File(slug):
				mismatch = s.comparePassport(slug, got, anchorsChecked)
			case isChange:
				mismatch = compareMade(got, content)
			default:
				mismatch = s.compareTrust(slug, got, content)
			}
			return mismatch
		})
		if err != nil || s.cached && errors.Is(mismatch, errSkew) {
			return err
		}
	}
	return nil
}

func (s *siteAudit) checkFile(name string, limit int, compare func([]byte) error) error {
	data, err := s.read(name, limit)
	var mismatch error
	if err == nil {
		mismatch = compare(data)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case name == sitedata.WellKnownJWKSFile && errors.Is(err, fs.ErrNotExist):
		s.warnf("%s is missing, as on hosts that drop dot-folders; %s has the same keys", name, sitedata.JWKSFile)
		return nil
	case errors.As(mismatch, new(hostFailure)): // of an object that the file is compared with
		return mismatch
	case errors.Is(mismatch, errSkew) && s.cached:
		s.cannotTell(CheckSite, "%s: %v; a cache may be out of date, so try again in ten minutes", name, mismatch)
	case mismatch != nil:
		s.Faults.Addf(CheckSite, "%s: %v", name, mismatch)
	}
	return s.Faults.Absorb(CheckSite, err)
}
