package release

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
)

// LockVersion is the lock_version that this release writes and reads.
const LockVersion = 1

// Limits of a lock.
const (
	MaxLockSize = 4 << 20
	MaxLocked   = 5000
)

// A Lock is a release with its exact dependencies. It has names, versions and digests, and no address,
// so a reader installs it from an index of their own choice.
type Lock struct {
	Version int `json:"lock_version"`
	// PURL is the release that was resolved.
	PURL string `json:"purl"`
	// Packages has that release too. They are in the order of their places.
	Packages []Locked `json:"packages"`
}

// A Locked is one package of a lock.
type Locked struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// Digests are those of the files that may be installed, each as ALGORITHM-BASE64. An npm package has one.
	Digests []string `json:"digests"`
	// Path is where npm puts the package, if that is not node_modules/NAME.
	Path string `json:"path,omitempty"`
	// OS, CPU and Libc are set for an optional npm package that is installed on some platforms only.
	OS   []string `json:"os,omitempty"`
	CPU  []string `json:"cpu,omitempty"`
	Libc []string `json:"libc,omitempty"`
}

// ModulesDir is the folder, with its slash, in which npm puts a package's dependencies.
const ModulesDir = "node_modules/"

// Place returns what tells the package apart from the others of its lock. For npm that is its folder.
func (p Locked) Place() string {
	if p.Path != "" {
		return p.Path
	}
	return ModulesDir + p.Name
}

var (
	digest   = regexp.MustCompile(`^sha(1|256|384|512)-[A-Za-z0-9+/]{27,86}={0,2}$`)
	platform = regexp.MustCompile(`^!?\w{1,32}$`)
)

// IsDigest reports whether a word is one digest in the form of Subresource Integrity.
func IsDigest(word string) bool {
	return digest.MatchString(word)
}

// DigestsLike returns those of some digests that have the same algorithm as another.
func DigestsLike(digests []string, other string) []string {
	algorithm, _, _ := strings.Cut(other, "-")
	return slices.DeleteFunc(slices.Clone(digests), func(d string) bool { return !strings.HasPrefix(d, algorithm+"-") })
}

// NewLock sorts and checks the packages that a release was resolved to.
func NewLock(root Name, packages []Locked) (*Lock, error) {
	slices.SortFunc(packages, func(a, b Locked) int { return strings.Compare(a.Place(), b.Place()) })
	lock := &Lock{Version: LockVersion, PURL: root.PURL(), Packages: packages}
	if err := lock.Check(); err != nil {
		return nil, err
	}
	return lock, nil
}

// ParseLock reads and checks a lock, which may be a stranger's.
func ParseLock(data []byte) (*Lock, error) {
	if len(data) > MaxLockSize {
		return nil, fmt.Errorf("a lock has at most %d MiB", MaxLockSize>>20)
	}
	lock := new(Lock)
	if err := canon.Unmarshal(data, lock); err != nil {
		return nil, err
	}
	if err := lock.Check(); err != nil {
		return nil, err
	}
	return lock, nil
}

// Encode returns the canonical bytes.
func (l *Lock) Encode() []byte {
	data, _ := canon.Marshal(l) // A checked lock has only ASCII text.
	return data
}

// Hash returns the lock_hash.
func (l *Lock) Hash() string {
	return canon.Hash(l.Encode())
}

// Name returns the release of a checked lock.
func (l *Lock) Name() Name {
	name, _ := Parse(l.PURL) // Check has parsed it.
	return name
}

// Integrity returns the digest of a checked lock's own release.
func (l *Lock) Integrity() string {
	return l.root().Digests[0]
}

func (l *Lock) root() *Locked {
	name := l.Name()
	for i, locked := range l.Packages {
		if locked.Path == "" && locked.Name == name.Package && locked.Version == name.Version {
			return &l.Packages[i]
		}
	}
	return nil
}

// Check refuses a lock that could make an installer do more than fetch packages from its index.
func (l *Lock) Check() error {
	if l.Version != LockVersion {
		return fmt.Errorf("$.lock_version: this release reads version %d", LockVersion)
	}
	name, err := Parse(l.PURL)
	if err != nil || !name.IsExact() || name.PURL() != l.PURL {
		return errors.New("$.purl: want the package URL of one release")
	}
	if len(l.Packages) > MaxLocked {
		return fmt.Errorf("$.packages: want at most %d", MaxLocked)
	}
	for i, locked := range l.Packages {
		if err := locked.check(name.Ecosystem); err != nil {
			return fmt.Errorf("$.packages[%d].%w", i, err)
		}
		if i > 0 && l.Packages[i-1].Place() >= locked.Place() {
			return fmt.Errorf("$.packages[%d]: it is out of order, or takes another's place", i)
		}
	}
	root := l.root()
	if root == nil || len(root.Digests) != 1 {
		return errors.New("$.packages: want the release itself among them, with one digest")
	}
	return nil
}

func (p Locked) check(ecosystem Ecosystem) error {
	switch {
	case !ecosystem.isPackageName(p.Name):
		return errors.New("name: want the name of a package")
	case !ecosystem.IsVersion(p.Version):
		return errors.New("version: want one version")
	case len(p.Digests) == 0 || !all(p.Digests, IsDigest):
		return errors.New("digests: want one or more, each as ALGORITHM-BASE64")
	case p.Path != "" && (ecosystem != NPM || !isModulePath(p.Path)):
		return errors.New("path: want a package's folder in node_modules")
	case !all(slices.Concat(p.OS, p.CPU, p.Libc), platform.MatchString):
		return errors.New("os: want the names of platforms")
	}
	return nil
}

func isModulePath(folder string) bool {
	names, ok := strings.CutPrefix(folder, ModulesDir)
	return ok && all(strings.Split(names, "/"+ModulesDir), NPM.isPackageName)
}

func all(words []string, test func(string) bool) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !test(word) })
}
