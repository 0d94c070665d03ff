// Package release names the packages that MCP servers are published as, orders their versions, and
// records the exact dependencies of one release in a [Lock].
//
// People write a package as npm:NAME[@VERSION] or pypi:NAME[@VERSION]. Receipts use its package URL,
// such as pkg:npm/%40playwright/mcp@0.0.82.
package release

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/package-url/packageurl-go"
)

// An Ecosystem is a kind of package, named as in a package URL.
type Ecosystem string

// The ecosystems.
const (
	NPM  Ecosystem = "npm"
	PyPI Ecosystem = "pypi"
)

// A Name is a package, and perhaps a choice among its releases.
type Name struct {
	Ecosystem Ecosystem
	// Package is the name that the index knows. For PyPI it is normalized, as PEP 503 says.
	Package string
	// Version is one version, a range, or one of npm's tags. It is empty for the latest release.
	Version string
}

const (
	maxNameLength    = 214
	maxVersionLength = 128
)

var (
	// No name begins with a dash or a dot, so none can be taken for a flag or a path.
	npmName       = regexp.MustCompile(`^(@[A-Za-z0-9][\w.-]*/\w|[A-Za-z0-9])[\w.-]*$`)
	pypiName      = regexp.MustCompile(`^[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?$`)
	pypiSeparator = regexp.MustCompile(`[-_.]+`)
	npmTag        = regexp.MustCompile(`^[A-Za-z][\w-]*$`)
)

// IsName reports whether a word is meant as a package, and not as a URL or a file.
func IsName(word string) bool {
	prefix, _, found := strings.Cut(word, ":")
	return found && (prefix == string(NPM) || prefix == string(PyPI) || prefix == "pkg")
}

// Parse reads npm:NAME[@VERSION], pypi:NAME[@VERSION] or a package URL. No error repeats the word,
// which could be an address with a password.
func Parse(word string) (Name, error) {
	prefix, rest, _ := strings.Cut(word, ":")
	if prefix == "pkg" {
		return parsePURL(word)
	}
	name, version := cutVersion(rest)
	if strings.HasSuffix(rest, "@") {
		return Name{}, errors.New("want a version after the @")
	}
	return New(Ecosystem(prefix), name, version)
}

func parsePURL(word string) (Name, error) {
	purl, err := packageurl.FromString(word)
	if err != nil || len(purl.Qualifiers) > 0 || purl.Subpath != "" {
		return Name{}, errors.New("want a package URL with no qualifier or subpath, such as pkg:npm/NAME@VERSION")
	}
	return New(Ecosystem(purl.Type), path.Join(purl.Namespace, purl.Name), purl.Version)
}

// cutVersion cuts NAME@VERSION. The @ that begins a scope is part of the name.
func cutVersion(word string) (name, version string) {
	at := strings.LastIndex(word, "@")
	if at <= 0 {
		return word, ""
	}
	return word[:at], word[at+1:]
}

// New checks the parts of a name, and normalizes them.
func New(ecosystem Ecosystem, name, version string) (Name, error) {
	if ecosystem != NPM && ecosystem != PyPI {
		return Name{}, errors.New("want npm:NAME[@VERSION] or pypi:NAME[@VERSION]")
	}
	if !ecosystem.isPackageName(name) {
		return Name{}, fmt.Errorf("want the name of a package after %s:, and no URL or path", ecosystem)
	}
	if ecosystem == PyPI {
		name = strings.ToLower(pypiSeparator.ReplaceAllString(name, "-"))
	}
	if version == "latest" {
		version = ""
	}
	n := Name{Ecosystem: ecosystem, Package: name, Version: version}
	if version != "" && !n.IsExact() && !n.IsTag() && ecosystem.parseRange(version) == nil {
		return Name{}, errors.New("want a version or a range of versions after the @")
	}
	return n, nil
}

func (e Ecosystem) isPackageName(name string) bool {
	if len(name) > maxNameLength {
		return false
	}
	if e == PyPI {
		return pypiName.MatchString(name)
	}
	// npm takes such a word for a file.
	isArchive := strings.HasSuffix(name, ".tgz") || strings.HasSuffix(name, ".tar") || strings.HasSuffix(name, ".tar.gz")
	return npmName.MatchString(name) && !isArchive
}

// String returns the form that people write.
func (n Name) String() string {
	if n.Version == "" {
		return string(n.Ecosystem) + ":" + n.Package
	}
	return string(n.Ecosystem) + ":" + n.Package + "@" + n.Version
}

// At returns the same package with another version, which may be empty.
func (n Name) At(version string) Name {
	n.Version = version
	return n
}

// PURL returns the package URL. It has a version only if the name is of exactly one.
func (n Name) PURL() string {
	version := ""
	if n.IsExact() {
		version = n.Version
	}
	return packageurl.NewPackageURL(string(n.Ecosystem), n.Scope(), path.Base(n.Package), version, nil, "").ToString()
}

// Scope returns an npm package's scope, such as "@playwright", or "".
func (n Name) Scope() string {
	scope, _, found := strings.Cut(n.Package, "/")
	if !found {
		return ""
	}
	return scope
}

// IsExact reports whether the name is of one version.
func (n Name) IsExact() bool {
	return n.Ecosystem.IsVersion(n.Version)
}

// IsTag reports whether the version is a tag, such as "next", which only the index can explain.
func (n Name) IsTag() bool {
	isWord := len(n.Version) <= maxVersionLength && npmTag.MatchString(n.Version)
	return n.Ecosystem == NPM && isWord && NPM.parseRange(n.Version) == nil
}

// Admits reports whether a release may be meant by the name. A tag may point at any.
func (n Name) Admits(version string) bool {
	switch {
	case n.Version == "" || n.IsTag():
		return true
	case n.IsExact():
		return n.Ecosystem.Same(n.Version, version)
	}
	inRange := n.Ecosystem.parseRange(n.Version)
	return inRange != nil && inRange(version)
}
