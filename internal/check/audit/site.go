package audit

import (
	"context"
	"errors"
	"io/fs"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/log/pending"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/signed/passport"
	"github.com/passport/passport/internal/site"
	"github.com/passport/passport/internal/site/fetch"
	"github.com/passport/passport/internal/site/sitedata"
	"github.com/passport/passport/verify"
)

// auditSite loads the log from a site's packs, and then checks the files that derive from it.
func (a *auditor) auditSite(ctx context.Context, source *fetch.Site) error {
	overHTTP := source.FS() == nil
	read := stopAfterHostFailure(func(name string, limit int) ([]byte, error) {
		return source.Read(ctx, name, limit)
	})

	indexData, indexErr := read(sitedata.PackIndexFile, sitedata.MaxPackIndexSize)
	buildData, buildErr := read(site.BuildFile, site.MaxBuildFileSize)
	if errors.Is(indexErr, fs.ErrNotExist) && errors.Is(buildErr, fs.ErrNotExist) {
		return problem.Usagef("that is neither a registry nor its site: %w", indexErr).
			Hintf("give the top folder of a clone, or the site's base URL")
	}
	if indexErr != nil {
		return a.faults.Absorb(CheckSite, indexErr)
	}
	index, err := sitedata.ParsePackIndex(indexData)
	if err != nil {
		return a.faults.Absorb(CheckSite, err)
	}
	if overHTTP && mixesDeployments(read, index, indexData, buildData) {
		read = excuseMissingFiles(read)
	}

	l, faults, err := ledger.Load(index.Source(read), a.trustedRoot)
	if err != nil {
		return err
	}
	a.faults = faults
	if len(faults) > 0 {
		return nil
	}
	a.checkLog(l)
	if len(l.Newer) > 0 {
		return nil
	}
	a.checkBacklog(func() (pending.Backlog, error) { return backlogOfSite(buildData, buildErr) })
	if index.Checkpoint != l.Checkpoint() {
		a.faults.Addf(CheckSite, "%s: its checkpoint is not that of the last epoch that it lists", sitedata.PackIndexFile)
	}

	err = a.checkDerivedFiles(read, overHTTP)
	if err != nil && len(a.faults) > 0 {
		// A host must not be able to hide a fault by refusing to serve a later file.
		a.warnf("not every file was checked: %v", err)
		return nil
	}
	return err
}

// A siteAudit checks the files that a site derives from its log.
type siteAudit struct {
	*auditor
	read     sitedata.ReadFunc
	overHTTP bool // If so, a cache may serve files of another deployment.
	// anchorsChecked is false if the trusted root does not list the log of some anchor. Files that
	// show anchors cannot be made again then.
	anchorsChecked bool
	jwks           []byte // the key set that follows from the log
	verifyOptions  verify.Options

	mu sync.Mutex // guards the auditor's findings while files are checked in parallel
}

func (a *auditor) newSiteAudit(read sitedata.ReadFunc, overHTTP bool) (*siteAudit, error) {
	jwks, err := a.ledger.Keys.JWKS(a.ledger.Origin())
	if err != nil {
		return nil, err
	}
	keys, err := verify.ParseKeys(jwks)
	if err != nil {
		return nil, err
	}
	options := verify.Options{
		Issuer:   a.ledger.Issuer,
		Keys:     keys,
		ReadTile: func(path string) ([]byte, error) { return read(sitedata.LogDir+"/"+path, merkle.MaxTileSize) },
	}
	if a.opts.TrustedRoot != nil {
		options.TrustedRoot, err = verify.ParseTrustedRoot(a.opts.TrustedRoot)
		if err != nil {
			return nil, err
		}
	}

	_, unchecked := a.ledger.Anchors()
	return &siteAudit{
		auditor:        a,
		read:           read,
		overHTTP:       overHTTP,
		anchorsChecked: len(unchecked) == 0,
		jwks:           jwks,
		verifyOptions:  options,
	}, nil
}

// A compareFunc returns an error that says how a served file differs from what the log implies.
type compareFunc func(served []byte) error

