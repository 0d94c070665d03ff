package site

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/site/output"
	"github.com/passport/passport/internal/site/sitedata"
)

// Write replaces the folder dir with the site. A failure leaves the old site whole. The caller
// must hold the registry's lock.
func (s *Site) Write(dir string) (*Report, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := checkReplaceable(dir); err != nil {
		return nil, err
	}

	folder, err := output.NewFolder(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()

	report, err := s.Render(folder.Put)
	if err != nil {
		return nil, err
	}
	report.Dir = dir
	report.Warnings = append(report.Warnings, strayFileWarnings(dir, folder)...)
	return report, folder.Commit()
}

// checkReplaceable returns an error unless dir is missing, is empty or holds an earlier site.
// A build deletes whatever the folder holds.
func checkReplaceable(dir string) error {
	const hint = "a build replaces the whole folder; name a new or empty one with --out"

	info, err := os.Lstat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return problem.Usagef("%w", err)
	}
	if !info.IsDir() {
		return problem.Usagef("%s is a file or a link, not a folder", dir).Hintf(hint)
	}

	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	if len(entries) == 0 {
		return nil
	}

	has := func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	}
	if has(".git") {
		return problem.Usagef("%s is a git work tree", dir).Hintf(hint)
	}
	isSite := has(sitedata.PackIndexFile) || has(sitedata.WellKnownJWKSFile)
	if !isSite {
		return problem.Usagef("%s holds files that are not a passport site", dir).Hintf(hint)
	}
	return nil
}

// strayFileWarnings names the files that someone put by hand at the top of the old site, such as
// a CNAME, and that the new site lacks. Without the old site's [BuildFile] there is no way to
// tell such files from those of a build, and it returns nothing.
func strayFileWarnings(oldDir string, newSite *output.Folder) []string {
	data, err := text.ReadFile(filepath.Join(oldDir, BuildFile), MaxBuildFileSize)
	if err != nil {
		return nil
	}
	var oldBuild BuildInfo
	if err := canon.Extract(data, &oldBuild); err != nil {
		return nil
	}

	var warnings []string
	entries, _ := os.ReadDir(oldDir) // checkReplaceable has read this folder already.
	for _, entry := range entries {
		name := entry.Name()
		addedByHand := !entry.IsDir() && !isHidden(name) && oldBuild.Files[name] == ""
		if addedByHand && !newSite.Has(name) {
			const format = "removed %s from the site; keep such a file in %s"
			warnings = append(warnings, fmt.Sprintf(format, text.Visible(name), content.StaticDir))
		}
	}
	return warnings
}
