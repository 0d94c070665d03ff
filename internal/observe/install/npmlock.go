package install

import (
	"cmp"
	"runtime"
	"slices"
	"strings"

	"github.com/passport/passport/internal/model/release"
)

// An npmLockfile is a package-lock.json. The entry "" is the project's own.
type npmLockfile struct {
	Version  int                  `json:"lockfileVersion"`
	Packages map[string]*npmEntry `json:"packages"`
}

type npmEntry struct {
	Name      string `json:"name,omitempty"`
	Version   string `json:"version,omitempty"`
	Integrity string `json:"integrity,omitempty"`
	Resolved  string `json:"resolved,omitempty"`
	Link      bool   `json:"link,omitempty"`
	InBundle  bool   `json:"inBundle,omitempty"`
	Optional  bool   `json:"optional,omitempty"`
	OS        any    `json:"os,omitempty"`
	CPU       any    `json:"cpu,omitempty"`
	Libc      any    `json:"libc,omitempty"`

	Dependencies         map[string]string `json:"dependencies,omitempty"`
	OptionalDependencies map[string]string `json:"optionalDependencies,omitempty"`
}

// locked returns the packages that npm has resolved.
func (f *npmLockfile) locked() ([]release.Locked, error) {
	var packages []release.Locked
	for place, entry := range f.Packages {
		// A bundled package comes in another's tarball, and an optional one may be missing from the index.
		if place == "" || entry.InBundle || entry.Optional && entry.Version == "" {
			continue
		}
		// npm was told to leave out the address of whatever comes from the index.
		if entry.Resolved != "" || entry.Link {
			return nil, &UnfitError{Reason: reasonOutside, Detail: "that is " + place}
		}
		_, folder := splitPlace(place)
		locked := release.Locked{
			Name:    cmp.Or(entry.Name, folder),
			Version: entry.Version,
			Digests: strongestDigest(entry.Integrity),
		}
		if locked.Place() != place {
			locked.Path = place
		}
		if entry.Optional {
			locked.OS = wordsOf(entry.OS)
			locked.CPU = wordsOf(entry.CPU)
			locked.Libc = wordsOf(entry.Libc)
		}
		packages = append(packages, locked)
	}
	return packages, nil
}

// splitPlace cuts a package's folder into that of the package which holds it, and its own name there.
func splitPlace(place string) (parent, name string) {
	i := strings.LastIndex("/"+place, "/"+release.ModulesDir)
	if i < 0 {
		return "", place
	}
	return strings.TrimSuffix(place[:i], "/"), place[i+len(release.ModulesDir):]
}

// strongestDigest returns one of the digests in a value of Subresource Integrity, or none.
func strongestDigest(integrity string) []string {
	for _, algorithm := range []string{"sha512-", "sha384-", "sha256-", "sha1-"} {
		for digest := range strings.FieldsSeq(integrity) {
			if strings.HasPrefix(digest, algorithm) && release.IsDigest(digest) {
				return []string{digest}
			}
		}
	}
	return nil
}

// wordsOf reads a member that may be a string or a list of them.
func wordsOf(value any) []string {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	var words []string
	for _, item := range list {
		if word, ok := item.(string); ok {
			words = append(words, word)
		}
	}
	return words
}

// npmLockfileOf returns a lockfile from which npm installs exactly a lock's packages. npm drops what
// nothing depends on, so each package is made a dependency of the one whose folder holds it.
func npmLockfileOf(lock *release.Lock) *npmLockfile {
	newEntry := func() *npmEntry {
		return &npmEntry{Dependencies: map[string]string{}, OptionalDependencies: map[string]string{}}
	}
	lockfile := &npmLockfile{Version: 3, Packages: map[string]*npmEntry{"": newEntry()}}
	for _, locked := range lock.Packages {
		// A lock is sorted by place, so the parent has come already, unless it is bundled.
		parentPlace, folder := splitPlace(locked.Place())
		parent := lockfile.Packages[parentPlace]
		if parent == nil {
			continue
		}

		entry := newEntry()
		entry.Version = locked.Version
		entry.Integrity = locked.Digests[0]
		entry.Optional = parent.Optional || isForSomePlatforms(locked)
		lockfile.Packages[locked.Place()] = entry

		wanted := locked.Version
		if folder != locked.Name {
			entry.Name = locked.Name
			wanted = "npm:" + locked.Name + "@" + locked.Version
		}
		if isForSomePlatforms(locked) {
			entry.OS = listOrNil(locked.OS)
			entry.CPU = listOrNil(locked.CPU)
			entry.Libc = listOrNil(locked.Libc)
			parent.OptionalDependencies[folder] = wanted
		} else {
			parent.Dependencies[folder] = wanted
		}
	}
	return lockfile
}

func listOrNil(words []string) any {
	if len(words) == 0 {
		return nil
	}
	return words
}

func isForSomePlatforms(locked release.Locked) bool {
	return len(locked.OS)+len(locked.CPU)+len(locked.Libc) > 0
}

// nodePlatforms has Node's names for platforms, where they differ from Go's.
var nodePlatforms = map[string]string{"amd64": "x64", "386": "ia32", "windows": "win32"}

// isForThisMachine reports whether a package must surely be installed here. A nested one need not be if
// the package that holds it is for another platform, and only npm knows which C library there is.
func isForThisMachine(locked release.Locked) bool {
	allows := func(list []string, ours string) bool {
		return len(list) == 0 || slices.Contains(list, cmp.Or(nodePlatforms[ours], ours))
	}
	isNested := strings.Count(locked.Path, release.ModulesDir) > 1
	return !isNested && len(locked.Libc) == 0 && allows(locked.OS, runtime.GOOS) && allows(locked.CPU, runtime.GOARCH)
}