func (a *auditor) checkDerivedFiles(read sitedata.ReadFunc, overHTTP bool) error {
	s, err := a.newSiteAudit(read, overHTTP)
	if err != nil {
		return err
	}
	switch {
	case !s.anchorsChecked:
		a.leaveUndecided(CheckSite, "passports cannot be compared with the log until its anchors are checked")
	case len(a.ledger.NewerSnapshots) > 0:
		a.leaveUndecided(CheckSite, "bundles cannot be compared with the log, since a later release wrote a snapshot")
	default:
		a.pass(CheckSite, `passports, snapshots, changes, keys, index and tiles follow from the log; `+
			`"passport reproduce" checks the HTML`)
	}

	var group errgroup.Group
	group.SetLimit(fetch.Parallel)
	startCheck := func(name string, limit int, compare compareFunc) {
		group.Go(func() error {
			_, err := s.checkFile(name, limit, compare)
			return err
		})
	}
	startCheck(sitedata.JWKSFile, keyring.MaxJWKSSize, s.compareKeys)
	startCheck(sitedata.WellKnownJWKSFile, keyring.MaxJWKSSize, s.compareKeys)
	startCheck(sitedata.IndexFile, sitedata.MaxIndexSize, s.compareIndex)
	for name, want := range sitedata.Tiles(a.ledger) {
		if name == sitedata.CheckpointFile {
			startCheck(name, merkle.MaxCheckpointSize, s.compareCheckpoint)
			continue
		}
		startCheck(name, merkle.MaxTileSize, func(served []byte) error { return compareBytes(served, want) })
	}
	for _, slug := range a.ledger.Subjects() {
		group.Go(func() error { return s.checkSubject(slug) })
	}

	err = group.Wait()
	a.faults = a.faults.Sorted()
	return err
}

// checkSubject checks a subject's files. It stops at a file from another deployment, because that
// deployment need not have the subject's other files.
func (s *siteAudit) checkSubject(slug string) error {
	for file := range sitedata.NewSubject(s.ledger, slug).Files() {
		var compare compareFunc
		switch {
		case file.Name == passport.File(slug):
			compare = func(served []byte) error { return s.comparePassport(slug, served) }
		case strings.HasPrefix(file.Name, passport.Dir(slug)+"changes/"):
			compare = func(served []byte) error { return compareFile(served, file) }
		case s.anchorsChecked && len(s.ledger.NewerSnapshots) == 0:
			compare = func(served []byte) error { return s.compareTrustFile(slug, served, file) }
		default:
			continue
		}

		outOfDate, err := s.checkFile(file.Name, passport.MaxSize, compare)
		if err != nil {
			return err
		}
		if outOfDate {
			return nil
		}
	}
	return nil
}

// checkFile reads one file, compares it, and records what it finds. It reports whether a cache may
// have served the file from another deployment. An error means that the file could not be checked.
func (s *siteAudit) checkFile(name string, limit int, compare compareFunc) (outOfDate bool, err error) {
	served, err := s.read(name, limit)
	if err != nil {
		return false, s.recordReadError(name, err)
	}
	mismatch := compare(served)
	if mismatch == nil {
		return false, nil
	}
	// The comparison may have needed an object that the host then failed to serve.
	if errors.As(mismatch, new(hostFailure)) {
		return false, mismatch
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.overHTTP && errors.Is(mismatch, errOtherDeployment) {
		s.leaveUndecided(CheckSite, "%s: %v; a cache may be out of date, so try again in ten minutes", name, mismatch)
		return true, nil
	}
	s.faults.Addf(CheckSite, "%s: %v", name, mismatch)
	return false, nil
}

// recordReadError records a missing or damaged file, and returns any other error.
func (s *siteAudit) recordReadError(name string, err error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if name == sitedata.WellKnownJWKSFile && errors.Is(err, fs.ErrNotExist) {
		s.warnf("%s is missing, as on hosts that drop dot-folders; %s has the same keys", name, sitedata.JWKSFile)
		return nil
	}
	return s.faults.Absorb(CheckSite, err)
}
