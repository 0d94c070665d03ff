package pages

import (
	"fmt"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/site/sitedata"
)

// A script builds commands that a reader pastes into a POSIX shell. The commands may be pasted
// again on any later day, and never replace keys or a checkpoint that the reader already has.
type script struct {
	baseURL        string
	issuer         string
	usesPrivateLog bool
	lines          []string
}

func (r *Renderer) newScript() *script {
	return &script{baseURL: r.config.BaseURL, issuer: r.ledger.Issuer, usesPrivateLog: r.usesPrivateLog}
}

func (s *script) String() string {
	return strings.Join(s.lines, "\n")
}

func (s *script) linef(format string, args ...any) {
	s.lines = append(s.lines, fmt.Sprintf(format, args...))
}

// siteURL returns the site's base URL, quoted for the shell.
func (s *script) siteURL() string {
	return text.ShellWords(s.baseURL)
}

// fileURL returns the URL of one of the site's files, quoted for the shell.
func (s *script) fileURL(name string) string {
	return text.ShellWords(s.baseURL + "/" + name)
}

// download adds a command that fetches a file that is to be checked.
func (s *script) download(name string) {
	s.linef("curl -gfsSLO %s", s.fileURL(name))
}

// downloadOnce adds a command that fetches a file that the reader trusts, unless the reader has it.
// Fetching the file again would let a site that has swapped its keys vouch for itself.
func (s *script) downloadOnce(name string) {
	s.linef("test -e %s || curl -gfsSLO %s", path.Base(name), s.fileURL(name))
}

// downloadTrustedRoot adds a command that fetches the registry's trusted root, and returns the
// flag that names the file, with a leading space. It does nothing if Sigstore's root will do.
func (s *script) downloadTrustedRoot() (flag string) {
	if !s.usesPrivateLog {
		return ""
	}
	s.downloadOnce(trustedRootFile)
	return " --trusted-root trusted_root.json"
}

// downloadTrust adds commands that fetch all that a reader trusts, and returns the flags that tell
// passport to trust it.
func (s *script) downloadTrust() (flags string) {
	s.downloadOnce(sitedata.JWKSFile)
	rootFlag := s.downloadTrustedRoot()
	return "--jwks jwks.json" + rootFlag + " --issuer " + text.ShellWords(s.issuer)
}

// allowPrivateFlag returns the flag, with a leading space, without which passport would refuse to
// contact the site. It returns "" for a public site.
func (s *script) allowPrivateFlag() string {
	u, err := url.Parse(s.baseURL)
	if err != nil || looksPublic(u) {
		return ""
	}
	return " --allow-private"
}

// privateSuffixes are the endings of host names that are not public. The empty one stands for a
// name with no dot.
var privateSuffixes = []string{"", ".localhost", ".local", ".internal", ".lan", ".arpa"}

// looksPublic judges by the URL alone, since a build has no network. It takes every IP address for
// private. That does no harm, because --allow-private admits only the origin that is named.
func looksPublic(u *url.URL) bool {
	if u.Scheme != "https" {
		return false
	}
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	if _, err := netip.ParseAddr(host); err == nil {
		return false
	}
	return !slices.Contains(privateSuffixes, path.Ext(host))
}
