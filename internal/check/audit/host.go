package audit

import (
	"errors"
	"io/fs"
	"sync/atomic"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/merkle"
	"github.com/passport/passport/internal/site"
	"github.com/passport/passport/internal/site/sitedata"
)

// errOtherDeployment marks a file that is genuine but belongs to another deployment of the site.
// Caches serve such files for some minutes after each deployment. A dishonest host can feign that,
// so over HTTP it leaves the audit undecided, and never passed. In a folder it is a fault.
var errOtherDeployment = errors.New("it is from another deployment than " + sitedata.PackIndexFile)

// A hostFailure is an error that says nothing about the file that was asked for.
type hostFailure struct{ error }

func (f hostFailure) Unwrap() error {
	return f.error
}

// stopAfterHostFailure returns a reader that asks nothing more of a host once it has failed. The
// audit cannot pass after that, and a stalled host would hold it for minutes over each further file.
func stopAfterHostFailure(read sitedata.ReadFunc) sitedata.ReadFunc {
	var failed atomic.Pointer[hostFailure]
	return func(name string, limit int) ([]byte, error) {
		earlier := failed.Load()
		if earlier != nil {
			return nil, *earlier
		}
		data, err := read(name, limit)
		if ledger.Unread(err) {
			failure := hostFailure{error: err}
			failed.Store(&failure)
			return nil, failure
		}
		return data, err
	}
}

// mixesDeployments reports whether a host's build.json or checkpoint is from another deployment
// than its index of packs. It is false if build.json could not be read.
func mixesDeployments(read sitedata.ReadFunc, index *sitedata.PackIndex, indexData, buildData []byte) bool {
	var build site.BuildInfo
	if err := canon.Extract(buildData, &build); err != nil {
		return false
	}
	checkpoint, err := read(sitedata.CheckpointFile, merkle.MaxCheckpointSize)
	otherCheckpoint := err == nil && string(checkpoint) != string(index.Checkpoint)
	otherBuild := build.Files[sitedata.PackIndexFile] != canon.Hash(indexData)
	return otherCheckpoint || otherBuild
}

// excuseMissingFiles returns a reader for which a missing file is not a fault, but a reason to try
// again later. It is for a host that mixes deployments.
func excuseMissingFiles(read sitedata.ReadFunc) sitedata.ReadFunc {
	return func(name string, limit int) ([]byte, error) {
		data, err := read(name, limit)
		if errors.Is(err, fs.ErrNotExist) && name != sitedata.WellKnownJWKSFile {
			const format = "%s is missing, and %s is not of the same deployment as the other files"
			return nil, problem.Unknownf(format, name, sitedata.PackIndexFile).
				Hintf("a cache may be out of date; try again in ten minutes")
		}
		return data, err
	}
}
