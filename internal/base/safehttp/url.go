package safehttp

import (
	"errors"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

var errNotHTTP = errors.New("not a URL that begins with https:// or http://")

// ParseURL reads an absolute HTTP or HTTPS URL.
func ParseURL(raw string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(raw))
	if err != nil {
		return nil, errNotHTTP // The parser's own error would quote the URL.
	}
	isHTTP := u.Scheme == "https" || u.Scheme == "http"
	if !isHTTP || u.Hostname() == "" {
		return nil, errNotHTTP
	}
	return u, nil
}

// privateTopLevelDomains never name a host on the internet.
var privateTopLevelDomains = []string{"localhost", "local", "internal"}

// LooksPublic reports whether a URL could be one that strangers can reach. It looks up no name; a
// guarded client checks the address when it dials.
func LooksPublic(u *url.URL) bool {
	if u.Scheme != "https" {
		return false
	}
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	address, err := netip.ParseAddr(host)
	if err == nil {
		return isPublicAddress(address)
	}
	lastDot := strings.LastIndex(host, ".")
	return lastDot > 0 && !slices.Contains(privateTopLevelDomains, host[lastDot+1:])
}

func isPublicAddress(address netip.Addr) bool {
	network := "tcp6"
	if address.Is4() {
		network = "tcp4"
	}
	return checkAddress(network, netip.AddrPortFrom(address, 443).String(), nil) == nil
}

// SameOrigin reports whether two URLs have the same scheme, host and port.
func SameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && strings.EqualFold(a.Hostname(), b.Hostname()) && effectivePort(a) == effectivePort(b)
}

func effectivePort(u *url.URL) string {
	switch {
	case u.Port() != "":
		return u.Port()
	case u.Scheme == "https":
		return "443"
	case u.Scheme == "http":
		return "80"
	default:
		return ""
	}
}
