package release

import (
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	pep440 "github.com/aquasecurity/go-pep440-version"
)

// plainVersion has the characters of a version. The parsers also let white space through.
var plainVersion = regexp.MustCompile(`^[0-9][0-9A-Za-z.+!_-]*$`)

// IsVersion reports whether a word is one version: by Semantic Versioning for npm, and by PEP 440 for PyPI.
func (e Ecosystem) IsVersion(word string) bool {
	if len(word) > maxVersionLength || !plainVersion.MatchString(word) {
		return false
	}
	if e == PyPI {
		_, err := pep440.Parse(word)
		return err == nil
	}
	_, err := semver.StrictNewVersion(word)
	return err == nil
}

// Compare orders two versions, the lower first. If either is no version, they are ordered as text.
func (e Ecosystem) Compare(a, b string) int {
	if e == PyPI {
		first, firstErr := pep440.Parse(a)
		second, secondErr := pep440.Parse(b)
		if firstErr != nil || secondErr != nil {
			return strings.Compare(a, b)
		}
		return first.Compare(second)
	}
	first, firstErr := semver.StrictNewVersion(a)
	second, secondErr := semver.StrictNewVersion(b)
	if firstErr != nil || secondErr != nil {
		return strings.Compare(a, b)
	}
	return first.Compare(second)
}

// Same reports whether two words are one version, as 1.0 and 1.0.0 are to PyPI.
func (e Ecosystem) Same(a, b string) bool {
	return e.Compare(a, b) == 0
}

// IsPrerelease reports whether a version is an alpha, a release candidate or the like.
func (e Ecosystem) IsPrerelease(version string) bool {
	if e == PyPI {
		parsed, err := pep440.Parse(version)
		return err == nil && parsed.IsPreRelease()
	}
	parsed, err := semver.StrictNewVersion(version)
	return err == nil && parsed.Prerelease() != ""
}

// Highest returns the highest stable version, or else the highest prerelease, or "" if there is none.
func (e Ecosystem) Highest(versions []string) string {
	stable := slices.DeleteFunc(slices.Clone(versions), e.IsPrerelease)
	if len(stable) > 0 {
		return slices.MaxFunc(stable, e.Compare)
	}
	if len(versions) > 0 {
		return slices.MaxFunc(versions, e.Compare)
	}
	return ""
}

// parseRange returns the test of a range such as "^1.2" or ">=1,<2", or nil if the word is no range.
func (e Ecosystem) parseRange(word string) func(version string) bool {
	if len(word) > maxVersionLength {
		return nil
	}
	if e == PyPI {
		specifiers, err := pep440.NewSpecifiers(word)
		if err != nil {
			return nil
		}
		return func(version string) bool {
			parsed, err := pep440.Parse(version)
			return err == nil && specifiers.Check(parsed)
		}
	}
	constraints, err := semver.NewConstraint(word)
	if err != nil {
		return nil
	}
	return func(version string) bool {
		parsed, err := semver.StrictNewVersion(version)
		return err == nil && constraints.Check(parsed)
	}
}
