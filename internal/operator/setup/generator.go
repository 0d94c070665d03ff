package setup

import (
	"cmp"
	"runtime/debug"

	"golang.org/x/mod/module"

	"github.com/passport/passport/internal/base/version"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/operator/workspace"
)

const releaseTag = "v" + version.Number

// chooseGenerator returns the source from which the registry's workflows will build this program.
//
// With ownSource, that is the registry's own repository. Otherwise it is this very build, pinned by
// its commit if the build knows that, since a tag can move.
func chooseGenerator(w *workspace.Workspace, ownSource bool) content.Generator {
	if ownSource {
		return content.Generator{Repository: content.OwnSource, Version: version.Number}
	}

	generator := content.Generator{
		Repository: "https://" + version.Module,
		Revision:   cmp.Or(buildCommit(), releaseTag),
		Version:    version.Number,
	}
	if generator.Revision == releaseTag && !installedFromRelease() {
		w.Warnf("this build does not know its own commit, so the workflows are pinned to the tag %s; "+
			"if %s has no such tag, put a commit in generator.revision in %s",
			generator.Revision, generator.Repository, content.ConfigFile)
	}
	return generator
}

// buildCommit returns the commit that this program was built from, or "" if the build does not say.
func buildCommit() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return ""
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			return setting.Value
		}
	}
	// "go install" of a commit leaves its id only in the module's pseudo-version.
	commit, err := module.PseudoVersionRev(info.Main.Version)
	if err != nil {
		return ""
	}
	return commit
}

// installedFromRelease reports whether this program was installed from its release's tag.
func installedFromRelease() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && info.Main.Version == releaseTag
}
