package gate

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/model/release"
)

// maxProjectFileSize bounds a project's package.json and .npmrc.
const maxProjectFileSize = 4 << 20

// localOverride says what in a project keeps npx from simply running a package of the user's index, or
// returns "". Like npx, it looks in the folder of the command and in the projects above it.
func localOverride(dir string, name release.Name) string {
	if name.Ecosystem != release.NPM {
		return "" // uvx reads no project's settings.
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "its folder cannot be found"
	}
	for folder := dir; ; folder = filepath.Dir(folder) {
		override := overrideIn(folder, name, folder == dir)
		if override != "" || folder == filepath.Dir(folder) {
			return override
		}
	}
}

func overrideIn(folder string, name release.Name, isCommands bool) string {
	exists := func(names ...string) bool {
		_, err := os.Lstat(filepath.Join(folder, filepath.Join(names...)))
		return err == nil
	}
	if exists(release.ModulesDir, name.Package) || exists(release.ModulesDir, ".bin", name.Package) {
		return "the project has it in node_modules"
	}
	if exists("package.json") && hasOwnProgram(folder, name) {
		return "the project's package.json has a program of that name"
	}
	// Any other .npmrc, such as that in the user's home, is no project's.
	if isCommands || exists("package.json") || exists(release.ModulesDir) {
		return npmrcOverride(folder, name)
	}
	return ""
}

// hasOwnProgram is true of a package.json that cannot be read, since npm may read it.
func hasOwnProgram(folder string, name release.Name) bool {
	var manifest struct {
		Name string          `json:"name"`
		Bin  json.RawMessage `json:"bin"`
	}
	data, err := text.ReadFile(filepath.Join(folder, "package.json"), maxProjectFileSize)
	if err != nil || canon.ExtractLoosely(data, &manifest) != nil {
		return true
	}
	var programs map[string]any
	if json.Unmarshal(manifest.Bin, &programs) != nil {
		// One program has the name of its package, less any scope.
		return manifest.Bin != nil && (manifest.Name == name.Package || filepath.Base(manifest.Name) == name.Package)
	}
	return manifest.Name == name.Package || programs[name.Package] != nil
}

// harmlessSetting matches the lines of an .npmrc that change neither what npx installs nor what it runs.
var harmlessSetting = regexp.MustCompile(`^($|[#;]|//\S+:(_authToken|_auth|_password|username|email|always-auth) *=|` +
	`registry *= *https://registry\.npmjs\.org/?$|` +
	`(save|save-exact|save-prefix|package-lock|fund|audit|audit-level|loglevel|progress|update-notifier|engine-strict|` +
	`ignore-scripts|legacy-peer-deps|always-auth|access|provenance|git-tag-version|tag-version-prefix|message|` +
	`auto-install-peers|strict-peer-dependencies|shamefully-hoist|node-linker|(public-)?hoist-pattern\[\]|` +
	`link-workspace-packages|prefer-workspace-packages|enable-pre-post-scripts|shell-emulator) *=)`)

var scopeIndex = regexp.MustCompile(`^(@[\w.-]+):registry *=`)

func npmrcOverride(folder string, name release.Name) string {
	data, err := text.ReadFile(filepath.Join(folder, ".npmrc"), maxProjectFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	if err != nil {
		return "the project's .npmrc cannot be read"
	}
	// npm also ends a line at a lone carriage return.
	for _, line := range strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimSpace(line)
		scope := scopeIndex.FindStringSubmatch(line)
		isOtherScopes := scope != nil && scope[1] != name.Scope()
		if !isOtherScopes && !harmlessSetting.MatchString(line) {
			return "the project's .npmrc has a setting that may change what npx runs"
		}
	}
	return ""
}
