package reproduce

import (
	"archive/zip"
	"context"
	"os"
	"path/filepath"

	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/site"
)

// maxCommits is how many earlier commits are rebuilt in search of a match.
const maxCommits = 50

// findCommit returns the commit that builds to exactly the deployed site, or "". It ignores what
// the deployed site says about its own age. A nil repo has no commits.
func (d *deployment) findCommit(ctx context.Context, repo *git.Repo) (string, error) {
	if repo == nil {
		return "", nil
	}
	commits, err := repo.CommitsTouching(ctx, maxCommits, site.Inputs...)
	if err != nil {
		return "", err
	}
	tempDir, err := os.MkdirTemp("", "passport-reproduce-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(tempDir)

	for _, commit := range commits {
		rebuilt, err := rebuildCommit(ctx, repo, commit, filepath.Join(tempDir, "inputs.zip"))
		if err != nil {
			return "", err
		}
		if rebuilt == nil || rebuilt.buildHash() != d.buildHash {
			continue
		}

		// The file build.json has the hash of every other file, so no further commit can match better.
		differences, err := d.compare(ctx, rebuilt)
		if err != nil || len(differences) > 0 {
			return "", err
		}
		return commit, nil
	}
	return "", nil
}

// rebuildCommit builds the site of a commit, by way of an archive at archivePath. It returns nil
// for a commit whose registry is faulty and does not build.
func rebuildCommit(ctx context.Context, repo *git.Repo, commit, archivePath string) (*rebuiltSite, error) {
	if err := repo.Archive(ctx, commit, archivePath, site.Inputs...); err != nil {
		return nil, err
	}
	archive, err := zip.OpenReader(archivePath)
	if err != nil {
		return nil, err
	}
	defer archive.Close()

	rebuilt, err := rebuild(archive)
	if err != nil && problem.KindOf(err) != problem.Unknown {
		return nil, nil
	}
	return rebuilt, err
}
