package setup

import (
	"runtime/debug"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/passport/passport/internal/base/version"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/operator/workspace"
)

// chooseGenerator returns the source from which the registry's workflows will build this program.
//
// With ownSource, that is the registry's own repository. Otherwise it is the source of this very build.
// If the build does not know that, nothing is guessed: the registry works on this machine, and its
// workflows refuse to run until the operator names a revision.
func chooseGenerator(w *workspace.Workspace, ownSource bool) content.Generator {
	if ownSource {
		return content.Generator{Repository: content.OwnSource, Version: version.Number}
	}

	info, _ := debug.ReadBuildInfo()
	generator := content.Generator{
		Repository: "https://" + version.Module,
		Revision:   revisionOf(version.ArchiveCommit(), info),
		Version:    version.Number,
	}
	if generator.Revision == "" {
		w.Warnf("this build does not know its own commit, so the workflows will refuse to run; before you push, "+
			`set generator.revision in %s to a commit or tag that "git ls-remote %s" lists`,
			content.ConfigFile, generator.Repository)
	}
	return generator
}

// revisionOf returns the commit or the tag that a program was built from, or "" if nothing says. The
// build's information may be nil.
func revisionOf(archiveCommit string, info *debug.BuildInfo) string {
	// An archive that was unpacked inside some other repository is stamped with that one's commit.
	if archiveCommit != "" || info == nil {
		return archiveCommit
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			return setting.Value
		}
	}

	// "go install" leaves only the module's version. That names a commit, or is a tag that Go has fetched.
	commit, err := module.PseudoVersionRev(info.Main.Version)
	if err == nil {
		return commit
	}
	if semver.IsValid(info.Main.Version) {
		return info.Main.Version
	}
	return ""
}
